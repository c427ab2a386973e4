"""Filling a plan's slots with lines."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from tieout.answering.formulas.catalog import Catalog
from tieout.answering.formulas.coherence import coherence, odds_of_total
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
    Trend,
    Trended,
)
from tieout.answering.formulas.slot_features import Candidates
from tieout.answering.formulas.slot_picks import Filling, Pick
from tieout.answering.formulas.trends import is_inverted, measurable, trend_of
from tieout.answering.formulas.values import (
    is_coarse,
    is_derived,
    is_rounding_of,
    is_same_series,
    value_of,
)
from tieout.financials import LineItem
from tieout.program.language import Call, Constant, Expression, Figure
from tieout.text.measures import Unit
from tieout.text.period import DAY, Period

Values = tuple[Expression, ...]

_BEAM = 6
_SETTLED = 0.15
"""Later readings are not tried once the earlier ones leave less belief than this."""
_HOPELESS = 0.003
_MOST_SLOTS = 48
_LEAST_COVER = 0.5
_TREND_UNITS: dict[Trend, Unit] = {"growth": "fraction", "cagr": "fraction", "multiple": "ratio"}


@dataclass
class Filler:
    """Serves one question. `rank` gives the lines for a slot, best first."""

    catalog: Catalog
    rank: Callable[[Slot], Sequence[Pick]]
    ranked: dict[Slot, Sequence[Pick]] = field(default_factory=dict)
    filled: dict[tuple[Slot, Periods], list[Filling]] = field(default_factory=dict)

    def fill(self, plan: Plan, periods: Periods = ()) -> list[Filling]:
        """The likeliest fillings, best first."""
        found = (each for each in self._fillings(plan, periods) if each.strength >= _HOPELESS)
        return sorted(found, key=lambda filling: -filling.score)[: 4 * _BEAM]

    def values(self, line: LineItem, periods: Periods, candidates: Candidates) -> Values:
        """The line's value in every period, or nothing."""
        values, inverted = [], is_inverted(line, candidates, self.catalog)
        for period in periods:
            if not (value := value_of(line, period, self.catalog.financials, inverted=inverted)):
                return ()
            values.append(value)
        return tuple(values)

    def _fillings(self, plan: Plan, periods: Periods) -> Iterator[Filling]:
        match plan:
            case Slot():
                if (plan, periods) not in self.filled:
                    self.filled[plan, periods] = list(self._slot(plan, periods))
                yield from self.filled[plan, periods]
            case Number(value):
                yield Filling(tuple(Constant(value) for _ in periods))
            case Length():
                spans = [period for period in periods if period and period.months]
                if len(spans) == len(periods):
                    yield Filling(tuple(Constant(plan.of(span)) for span in spans))
            case Dated(inner, own):
                yield from self.fill(inner, own)
            case Noted():
                yield from (_noted(each, plan) for each in self.fill(plan.plan, periods))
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
        for pick in self._carried_on(self.ranked[slot], periods):
            if count == _BEAM or pick.score < max(best / 20, _HOPELESS):
                return
            if self.values(pick.line, periods, pick.candidates):
                count, best = count + 1, best or pick.score
                exact = replace(self._most_exact(pick, periods), periods=periods)
                filling = Filling(self.values(exact.line, periods, exact.candidates), (exact,))
                is_worked_out = not exact.line.parts and any(map(is_derived, filling.values))
                yield filling.weighted(0.95, "derived") if is_worked_out else filling

    def _carried_on(self, picks: Sequence[Pick], periods: Periods) -> Sequence[Pick]:
        """Where the best line lacks a period, a line that agrees with it elsewhere stands in."""
        if not picks or picks[0].score < _SETTLED:
            return picks
        best, *others = picks
        if self.values(best.line, periods, best.candidates):
            return picks
        for pick in others[: 3 * _BEAM]:
            if self.values(pick.line, periods, pick.candidates) and is_same_series(
                best.line, pick.line, self.catalog.financials
            ):
                return [replace(pick, score=best.score), *(p for p in others if p is not pick)]
        return picks

    def _most_exact(self, pick: Pick, periods: Periods) -> Pick:
        """A sentence's "$1.1 billion" gives way to the table's 1,080, and so does its period."""
        said = value_of(pick.line, periods[0], self.catalog.financials)
        is_rounded = pick.line.first.unit == "money" and pick.feature("digits") < 4
        if not said or (pick.line.table is not None and not is_rounded):
            return pick
        for other in self.ranked[pick.slot]:
            line = other.line
            is_finer = pick.line.table is None or line.first.scale < pick.line.first.scale
            if (
                line.table is None
                or line.parts
                or not is_finer
                or other.feature("cover_near") < _LEAST_COVER
                or (
                    pick.feature("digits") < 2
                    and other.feature("missing") > pick.feature("missing")
                )
            ):
                continue
            printed = [value_of(line, periods[0], self.catalog.financials)]
            printed += [Figure(fact) for fact in line.facts if other.score > _SETTLED]
            if any(each and is_rounding_of(said, each) for each in printed) and self.values(
                line, periods, other.candidates
            ):
                return replace(other, score=max(pick.score, other.score))
        return pick

    def _either(self, plan: Either, periods: Periods) -> Iterator[Filling]:
        left, rounded = 1.0, None
        for odds, option in plan.options:
            found = self.fill(option, periods)
            for filling in found:
                # A computed value that rounds to a printed one is the same answer, and more exact.
                if (
                    rounded
                    and filling.values
                    and filling.score > 2 * _SETTLED
                    and all(map(is_rounding_of, rounded.values, filling.values))
                ):
                    yield filling.weighted(min(1.05 * rounded.score, 1) / filling.score)
                    rounded = None
                else:
                    yield filling.weighted(odds * left, *["fallback"] * (left < 0.7))
            if found and left == 1 and found[0].values and all(map(is_coarse, found[0].values)):
                rounded = found[0].weighted(odds)
            left *= 1 - odds * max((filling.strength for filling in found), default=0)
            if left < _SETTLED and not rounded:
                return

    def _combined(self, plan: Combined, periods: Periods) -> Iterator[Filling]:
        lefts = self.fill(plan.left, periods)[:_BEAM]
        rights = self.fill(plan.right, periods)[:_BEAM] if lefts else []
        is_optional = isinstance(plan.right, Applied) and plan.right.function == "optional"
        for left, right in product(lefts, rights):
            if not right.values or (is_optional and left.values == right.values):
                yield left.weighted(right.odds)
            elif not left.values:
                yield from [right.weighted(left.odds)] * (plan.operator == "add")
            elif odds := coherence(plan, left, right, self.catalog):
                yield _joined(plan, left, right).weighted(odds, *["apart"] * (odds < 0.8))

    def _applied(self, plan: Applied, periods: Periods) -> Iterator[Filling]:
        if plan.function in ("average", "prior"):
            known = [period for period in periods if period]
            yield from self._looking_back(plan, known) if len(known) == len(periods) else ()
            return
        found = self.fill(plan.plan, periods)
        if plan.function == "optional":
            yield from found
            yield Filling((), odds=1 - max((each.strength for each in found), default=0))
        elif plan.function == "tabled":
            yield from (
                f for f in found if not any(map(f.picks[0].feature, ("is_prose", "other_item")))
            )
        else:
            yield from (share for each in found for share in self._shares(each, periods))

    def _looking_back(self, plan: Applied, periods: list[Period]) -> Iterator[Filling]:
        calendar = self.catalog.report.calendar
        if plan.function == "prior":
            yield from self.fill(plan.plan, tuple(calendar.shifted(each, -12) for each in periods))
            return
        openings = [Period(None, each.start - DAY) for each in periods if each.start]
        if len(openings) == len(periods):
            for each in self.fill(plan.plan, (*periods, *openings)):
                pairs = zip(each.values, each.values[len(periods) :], strict=False)
                means = (Call("divide", (Call("add", pair), Constant(2))) for pair in pairs)
                yield replace(each, values=tuple(means))

    def _shares(self, part: Filling, periods: Periods) -> Iterator[Filling]:
        pick = part.picks[0]
        table = [] if pick.line.table is None else self.catalog.tables[pick.line.table]
        unprinted = [line for line in table if pick.line in line.parts]
        printed = map(self.catalog.line_of, self.catalog.totals_of(pick.line.first))
        totals = [line for line in dict.fromkeys([*unprinted, *printed]) if line is not pick.line]
        for total in totals:
            if wholes := self.values(total, periods, pick.candidates):
                values = tuple(
                    Call("divide", pair) for pair in zip(part.values, wholes, strict=True)
                )
                yield replace(part, values=values).weighted(
                    odds_of_total(total, totals, pick, self.catalog)
                )

    def _trended(self, plan: Trended, periods: Periods) -> Iterator[Filling]:
        for each, (odds, asked) in product(self.fill(plan.plan, periods), plan.trends):
            trend = measurable(asked, each.values, each.unit) if each.values else None
            if trend and (value := trend_of(trend, each.values, periods, plan)):
                unit = _TREND_UNITS.get(trend, each.unit)
                yield replace(each.weighted(odds, trend), values=(value,), unit=unit)


def _noted(filling: Filling, plan: Noted) -> Filling:
    definitions = (
        (plan.definition, *filling.definitions) if plan.definition else filling.definitions
    )
    return replace(
        filling.weighted(1, plan.note), unit=plan.unit or filling.unit, definitions=definitions
    )


def _joined(plan: Combined, left: Filling, right: Filling) -> Filling:
    keeps_unit = plan.operator in ("add", "subtract") or plan.right == Length("per_year")
    return Filling(
        tuple(Call(plan.operator, pair) for pair in zip(left.values, right.values, strict=True)),
        left.picks + right.picks,
        left.odds * right.odds,
        left.notes | right.notes,
        left.unit if keeps_unit else None,
        left.definitions + right.definitions,
    )
