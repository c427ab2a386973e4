"""Rows of a table's body, with labels that wrap made whole."""

import re
from dataclasses import dataclass
from itertools import pairwise

from tieout.readers.pdf.phrases import YEAR, Line, Phrase, join_words, joined
from tieout.readers.pdf.table_columns import Column

LEADING = 0.45
"""The lines of one label stand no further apart."""
CELL_PADDING = 0.08
RIGHT_MARGIN = 1.5

_UNFINISHED = re.compile(
    r"(?:\b(?:and|or|of|to|for|from|in|on|by|the|at|with|per|before)|[,&/]|\w-)$"
)


@dataclass(slots=True)
class Row:
    label: Phrase | None
    cells: list[Phrase]
    line: Line


def body_rows(lines: list[Line], columns: list[Column]) -> list[Row]:
    rows = [_split(line, columns[0]) for line in lines]
    gaps = [a.line.gap_to(b.line) for a, b in pairwise(rows) if a.cells and b.cells]
    row_gap = min((gap for gap in gaps if gap is not None), default=0.0)
    whole = rows[:1]
    for at, (above, row) in enumerate(pairwise(rows), 1):
        last = whole[-1]
        gap = above.line.gap_to(row.line)
        if _are_years(rows[at : at + 2]):
            whole.append(row)
        elif _are_drawn_as_one(last, row) or _is_one_row(
            last, row, gap, row_gap, above.line.right, columns[0].left
        ):
            whole[-1] = _merged(last, row)
        else:
            whole.append(row)
    return whole


def _split(line: Line, first_column: Column) -> Row:
    label = None
    for index, phrase in enumerate(line.phrases):
        inside = (
            phrase.right > first_column.left
            if phrase.figure or index
            else phrase.left > first_column.left - phrase.height
        )
        if inside:
            return Row(label, line.phrases[index:], line)
        label = joined(label, phrase, f"{label.text} {phrase.text}") if label else phrase
    return Row(label, [], line)


def _are_years(rows: list[Row]) -> bool:
    """The first of a list of years is a row of its own, however long the heading above it."""
    return len(rows) > 1 and all(
        row.label and YEAR.fullmatch(row.label.text) and _has_figures(row) for row in rows
    )


def _are_drawn_as_one(above: Row, below: Row) -> bool:
    """Whether a line of words is drawn in the midst of a row, as a cell's further lines are."""
    row, words = (above, below) if _has_figures(above) else (below, above)
    if _has_figures(words) or not words.cells or row.line.page != words.line.page:
        return False
    return is_drawn_within(words.line, row.line)


def is_drawn_within(line: Line, row: Line) -> bool:
    orders = [phrase.order for phrase in row.phrases]
    near = line.top < row.bottom + 3 * row.height and line.bottom > row.top - 3 * row.height
    return near and any(min(orders) < phrase.order < max(orders) for phrase in line.phrases)


def _is_one_row(
    above: Row, below: Row, gap: float | None, row_gap: float, reach: float, edge: float
) -> bool:
    if _has_figures(above) and _has_figures(below):
        return False
    if gap is not None and gap < -0.25:
        # Figures set halfway down a label of two lines.
        return not (above.cells and below.cells) or not below.label or not above.label
    if (gap or 0) > LEADING + max(row_gap, 0):
        return False
    if not above.label or not below.label:
        return bool(
            above.label and not above.cells and gap is not None and gap < row_gap - CELL_PADDING
        )
    first, second = above.label, below.label
    goes_on = second.text[0].islower() and not second.text[1:2].isupper()
    if _has_figures(above):
        drawn_first = (
            gap is not None
            and second.order < above.cells[0].order
            and second.order == first.last_order + 1
        )
        # Capitals do not show that they go on, and a scan has no order of drawing.
        is_full = _room(first.right, second, edge) < RIGHT_MARGIN * second.height
        is_close = gap is not None and gap < row_gap + CELL_PADDING
        goes_on |= first.text.isupper() and second.text.isupper() and is_full and is_close
        return drawn_first or (goes_on and not second.text.endswith(":"))
    if first.text.endswith(":"):
        return False
    if goes_on or _UNFINISHED.search(first.text) or first.text.count("(") > first.text.count(")"):
        return True
    if first.bold != second.bold or second.left < first.left - 1 or gap is None or reach > edge:
        return False
    tighter = gap < row_gap - CELL_PADDING
    room = _room(reach, second, edge)
    return (room < RIGHT_MARGIN * second.height and gap < row_gap + CELL_PADDING) or (
        tighter and room < (edge - first.left) / 3
    )


def _room(reach: float, second: Phrase, edge: float) -> float:
    """What would be left of a line, had the next line's first word been set on it."""
    word = second.text.split()[0]
    return edge - reach - (second.right - second.left) * (len(word) + 1) / len(second.text)


def _has_figures(row: Row) -> bool:
    return any(cell.figure for cell in row.cells)


def _merged(above: Row, below: Row) -> Row:
    label = above.label or below.label
    if above.label and below.label:
        label = joined(above.label, below.label, join_words(above.label.text, below.label.text))
        label.left = above.label.left
    return Row(label, above.cells + below.cells, (above if _has_figures(above) else below).line)
