"""A plan says what to compute, with slots where the report's figures will go."""

from dataclasses import dataclass
from typing import Literal

from tieout.text.glossary import Statement
from tieout.text.measures import Unit
from tieout.text.period import Period

Trend = Literal[
    "level",
    "change",
    "growth",
    "multiple",
    "share_of_change",
    "cagr",
    "average",
    "sum",
    "rise",
    "max",
    "min",
]
Bond = Literal["none", "alike", "part"]
Periods = tuple[Period | None, ...]
"""Latest first. None stands for whichever period a line has last."""


@dataclass(frozen=True, slots=True)
class Slot:
    """Words that name one line of the report."""

    words: str
    hints: str = ""
    """Words from elsewhere in the question, which the line may carry."""
    avoid: str = ""
    unit: Unit | None = None
    statement: Statement | None = None
    is_whole: bool = False
    """Whether it stands for all that was asked about, and not for one operand."""
    is_change: bool = False
    """Whether a printed change is wanted."""
    is_at_date: bool = False
    """Whether the question names a date for it, and not a span."""


@dataclass(frozen=True, slots=True)
class Number:
    value: float


@dataclass(frozen=True, slots=True)
class Length:
    """The period's days, or how many such periods make a year."""

    measure: Literal["days", "per_year"]

    def of(self, period: Period) -> float:
        if self.measure == "per_year":
            return 12 / period.months
        return 365 if period.months == 12 else period.days


@dataclass(frozen=True, slots=True)
class Combined:
    operator: str
    left: "Plan"
    right: "Plan"
    bond: Bond = "none"
    """Whether the two sides are of one kind, or one is a part of the other."""


@dataclass(frozen=True, slots=True)
class Applied:
    """A function of the glossary's formulas, a line's share of its total, or its tables' lines."""

    function: Literal["average", "prior", "optional", "share", "tabled"]
    plan: "Plan"


@dataclass(frozen=True, slots=True)
class Trended:
    """One value from a plan's values in several periods. Each trend comes with its odds."""

    plan: "Plan"
    trends: tuple[tuple[float, Trend], ...]
    downward: bool = False
    """Asked as a fall: "how much lower"."""
    factor: float = 1
    """A rise counts only past this multiple of the earlier value."""


@dataclass(frozen=True, slots=True)
class Dated:
    plan: "Plan"
    periods: Periods


@dataclass(frozen=True, slots=True)
class Noted:
    """A plan with what the answer and the chooser should know about it."""

    plan: "Plan"
    note: str
    unit: Unit | None = None
    definition: str | None = None


@dataclass(frozen=True, slots=True)
class Either:
    """Readings with their odds, best first. Each gets the belief that earlier ones leave."""

    options: tuple[tuple[float, "Plan"], ...]


Plan = Slot | Number | Length | Combined | Applied | Trended | Dated | Noted | Either


def either(*options: tuple[float, Plan | None]) -> Plan:
    kept = tuple((odds, plan) for odds, plan in options if plan is not None and odds)
    return kept[0][1] if len(kept) == 1 and kept[0][0] == 1 else Either(kept)
