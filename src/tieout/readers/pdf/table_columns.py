"""A table's columns, found from where the figures of its rows stand."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from tieout.readers.pdf.phrases import Line, Phrase

_MONEY = re.compile(r"(?=.*[,$€£])\D*[\d,.]+\D*")

NEAR = 1.5
"""Stacks of figures this close, that never share a row, are one column set unevenly."""


@dataclass(frozen=True, slots=True)
class Column:
    left: float
    right: float
    figures: bool = True

    def overlap(self, other: "Phrase | Column") -> float:
        """Negative for the distance between the two."""
        return min(self.right, other.right) - max(self.left, other.left)


def is_row(line: Line) -> bool:
    """Whether the line holds an amount beside something else."""
    return any(phrase.is_amount for phrase in line.phrases[1:]) or (
        len(line.phrases) > 1 and _is_money(line.phrases[0])
    )


def _is_money(phrase: Phrase) -> bool:
    return phrase.is_amount and _MONEY.fullmatch(phrase.text) is not None


def find_columns(rows: list[Line]) -> list[Column]:
    """The columns to the right of the labels."""
    edge = min(row.phrases[1].left for row in rows)
    firsts = [row.phrases[0] for row in rows]
    labels_end = max((p.right for p in firsts if not p.figure and p.left < edge), default=0.0)
    cells = [row.phrases[_is_label(row.phrases[0], edge, labels_end) :] for row in rows]
    figures = _stacks(Column(p.left, p.right) for row in cells for p in row if p.figure)
    figures = _join_uneven(figures, cells, NEAR * rows[0].height)
    words = _stacks(
        Column(phrase.left, phrase.right, figures=False)
        for row in cells
        for phrase in row
        if not phrase.figure and all(column.overlap(phrase) <= 0 for column in figures)
    )
    return sorted(figures + words, key=lambda column: column.left)


def _is_label(first: Phrase, edge: float, labels_end: float) -> bool:
    """A year is a label too, and so is an amount that ends a wrapped one."""
    if first.figure:
        return first.right < edge and (first.left < labels_end or not _is_money(first))
    return first.left < edge - first.height


def _stacks(extents: Iterable[Column]) -> list[Column]:
    stacks: list[Column] = []
    for extent in sorted(extents, key=lambda extent: extent.left):
        if not stacks or extent.left >= stacks[-1].right - 1:
            stacks.append(extent)
        elif extent.right > stacks[-1].right:
            stacks[-1] = Column(stacks[-1].left, extent.right, extent.figures)
    return stacks


def _join_uneven(stacks: list[Column], cells: list[list[Phrase]], reach: float) -> list[Column]:
    columns = stacks[:1]
    for stack in stacks[1:]:
        last = columns[-1]
        if stack.left - last.right < reach and not any(
            any(last.overlap(p) > 1 for p in row) and any(stack.overlap(p) > 1 for p in row)
            for row in cells
        ):
            columns[-1] = Column(last.left, stack.right)
        else:
            columns.append(stack)
    return columns


def nearest_column(phrase: Phrase, columns: list[Column]) -> int:
    overlaps = [column.overlap(phrase) for column in columns]
    return overlaps.index(max(overlaps))


def line_up(first: list[Column], second: list[Column]) -> bool:
    """Whether the figures of two runs of rows stand in the same columns."""
    ours, theirs = ([c for c in columns if c.figures] for columns in (first, second))
    return len(_stacks(ours + theirs)) == max(len(ours), len(theirs))
