"""A sheet as any kind of workbook stores it, and the rows that a person sees of it."""

import math
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from tieout.errors import InputError
from tieout.readers.blocks import Cell
from tieout.readers.files import too_large
from tieout.readers.limits import MAX_CELLS
from tieout.readers.sheets.cell_text import Row, cell_text, has_amounts, indent_of
from tieout.readers.sheets.number_formats import shown_date, shown_number
from tieout.text.period_parser import find_periods

Place = tuple[int, int]
"""A row and a column, from 0."""

INDENT_WIDTH = 9.0
"""Of one level, in points."""
_NO_VALUE = "n/a"


class Style(NamedTuple):
    code: str = ""
    """The number format."""
    indent: float = 0.0
    bold: bool = False


@dataclass(slots=True)
class StoredSheet:
    name: str
    cells: dict[Place, tuple[object, Style]] = field(default_factory=dict)
    formulas: set[Place] = field(default_factory=set)
    spans: dict[Place, int] = field(default_factory=dict)
    """How many columns a merged cell covers."""
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    awaits_calculation: bool = False
    """Whether the program that wrote it left the formulas to whichever opens it."""


def check_count(cells: int, name: str) -> None:
    if cells > MAX_CELLS:
        raise too_large(name, f"{MAX_CELLS:,} cells")


def visible_rows(sheet: StoredSheet, name: str) -> list[Row]:
    """Hidden rows and columns take no room, and a run of empty rows is one."""
    unknown = _never_calculated(sheet)
    hidden = sorted(sheet.hidden_columns)
    by_index: dict[int, Row] = defaultdict(list)
    for place, (value, style) in sorted(sheet.cells.items()):
        index, column = place
        end = column + sheet.spans.get(place, 1)
        left, right = column - bisect_left(hidden, column), end - bisect_left(hidden, end)
        is_shown = right > left and index not in sheet.hidden_rows and place not in unknown
        if is_shown and (cell := _cell(value, left, right - left, style)):
            by_index[index].append(cell)
    _mark_unknown(by_index, {i for i, c in unknown if c not in sheet.hidden_columns}, name)
    hidden = sorted(sheet.hidden_rows)
    rows: list[Row] = []
    last = None
    for index, row in by_index.items():
        shown_at = index - bisect_left(hidden, index)
        rows += [row] if last in (None, shown_at - 1) else [[], row]
        last = shown_at
    return rows


def _never_calculated(sheet: StoredSheet) -> set[Place]:
    """Programs that write formulas without calculating them store nothing, or 0."""
    results = {place: sheet.cells.get(place, (None,))[0] for place in sheet.formulas}
    blank = {place for place, value in results.items() if _is_placeholder(value)}
    return blank if sheet.awaits_calculation or len(blank) == len(results) else set()


def _is_placeholder(value: object) -> bool:
    # Day 0 is read as a time of day, or as a date before any in a report.
    if isinstance(value, date):
        return value.year <= 1904
    return not (value and isinstance(value, str | int | float))


def _mark_unknown(rows: dict[int, Row], unknown: set[int], name: str) -> None:
    """A label with no values would head the rows below, and a missing head would misdate them."""
    in_body = False
    for index, row in rows.items():
        in_body = in_body or has_amounts(row)
        if index in unknown and not in_body and any(find_periods(c.text) for c in row if c.column):
            raise InputError(
                f"{name} has column heads in row {index + 1} whose formulas were never calculated. "
                "Open it in a spreadsheet program, recalculate and save it."
            )
        if index in unknown and in_body and len(row) == 1:
            row.append(Cell(_NO_VALUE, row[0].column + row[0].span))


def _cell(value: object, column: int, span: int, style: Style) -> Cell | None:
    indent, number = style.indent, None
    if isinstance(value, str):
        is_hidden = style.code.endswith(";;;")
        text, indent = "" if is_hidden else cell_text(value), indent + indent_of(value)
    elif isinstance(value, date):
        text = shown_date(value, style.code)
    elif isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value):
        text, number = shown_number(value, style.code)
    else:
        return None
    return Cell(text, column, span, indent, style.bold, number=number) if text else None
