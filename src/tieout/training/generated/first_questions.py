"""Drawing first questions in about the mix that analysts ask them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random
from typing import TypeVar

from tieout.program.language import Call
from tieout.training.generated.askable_lines import Line
from tieout.training.generated.askable_measures import Measure
from tieout.training.generated.askable_metrics import Metrics
from tieout.training.generated.askables import Book
from tieout.training.generated.meanings import Ask
from tieout.training.generated.phrasings import WORDING
from tieout.training.generated.quarter_spans import Span

_T = TypeVar("_T")
_FORMULAS = WORDING["formulas"]
_HEADLINE = ("revenue", "revenue", "net_income", "operating_income", "eps", "operating_cash_flow")


class Unsuited(Exception):
    """What was drawn does not fit this report, so something else is drawn."""


def needed(thing: _T | None) -> _T:
    if thing is None:
        raise Unsuited
    return thing


class Drafter:
    def __init__(self, book: Book, draw: Random) -> None:
        self.book, self.draw, self.metrics = book, draw, Metrics(book, draw)
        self.kinds: dict[Callable[[], Ask], float] = {
            self.lookup: 22,
            self.stated: 5,
            self.due: 1.2,
            self.growth: 13,
            self.change: 8,
            self.points: 2.2,
            self.margin: 6,
            self.share: 7,
            self.ratio: 4.5,
            self.metric: 5,
            self.defined: 5,
            self.combined: 4.5,
            self.run: 3,
            self.cagr: 2,
            self.comparison: 6,
            self.derived: 4,
        }
        self._metric_keys = [key for key, e in book.entries.items() if e.is_metric]
        statements = {m.lines[0].table for m in book.whole.values()} - {None}
        rows = [line for line in book.ledger.lines if line.table is not None]
        # A wide table has a line for each cell, and is not asked about that much more.
        self._rows = [line for line in rows if not line.column or draw.random() < 0.4]
        self._main_rows = [line for line in self._rows if line.table in statements]
        self._adjusted = [line for line in self._rows if line.first.basis == "adjusted"]

    def kind(self) -> Callable[[], Ask]:
        return self.draw.choices(list(self.kinds), list(self.kinds.values()))[0]

    def one_of(self, things: Sequence[_T]) -> _T:
        if not things:
            raise Unsuited
        return self.draw.choice(things)

    def subject(self) -> Measure:
        """Main items mostly, then parts of the business, then any other row."""
        book, luck = self.book, self.draw.random()
        if luck < 0.12:
            return needed(self.metrics.get(self.one_of(_HEADLINE)))
        if luck < 0.34:
            return self.one_of(list(book.whole.values()))
        if luck < 0.54:
            return self.part()
        return self.row(
            self._adjusted if luck < 0.58 else self._main_rows if luck < 0.72 else self._rows
        )

    def part(self) -> Measure:
        return self.one_of(list(self.book.parts.values()))

    def row(self, lines: Sequence[Line]) -> Measure:
        return needed(self.book.measure(self.one_of(lines)))

    def span(self, measure: Measure) -> Span:
        """The latest periods mostly."""
        own = self.book.own
        spans = [s for s in measure.spans if s.end <= own.end or len(measure.spans) == 1]
        if not spans:
            raise Unsuited
        weights = [
            1 + (s.end == own.end) * (4 if s.months in (0, own.months) else 2) for s in spans
        ]
        return self.draw.choices(spans, weights)[0]

    def base(self, measure: Measure, span: Span) -> Span:
        """A year earlier mostly, or else the quarter before, the year's start or any other."""
        usual = [span.back(4)] * 5 + [span.back(1)] * (span.months <= 3)
        usual += [span.back(span.quarter)] * 5 * (not span.months)
        usual += [s for s in measure.spans if s.months == span.months and s.end < span.end][-1:]
        return self.one_of([base for base in usual if base.kind and measure.at(base)])

    def single(self, measure: Measure) -> Ask:
        return Ask("value", measure, self.span(measure))

    def over_time(self, operation: str, measure: Measure) -> Ask:
        span = self.span(measure)
        return Ask(operation, measure, span, self.base(measure, span))

    def lookup(self) -> Ask:
        return self.single(self.subject())

    def stated(self) -> Ask:
        return self.single(self.row(self.book.tables[None]))

    def due(self) -> Ask:
        return self.single(self.one_of(self.book.schedules))

    def growth(self) -> Ask:
        return self.over_time("growth", self._subject_or_metric())

    def change(self) -> Ask:
        return self.over_time("change", self._subject_or_metric())

    def points(self) -> Ask:
        return self.over_time("change", self._margin())

    def margin(self) -> Ask:
        return self.single(self._margin())

    def metric(self) -> Ask:
        return self.single(needed(self.metrics.get(self._metric_key())))

    def defined(self) -> Ask:
        if self.draw.random() < 0.6:
            return self.single(needed(self.metrics.defined(self._metric_key())))
        name, unit, formula = self.one_of(_FORMULAS["own"])
        return self.single(needed(self.metrics.own((name,), unit, formula)))

    def share(self) -> Ask:
        measure = self.part() if self.draw.random() < 0.5 else self.row(list(self.book.totals))
        operation = "mix" if measure.part else "share"
        return Ask(operation, measure, self.span(measure), other=self.total_of(measure))

    def total_of(self, measure: Measure) -> Measure:
        if len(measure.lines) != 1 or not measure.is_one_part:
            raise Unsuited
        if measure.part:
            return needed(self.book.whole.get(measure.key))
        return needed(self.book.measure(needed(self.book.totals.get(measure.lines[0]))))

    def ratio(self) -> Ask:
        if self.draw.random() < 0.55:
            return self._listed_pair(self.one_of(("ratio", "ratio", "ratio", "cover")))
        measure = self.subject()
        other = self.scale_of(measure)
        entry = self.book.entries.get(measure.key)
        is_spent = entry and entry.outflow and self.draw.random() < 0.4
        return Ask("absorbed" if is_spent else "ratio", measure, self.span(measure), other=other)

    def scale_of(self, measure: Measure) -> Measure:
        """What an amount is naturally set against."""
        if measure.unit != "money" or not measure.is_dated:
            raise Unsuited
        return needed(self.metrics.get("assets" if measure.is_balance else "revenue", measure.part))

    def combined(self) -> Ask:
        luck = self.draw.random()
        if luck < 0.35:
            return self._listed_pair(self.one_of(("sum", "difference")))
        if luck < 0.45:
            ask = self.share()
            return replace(ask, operation="remainder", measure=needed(ask.other), other=ask.measure)
        return self._sibling_pair("sum" if luck < 0.85 else "difference")

    def run(self) -> Ask:
        measure = self._margin() if self.draw.random() < 0.15 else self._subject_or_metric()
        span = self.span(measure)
        if span.kind not in ("year", "quarter", "year_end"):
            raise Unsuited
        base = span.back(self.one_of((1, 2, 2, 2, 3, 4)) * (1 if span.months == 3 else 4))
        if base not in measure.spans:
            raise Unsuited
        adds_up = measure.unit == "money" and span.months and self.draw.random() < 0.4
        return Ask("total" if adds_up else "average", measure, span, base)

    def cagr(self) -> Ask:
        measure = self._subject_or_metric()
        span = self.span(measure)
        if span.kind not in ("year", "year_end"):
            raise Unsuited
        return Ask("cagr", measure, span, span.back(4 * self.one_of((2, 2, 3, 4))))

    def comparison(self) -> Ask:
        luck, order = self.draw.random(), self.one_of(("exceeds", "exceeds", "exceeds", "trails"))
        if luck < 0.45:
            measure = self._margin() if luck < 0.08 else self._subject_or_metric()
            return self.over_time(self.one_of(("rose", "rose", "fell")), measure)
        if luck < 0.52:
            measure = needed(self.metrics.get(self.one_of(_FORMULAS["signed"])))
            return Ask("positive", measure, self.span(measure))
        if luck < 0.72:
            return replace(self._listed_pair("exceeds"), operation=order)
        return self._sibling_pair(order)

    def derived(self) -> Ask:
        measure = self._subject_or_metric()
        spans = [s for s in self.nearby_spans() if s not in measure.spans and s.months]
        if measure.is_balance:
            raise Unsuited
        return Ask(
            "derived", measure, self.one_of([s for s in spans if isinstance(measure.at(s), Call)])
        )

    def nearby_spans(self) -> list[Span]:
        end = self.book.own.end
        spans = [Span(end - back, months) for back in range(6) for months in (3, 6, 9, 12)]
        return [s for s in spans if s.kind and (s.kind != "trailing" or s.end == end)]

    def sibling(self, measure: Measure) -> Measure:
        if measure.part:
            parts = [
                part for key, part in self.book.parts if key == "revenue" or key == measure.key
            ]
            others = [part for part in parts if part != measure.part]
            return needed(self.metrics.get(measure.key, self.one_of(others)))
        if len(measure.lines) != 1:
            raise Unsuited
        return self.row(self.book.siblings(measure.lines[0]))

    def _sibling_pair(self, operation: str) -> Ask:
        measure = self.part() if self.draw.random() < 0.45 else self.row(list(self.book.totals))
        other = self.sibling(measure)
        if measure.unit != other.unit or measure.lines[0].table != other.lines[0].table:
            raise Unsuited
        return Ask(operation, measure, self.span(measure), other=other)

    def _listed_pair(self, operation: str) -> Ask:
        first, second = (needed(self.metrics.get(k)) for k in self.one_of(_FORMULAS[operation]))
        return Ask(operation, first, self.span(first), other=second)

    def _metric_key(self) -> str:
        return self.one_of(_FORMULAS["common"] if self.draw.random() < 0.65 else self._metric_keys)

    def _margin(self) -> Measure:
        part = self.part().part if self.draw.random() < 0.4 else ""
        return needed(self.metrics.get(self.one_of(_FORMULAS["margins"]), part))

    def _subject_or_metric(self) -> Measure:
        if self.draw.random() < 0.1:
            return needed(self.metrics.get(self.one_of(_FORMULAS["common"])))
        return self.subject()
