"""The period of each cell: its column's, unless its row or a heading above it says otherwise."""

import re

from tieout.readers.tables.balance_rows import (
    Nature,
    balance_at,
    date_range,
    edge_of,
    falls_due,
    is_always_a_balance,
    movements,
    names_a_flow,
    nature_of,
    roll_forward,
    settled,
)
from tieout.readers.tables.clock import Clock
from tieout.readers.tables.column_dates import ColumnDater, Periods
from tieout.readers.tables.grid_shape import Row
from tieout.readers.tables.head_times import completed, is_a_date, timing_of
from tieout.readers.tables.row_labels import Path
from tieout.text.period import Period
from tieout.text.period_parser import Mention

_QUANTITY = re.compile(r"[$€£]|\d,\d{3}|\d shares")
_LONGEST_DUE_DATE = 50


def cell_periods(body: list[tuple[Row, Path]], columns: ColumnDater, title: str) -> list[Periods]:
    """For each row under one set of heads, the period under each column."""
    frame, width = columns.frame, len(columns.heads) + 1
    spelling = columns.spelling.among(" ".join(row.stub_text for row, _ in body))
    names = {
        n: spelling.settle(_own_words(path))
        for n, (row, path) in enumerate(body)
        if row.kind == "data"
    }
    if columns.lists_events:
        names = {n: "" if is_a_date(timing_of(name).mention) else name for n, name in names.items()}
    rolled, moving = roll_forward(names, frame.clock), movements(names)
    natures = settled({n: nature_of(body[n][1], title) for n in names})
    short = (name for name in names.values() if len(name) < _LONGEST_DUE_DATE)
    is_schedule = frame.has_schedules and any(map(falls_due, short))
    is_schedule |= frame.has_schedules and _lists_coming_years([*names.values()], frame.clock)
    columns_name_years = columns.name_years
    periods: list[Periods] = []
    heading, days, is_open = None, None, False
    for n, (row, path) in enumerate(body):
        span = rolled.get(n, days)
        if n not in names:
            if said := _period_named(words := spelling.settle(row.stub_text)):
                heading, days = said, date_range(words, frame.clock)
                is_open = spelling.leaves_open(words)
            periods.append(columns.dates(heading).as_worded)
        elif is_open or (spelling.leaves_open(names[n]) and (span or _period_named(names[n]))):
            periods.append([None] * width)
        elif span and (span.start is None or not columns_name_years):
            periods.append([span] * width)
        elif is_schedule:
            periods.append(_at_ends(columns.dates(heading).as_worded))
        else:
            is_flow = names_a_flow(names[n]) or (len(path) > 1 and names_a_flow(path[-2]))
            moves = n in moving or bool(span) or (is_flow and not frame.is_balance_sheet)
            periods.append(_row(names[n], path, heading, natures[n], moves, columns))
    return periods


def _lists_coming_years(names: list[str], clock: Clock) -> bool:
    years = [said.year for name in names if (said := _period_named(name)) and said.is_bare_year]
    coming = [year for year in years if year and clock.is_future(clock.calendar.year(year))]
    return len(coming) > 1 and 2 * len(coming) > len(names)


def _row(
    name: str,
    path: Path,
    heading: Mention | None,
    nature: Nature | None,
    moves: bool,
    columns: ColumnDater,
) -> Periods:
    """`moves` says that the row is a flow, as one between an opening and a closing balance is."""
    frame = columns.frame
    said = _period_named(name)
    if said and (days := date_range(name, frame.clock)):
        return [days] * (len(columns.heads) + 1)
    if edge := edge_of(name):
        return [p and balance_at(name, edge, p, frame.clock) for p in columns.dates(heading).spans]
    # Years listed under a date are vintages.
    if (
        said
        and not (frame.is_balance_sheet and columns.name_years)
        and not said.is_length
        and not (said.is_bare_year and is_a_date(heading or columns.stub))
    ):
        heading = completed(said, heading)
    dates = columns.dates(heading)
    item = path[:-1] if said and said.is_bare_year else path
    if not moves and (frame.is_balance_sheet or is_always_a_balance(item)):
        return _at_ends(dates.as_worded)
    if moves or frame.is_flow_statement:
        return dates.spans
    return dates.flows if nature == "flow" else dates.balances if nature else dates.as_worded


def _period_named(words: str) -> Mention | None:
    """Not that of "2019 restructuring plan" or "Notes due March 2027"."""
    timing = timing_of(words)
    said = timing.mention
    is_period = said and (timing.is_whole or (said.month and (said.months or said.at_date)))
    return said if is_period else None


def _own_words(path: Path) -> str:
    """In "Debt ($93 as of December 31, 2023)" the date is the aside's, and not the row's."""
    name = path[-1] if path else ""
    aside = _QUANTITY.search(name)
    return name[: aside.start()] if aside else name


def _at_ends(periods: Periods) -> Periods:
    return [period and Period(None, period.end) for period in periods]
