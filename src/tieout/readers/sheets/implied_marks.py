"""What sheets leave unsaid and printed reports spell out: lengths of periods, percent signs."""

import re
from dataclasses import replace
from itertools import pairwise

from tieout.readers.blocks import Cell, Text
from tieout.readers.sheets.cell_text import Row, number_of
from tieout.readers.sheets.number_formats import shown_number
from tieout.readers.tables.unit_clues import kind_of
from tieout.text.fiscal_calendar import FiscalCalendar
from tieout.text.period import Period
from tieout.text.period_parser import find_periods, heading_period

_FLOW = re.compile(
    r"(?:(?:total|net|operating) ?)*(?:revenues?|sales|turnover|income|profit|earnings|loss|ebitda)"
    r"(?: ?\(.*)?$|cost ?of ?(?:revenue|sales|goods)|gross ?profit"
    r"|.*(?:operating activities|cash ?flow)",
    re.IGNORECASE,
)
_LENGTHS = {1: "Month ended", 3: "Three months ended", 6: "Six months ended", 12: "Year ended"}
_TRAILING = re.compile(r"[tl]tm", re.IGNORECASE)
_PERCENT = re.compile(r"%|per ?cent", re.IGNORECASE)
_NEVER_TINY = re.compile(r"margin|tax rate", re.IGNORECASE)


def with_lengths(rows: list[Row], titles: list[Text]) -> list[Row]:
    """Over flows, evenly spaced dates say how long each period is, unless the words do."""
    depth = next((i for i, row in enumerate(rows) if any(_day(c.text) for c in row if c.column)), 0)
    heads = {cell.column: _day(cell.text) for cell in rows[depth] if cell.column}
    days = sorted(period.end for period in heads.values() if period)
    said = [text.text for text in titles] + [
        c.text for row in rows[: depth + 2] for c in row if not _TRAILING.fullmatch(c.text)
    ]
    if any(m.months or m.year_to_date or m.at_date for text in said for m in find_periods(text)):
        return rows
    gaps = {Period(earlier, later).months for earlier, later in pairwise(days)}
    length = _LENGTHS.get(gaps.pop()) if len(gaps) == 1 else None
    if length is None or not any(_FLOW.match(row[0].text[:80]) for row in rows if row):
        return rows
    dated = [
        replace(c, text=f"{length} {c.text}") if heads.get(c.column) else c for c in rows[depth]
    ]
    return [*rows[:depth], dated, *rows[depth + 1 :]]


def _day(text: str) -> Period | None:
    period = heading_period(text, FiscalCalendar())
    return period if period and period.start is None else None


def with_percent_signs(rows: list[Row], titles: list[Text]) -> list[Row]:
    """A sheet holds a margin of 44% as 0.44, where a printed table would mean 0.44%."""
    above = [text.text for text in titles] + [cell.text for cell in rows[0]]
    in_percent = any(map(_PERCENT.search, above))
    return [_as_percentages(row) if _holds_fractions(row, in_percent) else row for row in rows]


def _holds_fractions(row: Row, in_percent: bool) -> bool:
    if len(row) < 2 or kind_of(row[0].text) not in ("rate", "percent"):
        return False
    if (in_percent or _PERCENT.search(row[0].text)) and not _NEVER_TINY.search(row[0].text):
        return False
    numbers = [number for cell in row[1:] if (number := number_of(cell))]
    return all(abs(n.number) < 1 and n.scale is None and n.unit is None for n in numbers)


def _as_percentages(row: Row) -> Row:
    def shown(cell: Cell) -> Cell:
        if not (number := number_of(cell)):
            return cell
        if not _NEVER_TINY.search(row[0].text):
            # An interest rate of 0.75 may be 75% or 0.75%, and an exchange rate is neither.
            return replace(cell, number=replace(number, scale=1.0))
        text, percentage = shown_number(number.number, "General%")
        return replace(cell, text=text, number=percentage)

    return [row[0], *map(shown, row[1:])]
