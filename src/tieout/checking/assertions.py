"""What a sentence asserts about one of its numbers."""

import re
from dataclasses import dataclass

from tieout.checking import idioms
from tieout.checking.rounding import Allowance
from tieout.text.measures import Unit
from tieout.text.numbers import Number

_PER_SHARE = re.compile(r"\beps\b|\bper (?:\w+ ){0,2}share\b", re.I)
_PERCENT = re.compile(r"(?:%|per ?cent|pct)$", re.I)


@dataclass(frozen=True, slots=True)
class Assertion:
    number: Number
    allowed: Allowance
    subject: str = ""
    place: str = ""
    """Words after the number that narrow the subject: "in Europe"."""
    whole: str = ""
    """What the figure is a share of."""
    move: str = ""
    """The word that makes the figure a change; empty for a level."""
    is_earlier: bool = False
    """Whether it is what the figure before it is compared with."""
    group: int = 0
    """The same for the figures of a sentence that have one subject."""
    is_listed: bool = False
    is_paired: bool = False
    """Whether "respectively" shares subjects or periods out between it and others."""
    is_loose: bool = False
    """Whether the words leave room for another subject."""
    is_cut: bool = False
    """Whether the subject may be only a part of what was meant."""
    is_per_share: bool = False

    @property
    def unit(self) -> Unit | None:
        is_cents = self.number.unit == "money" and not self.number.scale
        is_per_share = self.is_per_share or (is_cents and _PER_SHARE.search(self.subject))
        return "per_share" if is_per_share else self.number.unit

    @property
    def is_amount(self) -> bool:
        """Speakers often leave out the currency: "sales were 330 million"."""
        return self.unit == "money" or (self.unit is None and (self.number.scale or 1) > 1)

    @property
    def is_percent(self) -> bool:
        return self.unit == "fraction" and not self.is_points

    @property
    def is_points(self) -> bool:
        return self.unit == "fraction" and not _PERCENT.match(self.number.scale_word or "")

    @property
    def sign(self) -> int:
        """0 where the words do not settle it, as with a cost that "improved"."""
        if self.number.number < 0 or idioms.DOWN.fullmatch(self.move):
            return -1
        if idioms.UP.fullmatch(self.move) or not self.move:
            return 1
        return 0 if idioms.COST.search(self.subject) or "improv" not in self.move else 1

    @property
    def stated(self) -> float:
        is_saving = not self.sign and "improv" in self.move
        return abs(self.number.value) * (-1 if self.sign < 0 or is_saving else 1)
