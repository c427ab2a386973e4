// What management expects, and what a later report shows for it.

import { h } from "./dom.js";

/** `entry` makes a line that shows its sentence, and `explain(answer, row)` an actual's working. */
export function guidanceTable({ guidance }, entry, explain) {
  if (!guidance.length)
    return h("p.empty", null, "No guidance with figures was found in this text.");
  const line = ([at, { metric, basis, range, actual, text }]) => {
    const content = [
      h("span", null, metric, " ", basis && h("span.tag", null, basis)),
      h("strong", null, range),
      actual && h("span.found", null, `Actual: ${actual.text}`),
      h("span.where.clamped", null, text),
    ];
    const row = h(
      "li",
      null,
      entry(".guided", `g${at}`, content, () => explain(actual, row)),
    );
    return row;
  };
  const periods = Map.groupBy(guidance.entries(), ([, item]) => item.period ?? "No period named");
  return [...periods].map(([period, items]) => [
    h("h2.lead", null, period),
    h("ul.rows", null, items.map(line)),
  ]);
}
