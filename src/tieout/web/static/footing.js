// Whether a report's figures agree with each other: its differences, then the tables that were tested.

import { factRow } from "./answer.js";
import { arrowsThrough, counted, fill, h, joined, makeCurrent } from "./dom.js";
import { colourOf } from "./formula.js";
import { download, historyAddress } from "./server.js";

export class FootingTab {
  constructor(company) {
    this.company = company;
    this.element = h(".scroller", { onkeydown: arrowsThrough(".fact, .entry") });
  }

  async shown() {
    const { history } = this.company.file;
    if (history === this.history) return;
    fill(this.element);
    const footing = await this.company.footed();
    if (history !== this.company.file.history) return;
    this.history = history;
    const { differences, tables, checks, coverage, earlier, file } = footing;
    const found = differences.length ? counted(differences.length, "difference") : "No differences";
    const tone = differences.length ? ".disagrees" : checks ? ".agrees" : "";
    fill(
      this.element,
      h(
        `h2.outcome${tone}`,
        null,
        checks ? `${found} in ${counted(checks, "check")}` : "Nothing could be tested",
      ),
      h(
        "p.quiet.lead",
        null,
        joined(earlier.length && `${file} against ${earlier.join(", ")}`, coverage),
      ),
      differences.map((each) => this.difference(each)),
      h(
        "ul.rows",
        null,
        tables.map((table) => this.table(table)),
      ),
    );
    if (this.element.isConnected) this.element.querySelector(".fact, .entry")?.click();
  }

  export() {
    return download(
      historyAddress(this.company.file.history, "footing.xlsx"),
      this.company.file,
      "footing.xlsx",
    );
  }

  show(id, element, colours = new Map()) {
    makeCurrent(element, this.element);
    this.company.source.showFact(this.history, id, colours);
  }

  difference({ kind, fact, expected, gap, operands, signs, suspect, repair }) {
    const colours = new Map(operands.map(({ id }) => [id, colourOf(0)]));
    const row = (each, colour) =>
      factRow(each, (element) => this.show(each.id, element, colours), colour);
    const signed = (each, at) => ({
      ...each,
      label: signs[at] < 0 && signs.length > 1 ? `Less: ${each.label}` : each.label,
    });
    return h(
      "article.answer.difference",
      null,
      h("h2", null, h("span.tag.disagrees", null, "✕ Differs"), ` ${kind}`),
      h(
        "p.gap",
        null,
        "Printed ",
        h("strong", null, fact.printed),
        ", expected ",
        h("strong", null, expected),
        `: a gap of ${gap}`,
      ),
      h("ul.facts.disagrees", null, row(fact)),
      h("p.notes", null, operands.length > 1 ? "Against the sum of" : "Against"),
      h(
        "ul.facts",
        null,
        operands.map((each, at) => row(signed(each, at), colourOf(0))),
      ),
      suspect && [
        h(
          "p.notes",
          null,
          `Likeliest slip: ${suspect.fact.printed} for ${repair} (${suspect.reasons.join("; ")})`,
        ),
        suspect.fact.id !== fact.id && h("ul.facts", null, row(suspect.fact)),
      ],
    );
  }

  table({ fact, heading, place, ties, differs }) {
    return h(
      "li",
      null,
      h(
        "button.entry.footed",
        { onclick: (event) => this.show(fact, event.currentTarget) },
        h(
          "span",
          null,
          h("span.clamped", null, heading.replaceAll(" > ", " › ")),
          h("span.where", null, place),
        ),
        differs > 0 && h("span.tag.disagrees", null, `✕ ${differs}`),
        ties > 0 && h("span.tag.agrees", null, `✓ ${ties}`),
      ),
    );
  }
}
