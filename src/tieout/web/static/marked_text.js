// The text of a call or a draft, with its figures and its arguments marked.

import { h, inlineButton } from "./dom.js";
import { VERDICTS } from "./verdicts.js";

export class MarkedText {
  /** `choose(tab, key)` is called for a click on a mark, and `places` finds a mark by its key. */
  constructor(call, choose) {
    Object.assign(this, { call, choose, places: new Map() });
    this.sentences = [];
    this.blocks = call.blocks.map((block) =>
      block.rows ? this.table(block) : this.paragraph(block),
    );
    for (const [at, { start, end }] of call.guidance.entries())
      this.places.set(
        `g${at}`,
        this.sentences.find((each) => each.start < end && start < each.end)?.element,
      );
  }

  paragraph({ speaker, title, side, sentences, is_heading: isHeading }) {
    return [
      speaker && h("h2.speaker", null, speaker, h("span.quiet", null, title)),
      h(
        isHeading ? "h2" : `p.${side}`,
        null,
        sentences.map((each) => [this.sentence(each), " "]),
      ),
    ];
  }

  /** A row lists only its cells that are not empty. */
  table({ rows }) {
    const line = (cells) =>
      cells.map((cell, at) => {
        const gap = cell.column - (at ? cells[at - 1].column + cells[at - 1].span : 0);
        return [
          gap > 0 && h("td", { colspan: gap }),
          h("td", { colspan: cell.span }, this.sentence(cell)),
        ];
      });
    return h(
      ".written",
      null,
      h(
        "table",
        null,
        h(
          "tbody",
          null,
          rows.map((cells) => h("tr", null, line(cells))),
        ),
      ),
    );
  }

  figures(parts) {
    return parts.map(({ text, mark }) => {
      if (mark === undefined) return text;
      const { verdict } = this.call.check.statements[mark];
      const look = { tabindex: -1, title: VERDICTS[verdict] };
      const figure = inlineButton(
        `span.stated.${verdict}`,
        look,
        () => this.choose("figures", mark),
        text,
      );
      this.places.set(mark, figure);
      return figure;
    });
  }

  sentence({ start, end, parts }) {
    // A claim and its "because" clause are two units of one sentence.
    const units = this.call.units.filter((each) => each.start < end && start < each.end);
    const sentence = h(units.length ? `span.${units[0].role}` : "span", null, this.figures(parts));
    const isArguing = () => sentence.closest("[data-tab=arguments]");
    if (units.length)
      sentence.addEventListener(
        "click",
        () => isArguing() && this.choose("arguments", units[0].id),
      );
    for (const { id } of units) this.places.set(id, sentence);
    this.sentences.push({ start, end, element: sentence });
    return sentence;
  }
}
