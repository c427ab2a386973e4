"""Lines chosen for slots, and the values that they give a plan."""

import math
from dataclasses import dataclass, replace

from tieout.answering.formulas.plans import Periods, Slot
from tieout.answering.formulas.slot_features import Candidates
from tieout.financials import LineItem
from tieout.program.language import Expression
from tieout.text.measures import Unit


@dataclass(frozen=True, slots=True)
class Pick:
    """One of a slot's candidates, with the odds that it is the line meant."""

    slot: Slot
    candidates: Candidates
    at: int
    score: float
    periods: Periods = ()

    @property
    def line(self) -> LineItem:
        return self.candidates.lines[self.at]

    def feature(self, name: str) -> float:
        return float(self.candidates.features[name][self.at])

    def closeness(self) -> dict[str, float]:
        """How near the line comes to each of the slot's words."""
        row = self.candidates.rows[self.at]
        return {need.text: float(need.closeness[row]) for need in self.candidates.needs}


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
        return self.strength * math.pow(math.prod(scores[1:]), 0.4)

    def weighted(self, odds: float, *notes: str) -> "Filling":
        return replace(self, odds=self.odds * odds, notes=self.notes.union(notes))
