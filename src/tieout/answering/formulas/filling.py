"""Filling a plan's slots with lines, so that the operands belong together."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from tieout.answering.formulas.features import Candidates
from tieout.answering.formulas.index import NEAR, OWN, Index
from tieout.answering.formulas.lines import Line, totals_of
from tieout.answering.formulas.plans import (
    Applied,
    Combined,
    Dated,
    Either,
    Length,
    Noted,
    Number,
    Periods,
    Plan,
    Slot,
    Trended,
)
from tieout.answering.formulas.trends import is_inverted, measurable, trend_of
from tieout.answering.formulas.values import is_coarse, is_rounding_of, value_of
from tieout.program.language import Call, Constant, Expression, Figure
from tieout.report.period import DAY, Period
from tieout.report.records import Unit

_BEAM = 8
_SETTLED = 0.15
"""Later readings are not tried once the earlier ones leave less belief than this."""
_MOST_SLOTS = 60
_LEAST_COVER = 0.5


@dataclass(frozen=True, slots=True)
class Pick:
    """A line that was chosen for a slot."""

    slot: Slot
    line: Line
    score: float
    candidates: Candidates
    at: int
    periods: Periods = ()


@dataclass(frozen=True, slots=True)
class Filling:
    values: tuple[Expression, ...]
    """One for each period. Empty for an optional operand that the report lacks."""
    picks: tuple[Pick, ...] = ()
    odds: float = 1.0
    notes: frozenset[str] = frozenset()
    unit: Unit | None = None
    definitions: tuple[str, ...] = ()

    @property
    def strength(self) -> float:
        return self.odds * min((pick.score for pick in self.picks), default=1.0)

    @property
    def score(self) -> float:
        """Slots fail together more often than apart, so the weakest counts most."""
        scores = sorted(pick.score for pick in self.picks)
        return self.strength * math.prod(scores[1:]) ** 0.4

    def weighted(self, odds: float, *notes: str) -> "Filling":
        return replace(self, odds=self.odds * odds, notes=self.notes.union(notes))


@dataclass
class Filler:
    """Serves one question. `rank` gives the lines for a slot, best first."""

    index: Index
    rank: Callable[[Slot], Sequence[Pick]]
    ranked: dict[Slot, Sequence[Pick]] = field(default_factory=dict)
    filled: dict[tuple[Slot, Periods], list[Filling]] = field(default_factory=dict)

    def fill(self, plan: Plan, periods: Periods = ()) -> list[Filling]:
        found = sorted(self._fillings(plan, periods), key=lambda filling: -filling.score)
        return found[: _BEAM * (3 if isinstance(plan, Either | Dated | Noted | Trended) else 1)]

    def _fillings(self, plan: Plan, periods: Periods) -> Iterator[Filling]:
        match plan:
            case Slot():
                if (plan, periods) not in self.filled:
                    self.filled[plan, periods] = list(self._slot(plan, periods))
                yield from self.filled[plan, periods]
            case Number(value):
                yield Filling(tuple(Constant(value) for _ in periods))
            case Length(measure):
                spans = [period for period in periods if period and period.months]
                if len(spans) == len(periods):
                    yield Filling(tuple(Constant(_length(span, measure)) for span in spans))
            case Dated(inner, own):
                yield from self.fill(inner, own)
            case Noted(inner, note, unit, definition):
                for each in self.fill(inner, periods):
                    definitions = (
                        (definition, *each.definitions) if definition else each.definitions
                    )
                    yield replace(
                        each.weighted(1, note), unit=unit or each.unit, definitions=definitions
                    )
            case Either():
                yield from self._either(plan, periods)
            case Combined():
                yield from self._combined(plan, periods)
            case Applied():
                yield from self._applied(plan, periods)
            case Trended():
                yield from self._trended(plan, periods)

    def _slot(self, slot: Slot, periods: Periods) -> Iterator[Filling]:
        if slot not in self.ranked:
            self.ranked[slot] = self.rank(slot) if len(self.ranked) < _MOST_SLOTS else ()
        count, best = 0, 0.0
        for pick in self.ranked[slot]:
            if count == _BEAM or pick.score < best / 20:
                return
            if not self.values(pick.line, periods, pick.candidates):
                continue
            pick = self._in_table(pick, periods)
            if values := self.values(pick.line, periods, pick.candidates):
                count, best = count + 1, best or pick.score
                is_derived = not pick.line.parts and any(
                    getattr(v, "operator", "") in ("add", "subtract") for v in values
                )
                filling = Filling(values, (replace(pick, periods=periods),))
                yield filling.weighted(0.95, "derived") if is_derived else filling

    def _in_table(self, pick: Pick, periods: Periods) -> Pick:
        """A sentence's "$1.1 billion" gives way to the table's 1,080, and so does its period."""
        if pick.line.table is not None:
            return pick
        said = value_of(pick.line, periods[0], self.index.report)
        for other in self.ranked[pick.slot]:
            fits = other.candidates.features["cover_near"][other.at] >= _LEAST_COVER
            if said and fits and other.line.table is not None and not other.line.parts:
                same = [fact for fact in other.line.facts if is_rounding_of(said, Figure(fact))]
                is_certain = other.score > _SETTLED or self.values(
                    other.line, periods[:1], other.candidates
                ) in [(Figure(f, b),) for f in same for b in (False, True)]
                if same and is_certain and self.values(other.line, periods, other.candidates):
                    return replace(other, score=max(pick.score, other.score))
        return pick

    def values(
        self, line: Line, periods: Periods, candidates: Candidates
    ) -> tuple[Expression, ...]:
        """The line's value in every period, or nothing."""
        values, inverted = [], is_inverted(line, candidates.needs, self.index)
        for period in periods:
            if not (value := value_of(line, period, self.index.report, inverted=inverted)):
                return ()
            values.append(value)
        return tuple(values)

    def _either(self, plan: Either, periods: Periods) -> Iterator[Filling]:
        left, rounded = 1.0, None
        for odds, option in plan.options:
            found = self.fill(option, periods)
            notes = ["fallback"] if left < 0.7 else []
            for filling in found:
                # A computed value that rounds to a printed one is the same answer, and more exact.
                if (
                    rounded
                    and filling.score
                    and all(map(is_rounding_of, rounded.values, filling.values))
                ):
                    yield filling.weighted(min(1.05 * rounded.score, 1) / filling.score)
                    rounded = None
                else:
                    yield filling.weighted(odds * left, *notes)
            if found and left == 1 and found[0].values and all(map(is_coarse, found[0].values)):
                rounded = found[0].weighted(odds)
            left *= 1 - odds * max((filling.strength for filling in found), default=0)
            if left < _SETTLED and not rounded:
                return

    def _combined(self, plan: Combined, periods: Periods) -> Iterator[Filling]:
        lefts = self.fill(plan.left, periods)[:_BEAM]
        rights = self.fill(plan.right, periods)[:_BEAM] if lefts else []
        for left, right in product(lefts, rights):
            is_repeat = bool(left.values) and left.values == right.values
            if isinstance(plan.right, Applied) and plan.right.function == "optional" and is_repeat:
                yield left
            elif not left.values or not right.values:
                yield (left if left.values else right).weighted(
                    (right if left.values else left).odds
                )
            elif odds := _coherence(plan, left, right):
                values = tuple(
                    Call(plan.operator, pair)
                    for pair in zip(left.values, right.values, strict=True)
                )
                notes = left.notes | right.notes | ({"apart"} if odds < 0.8 else set())
                unit = (
                    left.unit
                    if isinstance(plan.right, Length) or plan.operator in ("add", "subtract")
                    else None
                )
                definitions = left.definitions + right.definitions
                yield Filling(
                    values,
                    left.picks + right.picks,
                    left.odds * right.odds * odds,
                    notes,
                    unit,
                    definitions,
                )

    def _applied(self, plan: Applied, periods: Periods) -> Iterator[Filling]:
        if plan.function == "optional":
            found = self.fill(plan.plan, periods)
            yield from found
            yield Filling((), odds=1 - max((each.strength for each in found), default=0))
        elif plan.function == "tabled":
            yield from (
                each
                for each in self.fill(plan.plan, periods)
                if each.picks[0].line.table is not None
            )
        elif plan.function == "share":
            yield from self._shares(plan.plan, periods)
        elif all(periods):
            yield from self._looking_back(plan, [period for period in periods if period])

    def _looking_back(self, plan: Applied, periods: list[Period]) -> Iterator[Filling]:
        calendar = self.index.report.calendar
        if plan.function == "prior":
            yield from self.fill(plan.plan, tuple(calendar.shifted(each, -12) for each in periods))
            return
        openings = [Period(None, each.start - DAY) for each in periods if each.start]
        if len(openings) == len(periods):
            for each in self.fill(plan.plan, (*periods, *openings)):
                pairs = zip(each.values, each.values[len(periods) :], strict=False)
                means = (Call("divide", (Call("add", pair), Constant(2))) for pair in pairs)
                yield replace(each, values=tuple(means))

    def _shares(self, plan: Plan, periods: Periods) -> Iterator[Filling]:
        for each in self.fill(plan, periods):
            pick = each.picks[0]
            if pick.line.table is None:
                continue
            totals = list(dict.fromkeys(totals_of(pick.line, self.index.tables[pick.line.table])))
            for total in totals:
                if wholes := self.values(total, periods, pick.candidates):
                    values = tuple(
                        Call("divide", pair) for pair in zip(each.values, wholes, strict=True)
                    )
                    yield replace(each, values=values).weighted(_odds_of_total(total, totals))

    def _trended(self, plan: Trended, periods: Periods) -> Iterator[Filling]:
        for each in self.fill(plan.plan, periods):
            for odds, asked in plan.trends:
                if each.values and (trend := measurable(asked, each.values, each.unit)):
                    value = trend_of(trend, each.values, periods, downward=plan.downward)
                    unit = "fraction" if trend in ("growth", "cagr") else each.unit
                    if value:
                        yield replace(each.weighted(odds, trend), values=(value,), unit=unit)


def _odds_of_total(total: Line, totals: list[Line]) -> float:
    """Of several, the largest that is called a total."""
    called = [
        line for line in totals if line.is_total or re.search("total|consolid", line.column, re.I)
    ]
    best = max(called, key=lambda line: abs(line.first.value)) if called else totals[0]
    return 1 if total is best else 0.4


def _length(period: Period, measure: str) -> float:
    if measure == "per_year":
        return 12 / period.months
    return 365 if period.months == 12 else period.days


def _share_their_scope(first: Pick, second: Pick) -> bool:
    """A word that both slots ask for must not be in one line's name and far from the other's."""
    near = [
        {n.text: n.closeness[p.candidates.rows[p.at]] for n in p.candidates.needs if not n.entry}
        for p in (first, second)
    ]
    pairs = (sorted((near[0][word], near[1][word])) for word in near[0].keys() & near[1].keys())
    return not any(far < NEAR and close > OWN for far, close in pairs)


def _coherence(plan: Combined, left: Filling, right: Filling) -> float:
    """The odds that two operands were meant to go together."""
    if not left.picks or not right.picks:
        return 1
    if plan.operator in ("add", "greater") or len(left.picks) == len(right.picks) == 1:
        marks = [
            {(p.line.first.value, p.periods, bool(p.line.parts)) for p in side.picks}
            for side in (left, right)
        ]
        if marks[0] & marks[1] and (plan.operator != "greater" or marks[0] == marks[1]):
            return 0
    if not _share_their_scope(left.picks[-1], right.picks[0]):
        return 0.1
    first, second = left.picks[-1].line, right.picks[0].line
    is_near = (first.table, first.first.location.sentence) == (
        second.table,
        second.first.location.sentence,
    )
    units = first.first.unit, second.first.unit
    if (
        plan.operator == "divide"
        and len(left.picks) == 1
        and units.count("fraction") == 1
        and not isinstance(plan.right, Applied)
    ):
        return 0
    if plan.bond == "none":
        return 1 if is_near else 0.97
    is_parallel = first.leaf == second.leaf or (first.first.concept or 0) == second.first.concept
    if units[0] != units[1]:
        return 0.3
    return 1 if is_near else 0.9 if is_parallel else 0.75
