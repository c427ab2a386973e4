"""What is asked: an expression over phrases, its periods, its filters and the shape of the answer.

`Query(Phrase("revenue"), "growth", When((year,)), segment="Marine")` needs no reader.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from tieout.text.glossary import Statement
from tieout.text.measures import Unit
from tieout.text.period import Period

Shape = Literal["number", "yes_or_no", "series", "breakdown", "ranking", "range", "several", "why"]
Trend = Literal[
    "level", "change", "growth", "multiple", "cagr", "share_of_change", "sum", "average"
]
"""What is made of the subject's values in its periods. A percentage changes by points."""
Operator = Literal["add", "subtract", "multiply", "divide", "share", "excluding", "including"]
End = Literal["low", "high", "middle"]
Basis = Literal["reported", "adjusted", "guidance"]

SINGLE_SHAPES: tuple[Shape, ...] = ("number", "yes_or_no", "range")
"""Those that one calculation answers. A range is found by either of its ends."""
MOVEMENTS: tuple[Trend, ...] = ("change", "growth", "multiple", "cagr", "share_of_change")


@dataclass(frozen=True, slots=True)
class Phrase:
    """Words that name one line or metric. As the whole of a share, none mean the part's total."""

    words: str = ""


@dataclass(frozen=True, slots=True)
class Amount:
    """A number that the question supplies, in full units."""

    value: float
    unit: Unit | None = None


@dataclass(frozen=True, slots=True)
class Arithmetic:
    operator: Operator
    left: "Term"
    right: "Term"
    words: str = ""
    """All of it as it was said, where a report may print a line of that name."""


@dataclass(frozen=True, slots=True)
class During:
    """An operand with a period of its own, as in "Q4 sales as a share of the year's"."""

    term: "Term"
    period: Period


Term = Phrase | Amount | Arithmetic | During


@dataclass(frozen=True, slots=True)
class When:
    """What is said about time. With nothing said, the report's own period is meant."""

    periods: tuple[Period, ...] = ()
    """Latest first."""
    base: Period | None = None
    """The period to compare with, where it is named as such: "since December"."""
    step: int | None = None
    """The months back to the comparison: 12 for YoY, 3 for QoQ."""
    years: int | None = None
    """As in "three-year CAGR"."""
    is_range: bool = False
    """Whether the periods between the first and the last are meant too."""
    is_counted: bool = False
    """As in "the last three years"."""
    has_length: bool = True
    """False where only the end is said, as in "a year earlier" or "at June 30"."""
    by_quarter: bool = False

    @property
    def compares(self) -> bool:
        return bool(self.base or self.step or len(self.periods) > 1)

    @property
    def is_run(self) -> bool:
        return bool(len(self.periods) > 1 or self.years or self.by_quarter)


@dataclass(frozen=True, slots=True)
class Query:
    subject: Term
    trend: Trend = "level"
    when: When = field(default_factory=When)
    shape: Shape = "number"
    segment: str = ""
    """Words that narrow every operand: a segment, a region or a product."""
    basis: Basis | None = None
    currency: str | None = None
    """The ISO code of the currency that the answer must be in."""
    statement: Statement | None = None
    unit: Unit | None = None
    """What the subject is asked in: "how many" wants a count."""
    annualised: bool = False
    end: End | None = None
    """The point of a range that is wanted."""
    rival: Term | None = None
    """What a yes or no sets the subject against. With none, that is its own earlier value."""
    factor: float = 1.0
    """As in "more than twice": what the rival or the earlier value is multiplied by."""
    downward: bool = False
    """Asked from below: "how much less", "did it fall", "the smallest"."""
    others: tuple[Term, ...] = ()
    """The further metrics of several, or the named entrants of a ranking."""
    by: str = ""
    """What a breakdown or a ranking runs over: segment, region, product, period, or other words."""
    definitions: tuple[tuple[str, Term], ...] = ()
    """The question's own formulas, each for a key of the glossary."""
    closing_balances: bool = False
    day_count: int | None = None
    hints: str = ""
    """Words from around the question, which the right line may carry."""
    avoid: str = ""
    """Words that were ruled out: "GAAP, not adjusted"."""


def terms_in(term: Term | None) -> Iterator[Term]:
    """The term itself and all that it is made of, from left to right."""
    yield from [term] if term else []
    match term:
        case Arithmetic(_, left, right):
            yield from (*terms_in(left), *terms_in(right))
        case During(inner):
            yield from terms_in(inner)


def phrases_in(term: Term | None) -> Iterator[Phrase]:
    return (each for each in terms_in(term) if isinstance(each, Phrase))


def said_in(*terms: Term | None) -> str:
    """The words of all their phrases, which commas keep apart."""
    return ", ".join(phrase.words for term in terms for phrase in phrases_in(term) if phrase.words)


def with_phrases(term: Term, edit: Callable[[Phrase], Term]) -> Term:
    """The term with each phrase replaced by what `edit` makes of it."""
    match term:
        case Phrase():
            return edit(term)
        case Arithmetic(operator, left, right):
            edited = Arithmetic(operator, with_phrases(left, edit), with_phrases(right, edit))
            return term if (edited.left, edited.right) == (left, right) else edited
        case During(inner):
            return replace(term, term=with_phrases(inner, edit))
    return term


@dataclass(frozen=True, slots=True)
class Reading:
    """One thing that a question may mean."""

    query: Query
    odds: float = 1.0
    notes: frozenset[str] = frozenset()
    """The guesses that it rests on, which the chooser weighs."""
    is_rival: bool = False
    """Whether it competes with the readings before it. Otherwise it stands in when they fail."""
    follows: bool = False
    """Whether it takes anything from the question before."""

    def noted(self, note: str, odds: float = 1.0) -> "Reading":
        return replace(self, odds=self.odds * odds, notes=self.notes | {note})
