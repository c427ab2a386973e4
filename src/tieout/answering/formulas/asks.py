"""What one question asks: of what, when, and how it is to be compared."""

from dataclasses import dataclass, field
from typing import Literal

from tieout.answering.formulas.question_time import When
from tieout.text.glossary import Statement
from tieout.text.measures import Unit

Motion = Literal[
    "",
    "compared",
    "moved",
    "grew",
    "growth",
    "share_of_change",
    "cagr",
    "average",
    "sum",
    "max",
    "min",
]
""""Compared" is a bare "YoY", "moved" a word such as "change", and "grew" the verb."""
Measure = Literal["", "percent", "amount", "points", "multiple"]

MOVEMENTS = ("compared", "moved", "grew", "growth", "share_of_change")


@dataclass(frozen=True, slots=True)
class Ask:
    subject: str
    """The words that name the quantity, with any arithmetic between them."""
    literal: str = ""
    """The same with its cues left in, since they may belong to a label."""
    when: When = field(default_factory=When)
    motion: Motion = ""
    measure: Measure = ""
    is_test: bool = False
    """A yes or no is wanted."""
    is_beyond_a_figure: bool = False
    """No one number or comparison would answer, as where a name, a reason or a list is wanted."""
    rival: str = ""
    """Another quantity that the subject is compared with."""
    factor: float = 1
    """As in "more than twice": what the rival or the earlier period is multiplied by."""
    downward: bool = False
    asides: tuple[str, ...] = ()
    """Other sentences of the question, which may define its terms."""
    scope: str = ""
    """Words that narrow every operand."""
    hints: str = ""
    avoid: str = ""
    statement: Statement | None = None
    unit: Unit | None = None
    closing_balances: bool = False
    day_count: int | None = None
    quarterly: bool = False
    before: "Ask | None" = None
    """The turn before it, which "the two" also refers to."""
