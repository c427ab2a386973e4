// A formula in the digits that the report prints, with a colour for each operand.

import { h } from "./dom.js";

const COLOURS = 5;
const SIGNS = { "**": "^", "*": "×", "/": "÷", "-": "−" };
const SCALE_MARKS = { 1e3: "k", 1e6: "m", 1e9: "bn" };
const digits = new Intl.NumberFormat("en", { maximumSignificantDigits: 13 });

export const colourOf = (position) => position % COLOURS;

/** A figure that was only looked up has none. */
export function formula({ template, operands }) {
  if (!template || ["{0}", "abs({0})"].includes(template)) return null;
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
