"""The heads and labels that programs export, in the words that a printed report would use."""

import re
from dataclasses import replace

from tieout.readers.blocks import Cell, Text
from tieout.readers.sheets.cell_text import Row, has_amounts
from tieout.readers.tables.unit_clues import speaks_of_money
from tieout.text.fiscal_calendar import FiscalCalendar
from tieout.text.period import MONTH_NAMES, MONTH_PATTERN, Period, day_in_month
from tieout.text.period_parser import find_periods, heading_period

_FLOAT_YEAR = re.compile(r"(?:19|20)\d\d\.0+")
_YEAR_HEAD = re.compile(r"(?:fiscal|calendar)?[ _]?(?:year|fy|yr)", re.IGNORECASE)
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|_")
_MONTHS = re.compile(
    rf"({MONTH_PATTERN}) ?(?:-|–|to|through) ?({MONTH_PATTERN}),? ((?:19|20)?\d\d)(?: \(P[YP]\))?",
    re.IGNORECASE,
)


def with_whole_years(rows: list[Row]) -> list[Row]:
    """A data frame writes the year 2023 as 2023.0, in its heads or under "year"."""
    first = next((index for index, row in enumerate(rows) if has_amounts(row)), None)
    if first is None:
        return rows
    heads = [cell for row in rows[:first] if len(row) > 1 for cell in row]
    columns = {cell.column for cell in heads if _YEAR_HEAD.fullmatch(cell.text)}
    if columns:
        return [[_year(cell) if cell.column in columns else cell for cell in row] for row in rows]
    years = list(map(_year, rows[first]))
    is_data = any(find_periods(cell.text) for cell in heads) or speaks_of_money(years[0].text)
    return rows if is_data or has_amounts(years) else [*rows[:first], years, *rows[first + 1 :]]


def _year(cell: Cell) -> Cell:
    return replace(cell, text=cell.text[:4]) if _FLOAT_YEAR.fullmatch(cell.text) else cell


def with_month_ranges(rows: list[Row]) -> list[Row]:
    """Accounting packages write a year as "January - December 2024" or "Jan - Dec 24"."""
    return [row if has_amounts(row) else list(map(_as_length, row)) for row in rows]


def _as_length(cell: Cell) -> Cell:
    if not (match := _MONTHS.fullmatch(cell.text)):
        return cell
    first, last = (MONTH_NAMES.index(match[n][:3].title()) + 1 for n in (1, 2))
    end = day_in_month(int(match[3]) + 2000 * (len(match[3]) == 2), last)
    months = (last - first) % 12 + 1
    return replace(
        cell, text=f"{months} months ended {MONTH_NAMES[last - 1]} {end.day}, {end.year}"
    )


def with_dated_total(rows: list[Row], titles: list[Text]) -> list[Row]:
    """A closing column headed "Total", alone or after months, is for the title's period."""
    heads = [cell for cell in rows[0] if cell.column]
    if not heads or heads[-1].text.lower() != "total":
        return rows
    if not all(find_periods(cell.text) for cell in heads[:-1]):
        return rows
    for title in reversed(titles):
        period: Period | None = heading_period(title.text, FiscalCalendar())
        if period and find_periods(title.text)[-1].span[1] == len(title.text):
            return [[*rows[0][:-1], replace(heads[-1], text=title.text)], *rows[1:]]
    return rows


def with_spaced_labels(rows: list[Row]) -> list[Row]:
    """Where no label has a space, "TotalRevenue" and "net_income" are two words each."""
    if any(" " in row[0].text for row in rows if has_amounts(row)):
        return rows
    return [
        [replace(row[0], text=_HUMP.sub(" ", row[0].text)), *row[1:]] if has_amounts(row) else row
        for row in rows
    ]
