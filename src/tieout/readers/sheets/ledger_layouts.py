"""The layouts in which accounting packages print their reports, made into plain statements."""

import math
import re
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise
from operator import attrgetter

from tieout.readers.blocks import Cell, Text
from tieout.readers.sheets.cell_text import Row, has_amounts, is_amount, number_of
from tieout.text.fiscal_calendar import FiscalCalendar
from tieout.text.period import MONTH_NAMES, MONTH_PATTERN, day_in_month
from tieout.text.period_parser import heading_period

_Column = dict[int, float]
"""Amounts by their row."""

_BANNER_ROWS = 8
_PROPERTY = re.compile(r"(?:date|time|page|from|chart of accounts):", re.IGNORECASE)
_STAMP = re.compile(r"(?:date|time|page):", re.IGNORECASE)
_FROM_TO = re.compile(
    r"from: month (?P<first>\d\d?), \w+ \d{4} "
    rf"to: month (?P<last>\d\d?), (?P<name>{MONTH_PATTERN}) (?P<year>(?:19|20)\d\d)",
    re.IGNORECASE,
)
_CODE_HEAD = re.compile(
    r"(?:acc(?:oun)?t|a/c|g/?l|nominal|ledger)\W{0,2}(?:codes?|no\.?|nr|number|id|#)|code|n/c",
    re.IGNORECASE,
)
_THIS_MONTH = re.compile(r"(?:current|this) month|month to date|mtd", re.IGNORECASE)
_THIS_YEAR = re.compile(r"year.to.date|ytd", re.IGNORECASE)


def without_print_stamps(rows: list[Row]) -> list[Row]:
    """ "Date: | 12/04/2024 | Larkspur Ltd | Page: | 1" is a title, and the day is no period."""
    top = rows[:_BANNER_ROWS]
    if not any(cell.text.lower() == "page:" for row in top for cell in row):
        return rows
    top = list(map(_as_title, top))
    said = " ".join(row[0].text for row in top if row)
    if months := _FROM_TO.search(said):
        heads = _heads_for(months, "balance sheet" in said.lower())
        top = [
            [replace(cell, text=heads.get(cell.text.lower(), cell.text)) for cell in row]
            for row in top
            if not (row and _FROM_TO.match(row[0].text))
        ]
    return [*top, *rows[_BANNER_ROWS:]]


def _as_title(row: Row) -> Row:
    if not (row and _PROPERTY.fullmatch(row[0].text)):
        return row
    stamps = {n + step for n, c in enumerate(row) if _STAMP.fullmatch(c.text) for step in (0, 1)}
    text = " ".join(cell.text for n, cell in enumerate(row) if n not in stamps)
    return [Cell(text, 0)] if text else []


def _heads_for(months: re.Match[str], is_balance_sheet: bool) -> dict[str, str]:
    """What "Period" and "Year to Date" are under "From: Month 1, April 2023 To: Month 12, ..."."""
    first, last = int(months["first"]), int(months["last"])
    day = day_in_month(int(months["year"]), MONTH_NAMES.index(months["name"][:3].title()) + 1)
    period = f"{last - first + 1} months ended {day}"
    if is_balance_sheet:
        return {"period": f"Change, {period}", "year to date": f"As at {day}"}
    return {"period": period, "year to date": f"{last} months ended {day}"}


def as_plain_statement(rows: list[Row], titles: list[Text]) -> list[Row]:
    top = next(index for index, row in enumerate(rows) if has_amounts(row))
    rows = _without_codes(rows, top)
    rows = [*(_with_month_and_year(row, titles) for row in rows[:top]), *rows[top:]]
    heads = {
        column: cell.text
        for row in rows[:top]
        for cell in row
        for column in range(cell.column, cell.column + cell.span)
    }
    if any(cell.column not in heads for row in rows[top:] for cell in row[1:]):
        return _with_headless_columns_placed(rows, top, heads)
    return rows


def _without_codes(rows: list[Row], top: int) -> list[Row]:
    """An account's code is no amount, and no label where the account is named too."""
    codes = {cell.column for row in rows[:top] for cell in row if _CODE_HEAD.fullmatch(cell.text)}
    if not codes:
        return rows
    kept = [[cell for cell in row if cell.column not in codes] for row in rows]
    return rows if not kept[top] or is_amount(kept[top][0]) else kept


def _with_headless_columns_placed(rows: list[Row], top: int, heads: dict[int, str]) -> list[Row]:
    """One holds the totals of the column before it, or its amounts in percent of revenue."""
    columns: dict[int, _Column] = defaultdict(dict)
    for index, row in enumerate(rows):
        for cell in row if index >= top else ():
            if number := number_of(cell):
                columns[cell.column][index] = number.number
    moves: dict[int, int] = {}
    shares: Row = []
    for left, right in pairwise(sorted(columns)):
        if not (left in heads and right in heads) and _are_totals(columns[left], columns[right]):
            moves[right] = moves.get(left, left)
        elif left in heads and right not in heads and _are_shares(columns[left], columns[right]):
            shares.append(Cell(f"{heads[left]}, % of total", right))
    if shares:
        rows = [sorted(rows[0] + shares, key=attrgetter("column")), *rows[1:]]
    return [
        [replace(cell, column=moves[cell.column]) if cell.column in moves else cell for cell in row]
        for row in rows
    ]


def _are_totals(details: _Column, totals: _Column) -> bool:
    if not details.keys().isdisjoint(totals):
        return False
    running = 0.0
    for index in sorted(details.keys() | totals.keys()):
        if running and index in totals and math.isclose(abs(running), abs(totals[index])):
            return True
        running = running + details[index] if index in details else 0.0
    return False


def _are_shares(amounts: _Column, shares: _Column) -> bool:
    base = next((amounts.get(index) for index, share in shares.items() if share == 100), None)
    if not base or base == 100 or len(shares) < 2:
        return False
    pairs = ((100 * amounts.get(index, 0) / base, share) for index, share in shares.items())
    return all(abs(abs(exact) - abs(share)) < 0.51 for exact, share in pairs)


def _with_month_and_year(heads: Row, titles: list[Text]) -> Row:
    """Over "Current Month" and "Year to Date", the title's months are those of the second."""
    if not any(_THIS_MONTH.fullmatch(cell.text) for cell in heads):
        return heads
    periods = (heading_period(title.text, FiscalCalendar()) for title in reversed(titles))
    if not (period := next(filter(None, periods), None)):
        return heads
    day = period.end.isoformat()
    named: list[Cell] = []
    for cell in heads:
        if _THIS_MONTH.fullmatch(cell.text):
            cell = replace(cell, text=f"Month ended {day}")
        elif _THIS_YEAR.fullmatch(cell.text) and period.months > 1:
            cell = replace(cell, text=f"{period.months} months ended {day}")
        named.append(cell)
    return named
