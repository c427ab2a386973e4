// A report's table as it was read.

import { h } from "./dom.js";

/** `figure(selector, ids, text)` makes a cell's number clickable. */
export function sourceTable({ rows, header_rows: heads, is_partial: isPartial }, figure) {
  const content = ({ text, facts }) => (facts.length ? figure("span", facts, text) : text);
  const line = (cells) => {
    const isHeading = cells.slice(1).every((cell) => !cell.text);
    const [stub, ...rest] = cells.map(content);
    const kind = isHeading ? ".heading" : /^total\b/i.test(cells[0].text) ? ".total" : "";
    return h(
      `tr${kind}`,
      null,
      h("th", { scope: "row" }, stub),
      rest.map((each) => h("td", null, each)),
    );
  };
  return [
    h(
      "table",
      null,
      h("thead", null, rows.slice(0, heads).map(headLine)),
      h("tbody", null, rows.slice(heads).map(line)),
    ),
    isPartial && h("p.quiet", null, "Only the part of the table around this figure is shown."),
  ];
}

/** Row labels stay in view on a sheet that is moved sideways, and then get an edge. */
export const notePanning = ({ target }) => target.classList.toggle("panned", target.scrollLeft > 0);

/** The attributes that give a figure the tick mark of its footing. */
export function tickMark(tick) {
  if (!tick) return {};
  const checks = tick.checks.join(", ").toLowerCase();
  return {
    "data-tick": tick.verdict,
    title: `${tick.verdict === "ties" ? "Ties" : "Differs"}: ${checks}`,
  };
}

/** A head that spans columns is stored in each of them. */
function headLine(cells) {
  const heads = [];
  for (const [at, { text }] of cells.entries()) {
    if (at > 1 && text && text === cells[at - 1].text) heads.at(-1).colSpan += 1;
    else heads.push(h("th", { scope: "col" }, text));
  }
  return h("tr", null, heads);
}
