// The verdict on each stated figure, with filters. The chosen one shows its calculation beneath.

import { choices, h } from "./dom.js";

export const VERDICTS = { disagrees: "✕ Disagrees", agrees: "✓ Agrees", not_found: "Not checked" };
export const verdictTag = (verdict) => verdict && h(`span.tag.${verdict}`, null, VERDICTS[verdict]);

const plain = (text) => text.toLowerCase().replaceAll(",", "");

export class Verdicts {
  constructor(view) {
    Object.assign(this, { view, verdict: "" });
    this.search = h("input", {
      type: "search",
      "aria-label": "Find a stated figure",
      placeholder: "Find a figure",
      oninput: () => this.filter(),
    });
  }

  draw() {
    const { check } = this.view.call;
    if (!check)
      return h(
        "p.empty",
        null,
        "Press Check to compare each figure in this text with the company's reports.",
      );
    const { counts, warning, statements, files, is_stale: isStale } = check;
    const options = Object.entries(VERDICTS).map(([verdict, words]) => [
      verdict,
      `${words} ${counts[verdict]}`,
    ]);
    this.filters = choices(
      ".segments",
      "Verdicts shown",
      { "": `All ${statements.length}`, ...Object.fromEntries(options) },
      this.verdict,
      (verdict) => {
        this.verdict = verdict;
        this.filter();
      },
    );
    this.rows = statements.map((statement, number) => this.row(statement, number));
    this.none = h(
      "p.empty",
      null,
      statements.length ? "No figure passes this filter." : "The text states no figures.",
    );
    this.filter();
    return [
      h(".tools", null, this.filters, this.search),
      warning && h("p.banner", null, warning),
      isStale &&
        h("p.banner", null, "The company's files have changed since this check. Check again."),
      h("ul.rows", null, this.rows),
      this.none,
      h("p.quiet.lead", null, `Checked against ${files.join(", ")}`),
    ];
  }

  filter() {
    const words = plain(this.search.value).split(/\s+/);
    for (const [number, { verdict, text, question }] of this.view.call.check.statements.entries()) {
      const said = plain(`${text} ${question}`);
      const passes =
        ["", verdict].includes(this.verdict) && words.every((word) => said.includes(word));
      this.rows[number].hidden = !passes;
    }
    this.none.hidden = this.rows.some((row) => !row.hidden);
  }

  /** Drops the filters if they hide that figure. */
  include(number) {
    if (!this.rows[number].hidden) return;
    this.verdict = this.search.value = "";
    this.filters.press("");
    this.filter();
  }

  row({ printed, question, text, answer, verdict }, number) {
    const content = [
      h("strong", null, printed),
      h("span.found", null, answer.answer !== null && `Report: ${answer.text}`),
      verdictTag(verdict),
      h("span.label", null, question || text),
    ];
    const row = h(
      "li.statement",
      null,
      this.view.entry("", number, content, () => this.view.explain(answer, row)),
    );
    return row;
  }
}
