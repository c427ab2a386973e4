"""How long the periods are that a sheet heads with bare dates."""

import re
from dataclasses import replace
from itertools import pairwise

from tieout.readers.blocks import Text
from tieout.readers.sheets.cell_text import Row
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
