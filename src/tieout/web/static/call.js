// A call: its text with the arguments marked, beside the argument map and the verdicts.

import { answerBody, colourOf } from "./answer.js";
import { arrowsThrough, fill, h, inlineButton, makeCurrent, percent } from "./dom.js";
import { address, download, request, showError } from "./server.js";
import { Source } from "./source.js";

const VERDICTS = { agrees: "✓ Agrees", disagrees: "✕ Disagrees", not_found: "Not found" };
const verdictTag = (verdict) => verdict && h(`span.tag.${verdict}`, null, VERDICTS[verdict]);

export class CallView {
  constructor(call, reports) {
    this.reports = reports;
    this.element = h(".panes");
    this.draw(call);
  }

  shown() {}

  draw(call) {
    Object.assign(this, { call, spoken: new Map(), listed: new Map() });
    this.text = h(
      ".transcript",
      { tabindex: 0, "aria-label": "Transcript" },
      this.legend(),
      call.turns.map((turn) => this.turn(turn)),
    );
    this.panel = h(".panel", { onkeydown: arrowsThrough(".entry, .fact") });
    this.evidence = h(".evidence");
    this.tabs = {
      arguments: h("button.tab", { onclick: () => this.open("arguments") }, "Arguments"),
      figures: h("button.tab", { onclick: () => this.open("figures") }, "Figures"),
    };
    const title = h("div", null, h("h1", null, call.title), h("p.quiet", null, call.about));
    const exporter = h(
      "button",
      { onclick: () => download(call), disabled: !call.check },
      "Export to Excel",
    );
    fill(
      this.element,
      h("section", { "aria-label": "Call" }, h("header.bar", null, title, exporter), this.text),
      h(
        "section.aside",
        { "aria-label": "Findings" },
        h(".bar", null, h(".tabs", null, Object.values(this.tabs)), this.checker()),
        this.panel,
        this.evidence,
      ),
    );
    this.tab = null;
    this.open(call.check ? "figures" : "arguments");
  }

  legend() {
    return h(
      "p.legend",
      null,
      h("span.claim", null, "Claim"),
      h("span.premise", null, "Evidence"),
      !this.call.speakers_labelled &&
        h(
          "span",
          null,
          "The file names no speakers, so an analyst's words may pass for management's.",
        ),
    );
  }

  turn({ speaker, title, side, paragraphs }) {
    const name = h("h2", null, speaker ?? "Speaker", h("span.quiet", null, title));
    const sentences = (paragraph) => paragraph.map((sentence) => [this.sentence(sentence), " "]);
    return h(
      `.turn.${side}`,
      null,
      name,
      paragraphs.map((paragraph) => h("p", null, sentences(paragraph))),
    );
  }

  sentence({ start, end, parts }) {
    const content = parts.map(({ text, mark }) => {
      if (mark === undefined) return text;
      const { verdict } = this.call.check.statements[mark];
      const look = { tabindex: -1, title: VERDICTS[verdict] };
      const figure = inlineButton(
        `span.stated.${verdict}`,
        look,
        () => this.choose("figures", mark),
        text,
      );
      this.spoken.set(mark, figure);
      return figure;
    });
    // A claim and its "because" clause are two units of one sentence.
    const units = this.call.units.filter((each) => each.start < end && start < each.end);
    const [unit] = units;
    if (!unit) return content;
    const marked = h(
      `span.${unit.role}`,
      { onclick: () => this.choose("arguments", unit.id) },
      content,
    );
    for (const { id } of units) this.spoken.set(id, marked);
    return marked;
  }

  checker() {
    if (!this.reports.length) return h("span.quiet", null, "Open a report to check the figures");
    const option = ({ id, name }) =>
      h("option", { value: id, selected: id === this.call.check?.report }, name);
    const choice = h(
      "select",
      { "aria-label": "Report to check against" },
      this.reports.map(option),
    );
    const onsubmit = async (event) => {
      event.preventDefault();
      showError(null);
      event.submitter.disabled = true;
      try {
        this.draw(
          await request("Checking each figure", address(this.call.id, "check"), {
            body: { report: choice.value },
          }),
        );
        this.tabs.figures.focus();
      } finally {
        event.submitter.disabled = false;
      }
    };
    return h("form", { onsubmit }, choice, h("button.primary", null, "Check"));
  }

  open(tab) {
    if (tab === this.tab) return;
    this.tab = tab;
    for (const [name, button] of Object.entries(this.tabs))
      button.setAttribute("aria-pressed", name === tab);
    fill(this.evidence);
    fill(this.panel, tab === "arguments" ? this.argumentMap() : this.figures());
    this.panel.scrollTop = 0;
  }

  /** From the transcript to the list. `key` is a unit's id or a statement's number. */
  choose(tab, key) {
    this.open(tab);
    this.listed.get(key)?.click();
    this.listed.get(key)?.focus();
  }

  entry(key, content, chosen) {
    const onclick = () => {
      makeCurrent(button, this.panel);
      makeCurrent(this.spoken.get(key), this.text);
      this.spoken.get(key)?.scrollIntoView({ block: "nearest" });
      chosen?.();
    };
    const button = h("button.entry", { onclick }, content);
    this.listed.set(key, button);
    return button;
  }

  argumentMap() {
    const { units, links } = this.call;
    const byId = new Map(units.map((unit) => [unit.id, unit]));
    const linked = new Set(links.map((link) => link.source));
    const line = (unit, confidence, note) => {
      const words = [
        unit.type,
        unit.forward_looking && "forward-looking",
        note,
        percent(confidence),
      ];
      return this.entry(unit.id, [
        h("span", null, unit.text),
        h("span.where", null, verdictTag(unit.verdict), words.filter(Boolean).join(" · ")),
      ]);
    };
    const tree = (unit) => {
      const own = links.filter((link) => link.target === unit.id);
      const note =
        unit.role === "premise"
          ? "evidence for no clear claim"
          : !own.length && "no evidence given";
      const premise = (link) =>
        h(
          `li.${link.relation}`,
          null,
          line(byId.get(link.source), link.confidence, link.relation === "attack" && "against"),
        );
      return h(
        `li.argument.as-${unit.role}`,
        null,
        line(unit, unit.confidence, note),
        h("ul", null, own.map(premise)),
      );
    };
    if (!units.length) return h("p.quiet", null, "No claims were found in this call.");
    return h("ul", null, units.filter((unit) => !linked.has(unit.id)).map(tree));
  }

  figures() {
    if (!this.call.check)
      return h(
        "p.quiet",
        null,
        "Choose a report and press Check to compare each stated figure with it.",
      );
    const { counts, warning, statements } = this.call.check;
    const line = (each, number) => {
      const { printed, question, text, answer, verdict } = each;
      const content = [
        h("strong", null, printed),
        h("span.label", null, question || text),
        h("span.found", null, answer.answer !== null && answer.text),
        verdictTag(verdict),
      ];
      return h(
        "li.statement",
        null,
        this.entry(number, content, () => this.explain(each, number)),
      );
    };
    const tally = Object.entries(counts).map(([verdict, count]) =>
      h("span", null, h("strong", null, `${count} `), verdictTag(verdict)),
    );
    return [
      h("p.tally", null, tally),
      warning && h("p.banner", null, warning),
      h("ul", null, statements.map(line)),
    ];
  }

  async explain({ answer }, number) {
    const source = new Source(this.call.check.report);
    const colours = new Map(answer.operands.map((fact, at) => [fact.id, colourOf(at)]));
    const show = (fact, button) => {
      makeCurrent(button, card);
      return source.show(fact.id, colours);
    };
    const card = h(
      "article.answer",
      null,
      h("h2", null, answer.question),
      answerBody(answer, { show }),
    );
    fill(this.evidence, card, answer.operands.length + answer.nearest.length > 0 && source.element);
    card.querySelector(".fact")?.click();
    this.listed.get(number).scrollIntoView({ block: "nearest" });
  }
}
