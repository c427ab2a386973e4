// Searching a company's figures by words or digits.

import { factRow } from "./answer.js";
import { arrowsThrough, button, fill, h } from "./dom.js";
import { historyAddress, request, withQuery } from "./server.js";

const TYPING_PAUSE_MILLISECONDS = 180;

export class Finder {
  constructor(company, hide) {
    this.company = company;
    this.input = h("input", {
      type: "search",
      maxlength: 200,
      autocomplete: "off",
      "aria-label": "Find a figure",
      placeholder: "Find a figure: capex FY24, or 96,773",
      oninput: () => this.typed(),
      onkeydown: (event) => event.key === "Enter" && this.takeFirst(),
    });
    this.results = h("ul.facts.results", { "aria-label": "Figures found" });
    this.banner = h(".banner", { role: "status" });
    this.element = h(
      ".finder",
      { onkeydown: arrowsThrough("input, .fact") },
      h(".bar", null, this.input, button("Hide", hide, "button.narrow")),
      this.banner,
      this.results,
    );
  }

  prompt(words, cancel) {
    fill(this.banner, h("span", null, words), button("Cancel", cancel, "button.link"));
  }

  clear() {
    clearTimeout(this.timer);
    fill(this.banner);
    fill(this.results);
    this.input.value = "";
  }

  /** The results of other words go at once, so that none of them can be taken. */
  typed() {
    clearTimeout(this.timer);
    fill(this.results);
    this.timer = setTimeout(() => this.find(), TYPING_PAUSE_MILLISECONDS);
  }

  /** What only comes near the words is shown, but never taken unseen. */
  async takeFirst() {
    clearTimeout(this.timer);
    const found = await this.find();
    if (found && !found.is_near) this.results.querySelector(".fact").click();
  }

  async find() {
    const [words, history] = [this.input.value, this.company.searched];
    if (!words.trim()) return;
    const url = withQuery(historyAddress(history, "search"), { words });
    const found = await request("Searching", url);
    if (words !== this.input.value) return;
    const { facts, more, is_near: isNear } = found;
    const note = (text) => h("li.quiet", null, text);
    fill(
      this.results,
      isNear &&
        note(`No figure matches. ${facts.length ? "These come near:" : "Try fewer words."}`),
      facts.map((fact) => factRow(fact, () => this.company.pick(history, fact.id))),
      more > 0 && note(`${more.toLocaleString("en")} more. Add a word or a year.`),
    );
    return found;
  }
}
