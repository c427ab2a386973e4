// Each claim of a call, with the evidence for and against it.

import { h, joined, percent } from "./dom.js";
import { verdictTag } from "./verdicts.js";

/** `entry(selector, key, content)` makes a line that shows its place in the text. */
export function argumentMap({ units, links, speakers_labelled: isLabelled }, entry) {
  if (!units.length) return h("p.empty", null, "No claims were found in this text.");
  const byId = new Map(units.map((unit) => [unit.id, unit]));
  const linked = new Set(links.map((link) => link.source));
  const line = (unit, confidence, note) => {
    const about = joined(
      unit.type,
      unit.forward_looking && "forward-looking",
      note,
      percent(confidence),
    );
    return entry("", unit.id, [
      h("span", null, unit.text),
      h("span.where", null, verdictTag(unit.verdict), about),
    ]);
  };
  const premise = ({ relation, source, confidence }) =>
    h(
      `li.${relation}`,
      null,
      line(byId.get(source), confidence, relation === "attack" && "against"),
    );
  const tree = (unit) => {
    const own = links.filter((link) => link.target === unit.id);
    const note =
      unit.role === "premise" ? "evidence for no clear claim" : !own.length && "no evidence given";
    return h(
      `li.argument.as-${unit.role}`,
      null,
      line(unit, unit.confidence, note),
      h("ul", null, own.map(premise)),
    );
  };
  return [
    h(
      "p.legend",
      null,
      h("span.claim", null, "Claim"),
      h("span.premise", null, "Evidence"),
      !isLabelled && "The file names no speakers, so an analyst's words may pass for management's.",
    ),
    h("ul", null, units.filter((unit) => !linked.has(unit.id)).map(tree)),
  ];
}
