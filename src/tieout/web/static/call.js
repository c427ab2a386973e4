// A call or a draft: its marked text, beside its verdicts, its guidance and its arguments.

import { answerBody } from "./answer.js";
import { argumentMap } from "./argument_map.js";
import { arrowsThrough, button, choices, fill, h, makeCurrent } from "./dom.js";
import { guidanceTable } from "./guidance.js";
import { MarkedText } from "./marked_text.js";
import { download, fileAddress, post, request, showError, withQuery } from "./server.js";
import { Source } from "./source.js";
import { Verdicts } from "./verdicts.js";

const TABS = { figures: "Figures", guidance: "Guidance", arguments: "Arguments" };
const POLL_MILLISECONDS = 1500;

export class CallView {
  constructor(id, desk) {
    Object.assign(this, { id, desk, tab: "figures", latest: 0, pending: new Set() });
    this.source = new Source(undefined, () => this.source.forget());
    this.verdicts = new Verdicts(this);
    this.header = h("header.bar");
    this.checker = h("form.bar", { onsubmit: (event) => this.check(event) });
    this.text = h(".transcript", { tabindex: 0, "aria-label": "Text" });
    this.tabBar = choices(".tabs", "Findings", TABS, this.tab, (tab) => this.open(tab));
    this.panel = h(".scroller.panel", { onkeydown: arrowsThrough("input, .entry") });
    this.element = h(
      ".panes.call",
      null,
      h("section", { "aria-label": "Call or draft" }, this.header, this.text),
      h(
        "section.aside",
        { "aria-label": "Findings" },
        this.checker,
        this.tabBar,
        this.panel,
        this.source.element,
      ),
    );
  }

  /** Verdicts are always those of the company that the picker shows. */
  async load() {
    const ticket = ++this.latest;
    const call = await request(
      "Loading",
      withQuery(fileAddress(this.id), { against: this.picked }),
    );
    if (ticket !== this.latest) return;
    // A check that was started before a reload has no request left to wait for.
    if (call.is_checking && !this.pending.size) setTimeout(() => this.load(), POLL_MILLISECONDS);
    const key = JSON.stringify(call);
    if (key === this.key) return;
    Object.assign(this, { call, key });
    this.draw();
  }

  shown() {}

  draw() {
    const { call } = this;
    const checked = (name) => fileAddress(this.id, "checks", call.against, name);
    const exporter = (text, route, ending = route) =>
      call.check && button(text, () => download(checked(route), call, ending));
    const asReport = () =>
      this.desk.change("Reading it as a report", fileAddress(this.id, "switch"));
    fill(
      this.header,
      h("div", null, h("h1", null, call.title), h("p.quiet", null, call.about)),
      exporter("Marked-up copy", "copy", `checked.${call.copy_suffix}`),
      exporter("Excel", "verdicts.xlsx"),
    );
    this.marked = new MarkedText(call, (tab, key) => this.choose(tab, key));
    fill(
      this.text,
      h("p.quiet", null, "Is this a report? ", button("Read as a report", asReport, "button.link")),
      this.marked.blocks,
    );
    this.drawChecker();
    this.open(this.tab);
  }

  get isChecking() {
    return this.call.is_checking || this.pending.has(this.call.against);
  }

  drawChecker() {
    const { against, choices: companies, check } = this.call;
    const hadFocus = this.checker.contains(document.activeElement);
    if (!companies.length) {
      const open = h(
        "button.primary",
        { type: "button", onclick: () => this.desk.pickFiles("report") },
        "Open a report",
      );
      return fill(
        this.checker,
        h("span.quiet", null, "Its figures can be checked against the company's reports."),
        open,
      );
    }
    const option = ({ id, title }) => h("option", { value: id, selected: id === against }, title);
    const onchange = (event) => {
      this.picked = event.target.value;
      fill(this.panel);
      return this.load();
    };
    this.picker = h(
      "select",
      { "aria-label": "Company to check against", onchange },
      !against && h("option", { value: "", selected: true, disabled: true }, "Choose the company"),
      companies.map(option),
    );
    const disabled =
      this.isChecking || !companies.some((each) => each.id === against && each.is_open);
    const words = this.isChecking ? "Checking…" : check ? "Check again" : "Check";
    fill(this.checker, this.picker, h(check ? "button" : "button.primary", { disabled }, words));
    if (hadFocus) this.picker.focus();
  }

  async check(event) {
    event.preventDefault();
    const against = (this.picked = this.picker.value);
    showError(null);
    this.pending.add(against);
    this.drawChecker();
    try {
      await post("Checking each figure", fileAddress(this.id, "checks", against));
    } finally {
      this.pending.delete(against);
      Object.assign(this, { tab: "figures", key: null });
      await this.load();
    }
    if (this.checker.contains(document.activeElement)) this.panel.querySelector(".entry")?.focus();
  }

  open(tab) {
    this.tab = this.element.dataset.tab = tab;
    this.tabBar.press(tab);
    this.listed = new Map();
    this.source.forget();
    const entry = this.entry.bind(this);
    const panels = {
      figures: () => this.verdicts.draw(),
      guidance: () => guidanceTable(this.call, entry, this.explain.bind(this)),
      arguments: () => argumentMap(this.call, entry),
    };
    fill(this.panel, panels[tab]());
    this.panel.scrollTop = 0;
  }

  /** A line of a list, which shows its place in the text. `key` is a unit's id or a figure's number. */
  entry(selector, key, content, chosen) {
    const onclick = () => {
      makeCurrent(element, this.panel);
      makeCurrent(this.marked.places.get(key), this.text);
      this.marked.places.get(key)?.scrollIntoView({ block: "nearest" });
      chosen?.();
    };
    const element = h(`button.entry${selector}`, { onclick }, content);
    this.listed.set(key, element);
    return element;
  }

  /** The report's side goes right under its row, where Tab reaches its first operand. */
  explain(answer, row) {
    const show = async (fact, element, colours) => {
      makeCurrent(element, card);
      await this.source.showFact(answer.history, fact.id, colours);
      if (card.isConnected) row.scrollIntoView({ block: "nearest" });
    };
    // The row already says how the figure was read.
    const card =
      answer && h(".answer.evidence", null, answerBody({ ...answer, reading: null }, { show }));
    this.panel.querySelector(".evidence")?.remove();
    if (card) row.append(card);
    const first = card?.querySelector(".fact");
    if (first) first.click();
    else this.source.forget();
  }

  /** From the text to the list. */
  choose(tab, key) {
    if (tab !== this.tab) this.open(tab);
    if (tab === "figures") this.verdicts.include(key);
    this.listed.get(key)?.click();
    this.listed.get(key)?.focus();
  }

  async goToQuestion() {
    const company = this.call.choices.find((each) => each.id === this.call.against && each.is_open);
    if (company) (await this.desk.show(company.id))?.goToQuestion();
    else showError("Questions are put to a company's reports. Open one, or choose the company.");
  }

  goToSearch() {
    if (!this.call.check)
      return showError("Figures can be searched once they are checked. Press Check.");
    if (this.tab !== "figures") this.open("figures");
    this.verdicts.search.focus();
  }
}
