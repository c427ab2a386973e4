"""Sparing a row that differs from the report in a way that no slip explains."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from tieout.answering.answer import Answer
from tieout.checking.results import Verdict
from tieout.drafts.cell_queries import StatedCell

_CLOSE = 0.005


@dataclass(frozen=True, slots=True)
class Judged:
    cell: StatedCell
    verdict: Verdict
    stated: float
    """In full units."""
    answer: Answer
    is_spared: bool = False
    """Whether it differs from the line that was found, but has no verdict."""

    @property
    def is_level(self) -> bool:
        return not self.cell.query or self.cell.query.trend == "level"

    @property
    def is_compared(self) -> bool:
        return self.verdict != "not_found" or self.is_spared

    def doubted(self, reason: str) -> "Judged":
        nearest = self.answer.nearest or self.answer.operands
        answer = Answer(self.answer.question, None, 0, reason=reason, nearest=nearest)
        return Judged(self.cell, "not_found", self.stated, answer, self.verdict == "disagrees")


def as_a_row(row: Sequence[Judged]) -> list[Judged]:
    levels = [each for each in row if each.is_level and each.is_compared]
    is_confirmed = any(each.verdict == "agrees" for each in levels)
    is_other_line = len(levels) > 1 and not is_confirmed and not _is_a_slip(levels)
    has_levels = any(each.is_level and each.cell.query for each in row)
    settled = []
    for each in row:
        if each.verdict == "disagrees":
            line = f'"{each.answer.operands[0].label}"'
            if is_other_line:
                each = each.doubted(f"The whole row differs from {line}, and may be another line.")
            elif not each.is_level and has_levels and not is_confirmed:
                each = each.doubted(f"The row's own figures were not tied to {line}.")
            elif not each.is_level and _is_unmarked_percent(each, levels):
                each = each.doubted("It may be a percentage, but has no % sign.")
        settled.append(each)
    return settled


def _is_a_slip(levels: Sequence[Judged]) -> bool:
    """The report's own figures, in the wrong columns, scale or sign."""
    theirs = [abs(x.answer.value) for x in levels if isinstance(x.answer.value, float | int)]
    return all(
        any(
            math.isclose(abs(each.stated) * 1e3**power, value, rel_tol=_CLOSE)
            for value in theirs
            for power in range(-3, 4)
        )
        for each in levels
    )


def _is_unmarked_percent(change: Judged, levels: Sequence[Judged]) -> bool:
    number = change.cell.number
    sizes = [abs(each.stated) for each in levels if each.stated]
    growths = (100 * abs(new / old - 1) for new in sizes for old in sizes if new != old)
    is_one = any(abs(growth - abs(number.number)) <= 10**-number.decimals for growth in growths)
    return number.unit != "fraction" and is_one
