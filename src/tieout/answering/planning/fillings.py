"""Values for a query's terms, each with the lines that give it and the odds that it is meant."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from tieout.answering.matching.candidates import Pick
from tieout.answering.matching.line_index import LineIndex
from tieout.answering.matching.line_rules import Slot
from tieout.answering.planning.roundings import is_coarse, is_rounding_of
from tieout.answering.planning.timings import Periods
from tieout.answering.planning.trend_programs import value_of
from tieout.financials.precision import significant_digits
from tieout.program.language import Call, Expression, Figure
from tieout.text.measures import Unit

Values = tuple[Expression, ...]

BEAM = 5
SETTLED = 0.15
"""Later readings are not tried once the earlier ones leave less belief than this."""
_HOPELESS = 0.003
_MOST_SLOTS = 60


@dataclass(frozen=True, slots=True)
class Filling:
    values: Values
    """One for each period. None for an optional operand that the report lacks."""
    picks: tuple[Pick, ...] = ()
    odds: float = 1.0
    notes: frozenset[str] = frozenset()
    unit: Unit | None = None
    definitions: tuple[str, ...] = ()
    periods: Periods = ()

    @property
    def strength(self) -> float:
        return self.odds * min((pick.score for pick in self.picks), default=1.0)

    @property
    def score(self) -> float:
        """Slots fail together more often than apart, so the weakest counts most."""
        scores = sorted(pick.score for pick in self.picks)
        return self.strength * math.pow(math.prod(scores[1:]), 0.4)

    def weighted(self, odds: float, *notes: str) -> "Filling":
        return replace(self, odds=self.odds * odds, notes=self.notes.union(notes))


Way = tuple[float, Callable[[], Iterable[Filling]]]
"""The odds of one way to a value, and its fillings, which are worked out only if needed."""


def best_of(fillings: Iterable[Filling]) -> list[Filling]:
    """The likeliest filling for each set of values, best first."""
    distinct: dict[Values, Filling] = {}
    for filling in sorted(fillings, key=lambda each: -each.score):
        if filling.strength >= _HOPELESS:
            distinct.setdefault(filling.values, filling)
    return list(distinct.values())[: 3 * BEAM]


def either(ways: Iterable[Way]) -> list[Filling]:
    """Each way gets the belief that the ways before it leave."""
    kept: list[Filling] = []
    left = 1.0
    for odds, fill in ways:
        found = best_of(fill())
        kept += (each.weighted(odds * left, *["fallback"] * (left < 0.7)) for each in found)
        left *= 1 - odds * max((filling.strength for filling in found), default=0)
        # A later way may give a rounded figure more exactly.
        if left < SETTLED and not any(map(is_coarse, kept[0].values)):
            break
    return best_of(kept)


def noted(fillings: Iterable[Filling], note: str, unit: Unit | None = None) -> list[Filling]:
    return [replace(each.weighted(1, note), unit=unit or each.unit) for each in fillings]


@dataclass
class Filler:
    """Fills the slots of one question, and remembers what it tried. `rank` is best first."""

    index: LineIndex
    rank: Callable[[Slot], Sequence[Pick]]
    ranked: dict[Slot, Sequence[Pick]] = field(default_factory=dict)
    filled: dict[tuple[Slot, Periods], list[Filling]] = field(default_factory=dict)

    def fill(self, slot: Slot, periods: Periods) -> list[Filling]:
        if slot not in self.ranked:
            self.ranked[slot] = self.rank(slot) if len(self.ranked) < _MOST_SLOTS else ()
        if (slot, periods) not in self.filled:
            self.filled[slot, periods] = list(self._fillings(slot, periods))
        return self.filled[slot, periods]

    def values(self, pick: Pick, periods: Periods) -> Values:
        """The line's value in every period, or nothing."""
        found = []
        for period in periods:
            if not (value := self.index.amount(pick.line, period, pick.candidates.is_spending)):
                return ()
            found.append(value)
        return tuple(found)

    def _fillings(self, slot: Slot, periods: Periods) -> Iterator[Filling]:
        seen: set[tuple[float, ...]] = set()
        best = 0.0
        for pick in self.ranked[slot]:
            if len(seen) == BEAM or pick.score < max(best / 20, _HOPELESS):
                return
            if self.values(pick, periods):
                best = best or pick.score
                exact = replace(self._most_exact(pick, periods), periods=periods)
                values = self.values(exact, periods)
                if (numbers := tuple(map(value_of, values))) not in seen:
                    seen.add(numbers)
                    is_derived = not exact.line.parts and any(map(_is_derived, values))
                    filling = Filling(values, (exact,))
                    yield filling.weighted(0.95, "derived") if is_derived else filling

    def _most_exact(self, pick: Pick, periods: Periods) -> Pick:
        """A sentence's "$1.1 billion" gives way to the table's 1,080, and so does its period."""
        said, fact = self.values(pick, periods)[0], pick.line.facts[0]
        in_table = pick.line.table is not None
        if in_table and not (fact.unit == "money" and significant_digits(fact) < 4):
            return pick
        for other in self.ranked[pick.slot]:
            line = other.line
            is_finer = line.table is not None and (not in_table or line.facts[0].scale < fact.scale)
            is_alike = other.feature("cover_near") >= 0.5 and (
                significant_digits(fact) > 1 or other.feature("missing") <= pick.feature("missing")
            )
            if is_finer and is_alike and not line.parts and (own := self.values(other, periods)):
                printed = [own[0], *(Figure(each) for each in line.facts if other.score > SETTLED)]
                if any(is_rounding_of(said, each) for each in printed):
                    return replace(other, score=max(pick.score, other.score))
        return pick


def _is_derived(value: Expression) -> bool:
    return isinstance(value, Call) and value.operator in ("add", "subtract")
