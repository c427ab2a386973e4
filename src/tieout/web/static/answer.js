// An answer: its value or values, how it was read, its operands, and what else could be meant.

import { bars, columns } from "./chart.js";
import { button, fill, h, joined, percent } from "./dom.js";
import { colourOf, formula } from "./formula.js";

/** Only `actions.show(fact, element, colours)` is required. */
export function answerBody(answer, actions) {
  const body = answer.items.length
    ? several
    : answer.quotes.length
      ? quoted
      : answer.answer === null
        ? declined
        : single;
  return [
    answer.reading && h("p.reading", null, h("span", null, "Read as "), answer.reading),
    body(answer, actions),
    body !== declined && alternatives(answer, actions),
    answer.given &&
      h(
        "p.notes",
        null,
        h("span", null, h("span.tag.edited", null, "Edited"), ` tieout gave: ${answer.given}`),
        button("Undo", actions.undo, "button.link"),
      ),
  ];
}

function single(answer, actions) {
  return [
    h(".result", null, h("strong.value", null, answer.text), formula(answer), certainty(answer)),
    operands(answer, actions),
    notes(answer),
  ];
}

/** Each operand keeps one colour in the formula, the list and the source. */
export function operands(answer, { show, swap }) {
  const colours = new Map(answer.operands.map((fact, at) => [fact.id, colourOf(at)]));
  const row = (fact, at) => {
    const line = factRow(fact, (element) => show(fact, element, colours), colourOf(at));
    const onclick = () => {
      line.firstChild.click();
      swap(fact, at, line.firstChild);
    };
    if (swap)
      line.append(
        h("button.aside-action", { "aria-label": `Swap ${fact.printed}`, onclick }, "Swap"),
      );
    return line;
  };
  return h("ul.facts", null, answer.operands.map(row));
}

function notes({ definition, splits, restated, assistant }) {
  const earlier = restated.map(
    ({ earlier, later }) =>
      `${later.printed} is restated: ${earlier.location.file} gave ${earlier.printed}`,
  );
  const all = [definition, ...splits, ...earlier, assistant].filter(Boolean);
  return all.map((text) => h("p.notes", null, text));
}

/** The model's confidence says nothing about what a user or an assistant has chosen. */
function certainty({ given, assistant, confidence }) {
  if (assistant) return h("span.confidence.tag.edited", null, "Assistant");
  return !given && h("span.confidence.quiet", null, `Confidence ${percent(confidence)}`);
}

function declined(answer, actions) {
  const { show, takeFact, pickFact } = actions;
  const row = (fact) => {
    const line = factRow(fact, (element) => show(fact, element, new Map()));
    const use = { "aria-label": `Use ${fact.printed}`, onclick: () => takeFact(fact) };
    if (takeFact) line.append(h("button.aside-action", use, "Use"));
    return line;
  };
  const picker =
    pickFact &&
    answer.shape !== "why" &&
    button("Pick the figure yourself", () => pickFact(picker), "button.link");
  return [
    h(".result", null, h("strong.value.none", null, "No answer")),
    h("p.reason", null, answer.reason),
    alternatives(answer, actions),
    answer.nearest.length > 0 && [
      h("p.notes", null, "Nearest figures"),
      h("ul.facts", null, answer.nearest.map(row)),
    ],
    picker && h("p.notes", null, picker),
  ];
}

/** A chart and its table. One value at a time shows its formula and operands. */
function several(answer, { show }) {
  const { items, shape } = answer;
  const isAlike = items.every(
    (each) => typeof each.answer === "number" && each.unit === items[0].unit,
  );
  const points = items.map((each) => ({ name: each.name, value: each.answer, text: each.text }));
  const shares = isAlike && ["breakdown", "ranking"].includes(shape) && bars(points);
  const details = items.map(() => h(".details-of"));
  const open = (at) => {
    heads.forEach((head, other) => head.setAttribute("aria-expanded", other === at));
    details.forEach((each) => fill(each));
    fill(
      details[at],
      formula(items[at]),
      operands(items[at], { show }),
      notes(items[at]),
      items[at].reason,
    );
  };
  const choose = (at) => {
    open(at);
    details[at].querySelector(".fact")?.click();
  };
  const heads = items.map((each, at) =>
    h(
      "button.item",
      { onclick: () => choose(at) },
      h("span", null, each.name),
      shares?.[at] || h("span"),
      h("strong", null, each.text),
    ),
  );
  open(shape === "series" ? items.length - 1 : 0);
  return [
    answer.answer !== null &&
      h(".result", null, h("strong.value", null, answer.text), certainty(answer)),
    isAlike && shape === "series" && columns(points, answer.question, choose),
    h(
      "ul.items",
      null,
      heads.map((head, at) => h("li", null, head, details[at])),
    ),
    answer.definition && h("p.notes", null, answer.definition),
  ];
}

function quoted({ quotes }, { quote }) {
  const row = ({ text, place }, at) => {
    const onclick = (event) => quote(at, event.currentTarget);
    return h(
      "li",
      null,
      h("button.quote", { onclick }, h("q", null, text), h("span.where", null, place)),
    );
  };
  return h("ul.quotes", null, quotes.map(row));
}

function alternatives({ alternatives: others }, { takeAlternative }) {
  const row = (other, at) => {
    const labels = other.operands.map((fact) => fact.label.replaceAll(" > ", " › "));
    const about =
      joined(other.reading?.replaceAll(" > ", " › "), other.definition) || labels.join(", ");
    const look = {
      title: `Take this answer. It uses: ${labels.join("; ")}`,
      onclick: () => takeAlternative(at),
    };
    return h(
      "li",
      null,
      h("button.alternative", look, h("strong", null, other.text), h("span", null, about)),
    );
  };
  return (
    takeAlternative &&
    others.length > 0 && [
      h("p.notes", null, "Or did you mean"),
      h("ul.alternatives", null, others.map(row)),
    ]
  );
}

export function factRow(fact, show, colour) {
  const { column, period, measure, place } = fact.source;
  const element = h(
    "button.fact",
    { onclick: () => show(element) },
    h("span.printed", null, fact.printed),
    h("span.label", null, joined(fact.label, column).replaceAll(" > ", " › ")),
    h(
      "span.where",
      null,
      h("span", null, `${joined(period, measure)} · `),
      h("span", null, joined(fact.location.file, place)),
    ),
  );
  return h("li", { "data-colour": colour }, element);
}
