// A report: the conversation on the left, and the source of the chosen figure on the right.

import { answerBody, colourOf, factRow } from "./answer.js";
import { arrowsThrough, fill, h, makeCurrent } from "./dom.js";
import { address, download, request, showError } from "./server.js";
import { Source } from "./source.js";

const STARTERS = ["Revenue growth?", "Operating margin?", "Free cash flow?", "Diluted EPS?"];
const TYPING_PAUSE_MILLISECONDS = 180;

export class ReportView {
  constructor(file) {
    this.file = file;
    this.source = new Source(file.id, (id) => this.pick(id));
    this.cards = file.turns.map((turn) => this.card(turn));
    this.thread = h(
      ".thread",
      { role: "log", onkeydown: arrowsThrough(".fact") },
      this.starters(),
      this.cards,
    );
    this.export = h(
      "button",
      { onclick: () => download(file), disabled: !this.cards.length },
      "Export to Excel",
    );
    const title = h(
      "div",
      null,
      h("h1", null, file.title),
      h("p.quiet", null, `${file.name} · ${file.about}`),
    );
    this.element = h(
      ".panes",
      { onkeydown: (event) => event.key === "Escape" && this.cancel() },
      h(
        "section",
        { "aria-label": "Questions" },
        h("header.bar", null, title, this.export),
        this.thread,
        this.form(),
      ),
      h("section.aside", { "aria-label": "Source" }, this.finder(), this.source.element),
    );
  }

  async shown() {
    this.question.focus();
    this.thread.scrollTop = this.thread.scrollHeight;
    if (this.cards.length) return this.cards.at(-1).querySelector(".fact")?.click();
    const { facts } = await request("Opening", address(this.file.id, "facts"));
    if (!this.source.latest) await this.source.show(facts[0].id);
  }

  starters() {
    return h(
      ".starters",
      null,
      h("h2", null, "Ask about this report"),
      h(
        "p.quiet",
        null,
        "Look up a figure, or ask for a growth rate, a margin or a ratio. Then follow up: “and the year before?”",
      ),
      h(
        "div",
        null,
        STARTERS.map((text) => h("button", { onclick: () => this.ask(text) }, text)),
      ),
    );
  }

  form() {
    this.question = h("input", {
      id: "question",
      "aria-label": "Question",
      placeholder: "Ask a question, or follow up",
      autocomplete: "off",
    });
    this.follows = h("input", { type: "checkbox", checked: "" });
    const onsubmit = async (event) => {
      event.preventDefault();
      const text = this.question.value;
      if (text.trim() && (await this.ask(text)) && this.question.value === text)
        this.question.value = "";
    };
    const follows = h(
      "label",
      { title: "Read the question in the light of the last one" },
      this.follows,
      "Follow on",
    );
    return h("form.asking", { onsubmit }, this.question, follows, h("button.primary", null, "Ask"));
  }

  async ask(question) {
    if (this.isAsking) return false;
    this.isAsking = true;
    showError(null);
    const after = this.follows.checked && this.cards.length ? this.cards.length - 1 : null;
    try {
      this.put(
        await request("Answering", address(this.file.id, "turns"), { body: { question, after } }),
      );
    } finally {
      this.isAsking = false;
    }
    this.export.disabled = false;
    this.thread.scrollTop = this.thread.scrollHeight;
    this.question.focus();
    return true;
  }

  /** Adds or redraws a turn, and shows the source of one of its operands. */
  put(turn, factId) {
    const card = this.card(turn);
    if (this.cards[turn.number]) this.cards[turn.number].replaceWith(card);
    else this.thread.append(card);
    this.cards[turn.number] = card;
    const facts = [...card.querySelectorAll(".fact")];
    const chosen = facts.find((each) => each.dataset.fact === factId) ?? facts[0];
    chosen?.click();
    return chosen;
  }

  card(turn) {
    const colours = new Map(turn.operands.map((fact, at) => [fact.id, colourOf(at)]));
    const swaps = address(this.file.id, "turns", turn.number, "swaps");
    const show = (fact, button) => {
      this.cancel();
      makeCurrent(button, this.thread);
      return this.source.show(fact.id, colours);
    };
    const swap = (fact, button) => {
      show(fact, button);
      this.startSwap({ swaps, fact, button });
    };
    const restore = async () =>
      this.put(await request("Restoring", swaps, { method: "DELETE" })).focus();
    return h(
      "article.answer",
      null,
      h("h2", null, turn.question),
      answerBody(turn, { show, swap, restore }),
    );
  }

  startSwap(swapping) {
    this.swapping = swapping;
    const cancel = h("button.link", { onclick: () => this.cancel() }, "Cancel");
    fill(
      this.banner,
      h(
        "span",
        null,
        "Pick a figure to replace ",
        h("strong", null, swapping.fact.printed),
        ", below or by searching.",
      ),
      cancel,
    );
    this.search.focus();
  }

  cancel() {
    const { button } = this.swapping ?? {};
    this.swapping = null;
    fill(this.banner);
    fill(this.results);
    this.search.value = "";
    button?.focus();
  }

  async pick(id) {
    showError(null);
    if (!this.swapping) {
      makeCurrent(null, this.thread);
      await this.source.show(id);
      this.cancel();
      return this.source.element.querySelector("[aria-current]")?.focus();
    }
    const { swaps, fact } = this.swapping;
    this.put(await request("Recomputing", swaps, { body: { old: fact.id, new: id } }), id).focus();
  }

  finder() {
    let timer;
    const oninput = () => {
      clearTimeout(timer);
      timer = setTimeout(() => this.find(this.search.value), TYPING_PAUSE_MILLISECONDS);
    };
    const onkeydown = (event) =>
      event.key === "Enter" && this.results.querySelector(".fact")?.click();
    const look = {
      type: "search",
      "aria-label": "Find a figure",
      placeholder: "Find a figure by its words or digits",
    };
    this.search = h("input", {
      id: "search",
      maxlength: 200,
      autocomplete: "off",
      ...look,
      oninput,
      onkeydown,
    });
    this.results = h("ul.facts.results", { "aria-label": "Figures found" });
    this.banner = h(".banner", { role: "status" });
    return h(
      ".finder",
      { onkeydown: arrowsThrough("input, .fact") },
      h(".bar", null, this.search),
      this.banner,
      this.results,
    );
  }

  async find(words) {
    if (!words.trim()) return fill(this.results);
    const { facts, total } = await request(
      "Searching",
      `${address(this.file.id, "facts")}?${new URLSearchParams({ words })}`,
    );
    if (words !== this.search.value) return;
    const rest = total
      ? total > facts.length && `${total - facts.length} more. Add a word or a year.`
      : "No figure matches. Try fewer words.";
    fill(
      this.results,
      facts.map((fact) => factRow(fact, { show: () => this.pick(fact.id) })),
      rest && h("li.quiet", null, rest),
    );
  }
}
