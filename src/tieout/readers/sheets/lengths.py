"""Sheets often head a column of flows with nothing but the day on which it ends."""

import re
from dataclasses import replace
from itertools import pairwise

from tieout.readers.blocks import Cell, Text
from tieout.report.fiscal import FiscalCalendar
from tieout.report.period import Period
from tieout.report.periods import find_periods, heading_period

_FLOW = re.compile(
    r"(?:(?:total|net|operating) ?)*(?:revenues?|sales|turnover|income|profit|earnings|loss|ebitda)"
    r"(?: ?\(.*)?$|cost ?of ?(?:revenue|sales|goods)|gross ?profit|.*(?:operating activities|cash ?flow)",
    re.IGNORECASE,
)
_LENGTHS = {1: "Month ended", 3: "Three months ended", 6: "Six months ended", 12: "Year ended"}


def with_lengths(rows: list[list[Cell]], titles: list[Text]) -> list[list[Cell]]:
    """Over flows, evenly spaced dates say how long each period is, unless the words do."""
    heads = {cell.column: _day(cell.text) for cell in rows[0] if cell.column}
    days = sorted(period.end for period in heads.values() if period)
    said = [text.text for text in titles] + [cell.text for row in rows[:2] for cell in row]
    if any(m.months or m.year_to_date or m.at_date for text in said for m in find_periods(text)):
        return rows
    gaps = {Period(earlier, later).months for earlier, later in pairwise(days)}
    length = _LENGTHS.get(gaps.pop()) if len(gaps) == 1 else None
    if length is None or not any(_FLOW.match(row[0].text[:80]) for row in rows if row):
        return rows
    dated = [replace(c, text=f"{length} {c.text}") if heads.get(c.column) else c for c in rows[0]]
    return [dated, *rows[1:]]


def _day(text: str) -> Period | None:
    period = heading_period(text, FiscalCalendar())
    return period if period and period.start is None else None
