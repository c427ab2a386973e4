"""Lay the sections of a table out as one grid."""

import re
from functools import partial
from itertools import takewhile

from tieout.readers.blocks import Cell, Grid
from tieout.readers.pdf.head_lines import Section
from tieout.readers.pdf.head_spans import place_heads
from tieout.readers.pdf.phrases import Line, Phrase, join_words, joined
from tieout.readers.pdf.table_columns import Column, find_columns, is_row, nearest_column
from tieout.readers.pdf.wrapped_heads import join_wrapped
from tieout.readers.pdf.wrapped_labels import Row, body_rows

BLANK_ROW = 0.9

_PADDING = re.compile(r" (?=[)%])|(?<=[$€£(]) ")


def table_grid(sections: list[Section]) -> Grid:
    rows: list[list[Cell]] = []
    all_columns = _columns_of(sections)
    for section, columns in zip(sections, all_columns, strict=True):
        body = body_rows(section.body, columns)
        labels_end = max((row.label.right for row in body if row.label), default=0.0)
        rows += _head_rows(section.heads, columns, min(labels_end, columns[0].left))
        rows += _body_rows(body, columns, shift=columns[-1].right - all_columns[0][-1].right)
    return Grid(rows, page=(sections[0].heads or sections[0].body)[0].page)


def _columns_of(sections: list[Section]) -> list[list[Column]]:
    """One set of columns for all, unless they move: then each stretch that agrees has its own."""
    if len(sections) == 1:
        return [sections[0].columns]
    stretches: list[list[Section]] = []
    for section in sections:
        if section.moved or not stretches:
            stretches.append([])
        stretches[-1].append(section)
    columns: list[list[Column]] = []
    for stretch in stretches:
        rows = [line for section in stretch for line in section.body if is_row(line)]
        columns += [find_columns(rows)] * len(stretch)
    return columns


def _head_rows(lines: list[Line], columns: list[Column], labels_end: float) -> list[list[Cell]]:
    rows = join_wrapped(lines)
    over_labels = partial(_is_over_labels, columns=columns, labels_end=labels_end)
    stubs = [list(takewhile(partial(over_labels, row=row), row)) for row in rows]
    heads = [row[len(stub) :] for row, stub in zip(rows, stubs, strict=True)]
    cells = []
    for stub, row, spans in zip(stubs, heads, place_heads(heads, columns), strict=True):
        placed = [(head, 0, 1) for head in stub]
        placed += [(head, a + 1, b - a + 1) for head, (a, b) in zip(row, spans, strict=True)]
        cells.append(_cells(placed, lines[-1].page))
        # Part-way down a table only their type tells heads from a row of words, so say so.
        if 2 * sum(span for _, column, span in placed if column) > len(columns):
            for cell in cells[-1]:
                cell.bold = cell.bold or cell.column > 0
    return cells


def _is_over_labels(
    head: Phrase, row: list[Phrase], columns: list[Column], labels_end: float
) -> bool:
    """Figures hug the right of a wide column, so a head to their left may yet be theirs."""
    first = columns[0]
    if head.right < first.left and head.centre < (labels_end + first.left) / 2:
        return True
    has_rival = any(other.left > head.left and nearest_column(other, columns) == 0 for other in row)
    return head.left < first.left and (has_rival or (len(row) > 1 and head.centre < labels_end))


def _body_rows(body: list[Row], columns: list[Column], shift: float) -> list[list[Cell]]:
    cells: list[list[Cell]] = []
    above: Row | None = None
    for row in body:
        if above and _top(row) - _bottom(above) > BLANK_ROW * row.line.height:
            cells.append([])
        placed = [(row.label, 0, 1)] if row.label else []
        placed += [(cell, nearest_column(cell, columns) + 1, 1) for cell in row.cells]
        cells.append(_cells(placed, row.line.page, shift))
        above = row
    return cells


def _top(row: Row) -> float:
    return row.label.top if row.label else row.line.top


def _bottom(row: Row) -> float:
    return row.label.bottom if row.label else row.line.bottom


def _cells(placed: list[tuple[Phrase, int, int]], page: int, shift: float = 0.0) -> list[Cell]:
    """Phrases that fall in one column make one cell."""
    by_column: dict[int, tuple[Phrase, int]] = {}
    for phrase, column, span in placed:
        if column in by_column:
            earlier = by_column[column][0]
            # A bare space between two figures could be read as a thousands mark.
            both = (
                f"{earlier.text}; {phrase.text}"
                if earlier.figure and phrase.figure
                else join_words(earlier.text, phrase.text)
            )
            phrase = joined(earlier, phrase, both)
        by_column[column] = phrase, span
    return [
        Cell(
            _PADDING.sub("", phrase.text) if phrase.figure else phrase.text,
            column,
            span,
            indent=phrase.left - shift if column == 0 else 0.0,
            bold=phrase.bold,
            box=(phrase.left, phrase.top, phrase.right, phrase.bottom),
            page=page,
        )
        for column, (phrase, span) in sorted(by_column.items())
    ]
