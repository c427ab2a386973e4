"""The glossary's formulas, and definitions of a user's own, as measures of one report."""

import ast
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from random import Random

from tieout.program.language import INFIX_OPERATORS, Constant, Expression, Figure
from tieout.text.measures import Unit
from tieout.training.generated.analyst_names import entry_names
from tieout.training.generated.askable_lines import bag
from tieout.training.generated.askable_measures import Measure, call
from tieout.training.generated.askables import Book
from tieout.training.generated.phrasings import WORDING, draw_form
from tieout.training.generated.quarter_spans import Span

_DAYS_IN_YEAR = "365"
_KEY = re.compile(r"\b[a-z][a-z_\d]*\b(?!\()")
_OPTIONAL = re.compile(r" [+-] optional\((\w+)\)|optional\((\w+)\) \+ ")
_AVERAGE = re.compile(r"average(\(\w+\))")
# "365 * a / b" is learnt in the glossary's order, "a / b * 365".
_DAYS_FIRST = re.compile(rf"^{_DAYS_IN_YEAR} \* (.*)")


class Metrics:
    def __init__(self, book: Book, draw: Random) -> None:
        self.book, self.draw = book, draw
        self._known: dict[tuple[str, str], Measure | None] = {}

    def get(self, key: str, part: str = "") -> Measure | None:
        """An entry as printed or else as computed, if its bare name has one meaning here."""
        if (key, part) not in self._known:
            # A formula that leads back to its own entry finds nothing.
            self._known[key, part] = None
            self._known[key, part] = self._printed(key, part) or self._computed(key, part)
        return self._known[key, part]

    def defined(self, key: str) -> Measure | None:
        """A metric whose question says how to compute it."""
        entry = self.book.entries[key]
        for formula in entry.formulas:
            ending = "average(" in formula and self.draw.random() < 0.5
            if measure := self.own(
                entry_names(entry), entry.unit or "money", formula, ending=ending
            ):
                if "average(" not in formula or self.draw.random() < 0.7:
                    return measure
                form = draw_form(
                    self.draw, WORDING["spelled"]["on_ending" if ending else "on_average"]
                )
                return replace(measure, names=tuple(map(form.format, measure.names)), definition="")
        return None

    def own(
        self, names: tuple[str, ...], unit: Unit, formula: str, *, ending: bool = False
    ) -> Measure | None:
        formula = self._pruned(_AVERAGE.sub(r"ending\1", formula) if ending else formula, "")
        measure = self._measure(names, unit, formula, "")
        if measure is None or _KEY.fullmatch(formula):
            return None
        return replace(measure, definition=self._spell(_parse(formula)))

    def _printed(self, key: str, part: str) -> Measure | None:
        found = self.book.parts.get((key, part)) if part else self.book.whole.get(key)
        return found if found and found.spans else None

    def _computed(self, key: str, part: str) -> Measure | None:
        entry = self.book.entries[key]
        if key in WORDING["formulas"]["never_derived"] or key == "debt":
            return None
        if entry.prefer_printed and any(any(self.book.mentions(bag(n))) for n in entry.names[:1]):
            return None
        for formula in entry.formulas:
            names, unit = entry_names(entry), entry.unit or "money"
            if measure := self._measure(names, unit, self._pruned(formula, part), part):
                return replace(measure, key=key)
        return None

    def _pruned(self, formula: str, part: str) -> str:
        def kept(match: re.Match[str]) -> str:
            key = match[1] or match[2]
            return match[0].replace(f"optional({key})", key) if self.get(key, part) else ""

        return re.sub(r"\bdays\b", _DAYS_IN_YEAR, _OPTIONAL.sub(kept, formula))

    def _measure(
        self, names: tuple[str, ...], unit: Unit, formula: str, part: str
    ) -> Measure | None:
        keys = _KEY.findall(formula)
        parts = {key: measure for key in keys if (measure := self.get(key, part))}
        if len(parts) < len(set(keys)):
            return None
        flows = [measure for measure in parts.values() if not measure.is_balance]
        # A flow set against a balance means something only over a whole year.
        is_yearly = 0 < len(flows) < len(parts)
        tree = _parse(_DAYS_FIRST.sub(rf"\1 * {_DAYS_IN_YEAR}", formula))

        def at(span: Span) -> Expression | None:
            return None if is_yearly and span.months != 12 else _evaluate(tree, parts, span)

        spans = tuple(span for span in (flows or [*parts.values()])[0].spans if at(span))
        lines = tuple(line for measure in parts.values() for line in measure.lines)
        return Measure(names, unit, spans, at, part=part, lines=lines) if spans else None

    def _spell(self, node: ast.expr, outer: str = "") -> str:
        match node:
            case ast.BinOp(left=left, op=op, right=right):
                name = INFIX_OPERATORS[type(op)]
                form = draw_form(self.draw, WORDING["spelled"][name])
                text = form.format(self._spell(left, name), self._spell(right, "divide"))
                is_sum = name in ("add", "subtract")
                return f"({text})" if is_sum and outer in ("multiply", "divide") else text
            case ast.Call(func=ast.Name(id=name), args=[inner]):
                return draw_form(self.draw, WORDING["spelled"][name]).format(self._spell(inner))
            case ast.Name(id=key):
                return self.draw.choice(entry_names(self.book.entries[key]))
        return ast.unparse(node)


@cache
def _parse(formula: str) -> ast.expr:
    return ast.parse(formula, mode="eval").body


def _evaluate(node: ast.expr, parts: Mapping[str, Measure], span: Span) -> Expression | None:
    match node:
        case ast.BinOp(left=left, op=op, right=right):
            sides = _evaluate(left, parts, span), _evaluate(right, parts, span)
            return call(INFIX_OPERATORS[type(op)], *sides)
        case ast.Call(func=ast.Name(id="average"), args=[inner]):
            ends = (_evaluate(inner, parts, each) for each in (span, span.back(span.months // 3)))
            return call("divide", call("add", *ends), Constant(2.0))
        case ast.Call(func=ast.Name(id=name), args=[inner]):
            return _evaluate(inner, parts, span.back(4) if name == "prior" else span)
        case ast.Name(id=key):
            found = parts[key].at(span)
            # A tax line in brackets is a benefit in one report and an expense in another.
            is_unsure = key == "income_tax" and isinstance(found, Figure) and found.fact.value < 0
            return None if is_unsure else found
    return Constant(float(ast.unparse(node)))
