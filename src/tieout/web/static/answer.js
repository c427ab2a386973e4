// An answer: its value, its formula and its operands. Each operand keeps one colour throughout.

import { h, percent } from "./dom.js";

const COLOURS = 5;
const SIGNS = { "**": "^", "*": "×", "/": "÷", "-": "−" };
const SCALE_MARKS = { 1e3: "k", 1e6: "m", 1e9: "bn" };
const digits = new Intl.NumberFormat("en", { maximumSignificantDigits: 13 });

export const colourOf = (position) => position % COLOURS;

/** `actions.show(fact, button)` is required; `actions.swap(fact)` and `actions.restore()` are not. */
export function answerBody(answer, actions) {
  if (answer.answer === null) return declined(answer, actions);
  const isLookup = answer.template === "{0}";
  return [
    h(
      ".result",
      null,
      h("strong.value", null, answer.text),
      !isLookup && formula(answer),
      certainty(answer),
    ),
    h(
      "ul.facts",
      null,
      answer.operands.map((fact, at) => factRow(fact, actions, colourOf(at))),
    ),
    h(".notes", null, answer.before_edits ? edited(answer, actions) : answer.definition),
  ];
}

function declined(answer, actions) {
  return [
    h(".result", null, h("strong.value.none", null, "No answer")),
    h("p.reason", null, answer.reason),
    answer.nearest.length > 0 && [
      h("p.notes", null, "Nearest, but not the answer"),
      h(
        "ul.facts",
        null,
        answer.nearest.map((fact) => factRow(fact, { show: actions.show })),
      ),
    ],
  ];
}

function edited(answer, actions) {
  return [
    h(
      "span",
      null,
      h("span.tag.edited", null, "Edited"),
      ` The answer was ${answer.before_edits}.`,
    ),
    h("button.link", { onclick: actions.restore }, "Undo swaps"),
  ];
}

/** The model's confidence says nothing about a formula that the user has changed. */
function certainty(answer) {
  return (
    !answer.before_edits &&
    h("span.confidence.quiet", null, `Confidence ${percent(answer.confidence)}`)
  );
}

function formula({ template, operands }) {
  const scales = new Set(
    operands.filter((fact) => fact.unit !== "fraction").map((fact) => fact.scale),
  );
  // Printed digits stand for the values only where everything in the formula has one scale.
  const isOneScale = scales.size <= 1 && !/\d{4}|\de\d/.test(template);
  const parts = template.split(/\{(\d+)\}/).map((part, at, all) => {
    if (at % 2 === 0) return part.replace(/\*\*|[*/-]/g, (sign) => SIGNS[sign]);
    const text = term(operands[part], isOneScale);
    const needsBrackets = text.startsWith("−") && !all[at - 1].endsWith("abs(");
    return h("span.term", { "data-colour": colourOf(part) }, needsBrackets ? `(${text})` : text);
  });
  return h("span.formula", null, parts);
}

function term({ value, scale, unit }, isOneScale) {
  const isPercent = unit === "fraction" && scale === 0.01;
  const mark = isPercent ? "%" : isOneScale ? "" : SCALE_MARKS[scale];
  const size = digits.format(Math.abs(mark === undefined ? value : value / scale)) + (mark ?? "");
  return value < 0 ? `−${size}` : size;
}

export function factRow(fact, actions, colour) {
  const { column, period, measure, place } = fact.source;
  const button = h(
    "button.fact",
    { "data-fact": fact.id, onclick: () => actions.show(fact, button) },
    h("span.printed", null, fact.printed),
    h(
      "span.label",
      null,
      [fact.label, column].filter(Boolean).join(" · ").replaceAll(" > ", " › "),
    ),
    h("span.where", null, [period, measure, place].filter(Boolean).join(" · ")),
  );
  const swap = { "aria-label": `Swap ${fact.printed}`, onclick: () => actions.swap(fact, button) };
  return h("li", { "data-colour": colour }, button, actions.swap && h("button.swap", swap, "Swap"));
}
