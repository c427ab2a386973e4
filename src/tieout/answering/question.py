"""A question, and what a proposer makes of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from tieout.financials.line_items import LineItem
from tieout.program.execute import execute
from tieout.program.language import Program, Result
from tieout.questions.query import Query
from tieout.report.records import Fact
from tieout.text.measures import Unit
from tieout.text.period import Period


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    history: tuple[str, ...] = ()
    """The conversation's earlier questions, oldest first."""


@dataclass(frozen=True, slots=True)
class Proposal:
    """A program that may answer a question."""

    program: Program
    score: float
    """The proposer's own probability that the program is right."""
    unit: Unit | None = None
    """Set where the operands do not settle it, as with a ratio against a fraction."""
    definition: str | None = None
    """The definition that was used, such as "free cash flow = operating cash flow - capex"."""
    signals: Mapping[str, float] = field(default_factory=dict)
    """Named evidence for and against the program, for the chooser."""
    query: Query | None = None
    """The reading that it answers."""
    periods: tuple[Period | None, ...] = ()
    lines: tuple[LineItem, ...] = ()

    @property
    def result(self) -> Result:
        return execute(self.program)


@dataclass(frozen=True, slots=True)
class Doubt:
    """Why a report may not hold the answer, and what it holds instead."""

    reason: str
    nearest: tuple[Fact, ...] = ()
