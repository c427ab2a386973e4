"""The period under each column, from its heads, the stub's head and the caption."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

from tieout.readers.basis import is_change_column, without_comparing_banner
from tieout.readers.tables.balance_rows import (
    balance_at,
    edge_of,
    falls_due,
    names_a_flow,
    nature_of,
)
from tieout.readers.tables.clock import Frame
from tieout.readers.tables.column_heads import Head, Heads
from tieout.readers.tables.head_times import completed, has_length, is_a_date, timing_of
from tieout.text.period import DAY, Period, add_months
from tieout.text.period_parser import Mention, find_periods, locate_periods

Periods = Sequence[Period | None]

_SHARE_OF = re.compile(r"%|percent|per share")
_VINTAGE = re.compile(r"originat|program|restructuring plan|vintage|matur|due\b|expir")
_BOTH = re.compile(r"(?:at|as of) (?:and|or) for")
_COMPACT_MONTH = re.compile(r"^(20\d\d)(0[1-9]|1[0-2])$")
_EVENT_DATE = re.compile(
    r"(?:issu\w+|maturity|grant|expir\w+|acquisition|origination) date|date (?:of (?:iss|gra)|iss)"
)
_WIDEST_GROUP = 8


class ColumnDates(NamedTuple):
    """The periods under the columns, for each kind of row. The stub takes the first column's."""

    as_worded: Periods
    balances: Periods
    flows: Periods
    """Balances and flows differ from what is worded only where the wording leaves it open."""
    spans: Periods
    """For rows that cannot be balances."""


class ColumnDater:
    def __init__(self, heads: Heads, frame: Frame) -> None:
        self.frame = frame
        parts = {
            part: _COMPACT_MONTH.sub(r"\2/\1", part) for head in heads.columns for part in head
        }
        self.spelling = frame.clock.calendar.spelling.among(" ".join(parts))
        self._are_open = [any(map(self.spelling.leaves_open, head)) for head in heads.columns[1:]]
        corner, *own = (tuple(self.spelling.settle(parts[p]) for p in h) for h in heads.columns)
        columns = without_comparing_banner(own)
        self.heads = [" ".join(head) for head in columns]
        stubs = [said for line in reversed(corner) if (said := timing_of(line).mention)]
        self.stub = reduce(completed, stubs) if stubs else None
        self.lists_events = _EVENT_DATE.search(" ".join(corner).lower()) is not None
        """Whether the dates in the stub are those on which things were issued or fall due."""
        self.is_schedule = frame.has_schedules and any(map(falls_due, self.heads))
        self.mentions = [None if self.is_schedule else _mention_of(h) for h in columns]
        self._known: dict[Mention | None, ColumnDates] = {}

    @property
    def name_years(self) -> bool:
        """Whether the heads give the columns periods of their own, and not one for all."""
        dated = {replace(m, span=(0, 0)) for m in self.mentions if m and m.has_year}
        return len(dated) > 1

    def dates(self, row: Mention | None) -> ColumnDates:
        """`row` is what a row, or the heading above it, says about time."""
        if row not in self._known:
            said = self._said(row)
            # Columns without heads are more often several periods than all the report's own.
            is_unsaid = len(said) > 1 and not any(said) and not any(self.heads)
            worded = [
                None if is_open or is_unsaid else self.frame.period(mention)
                for mention, is_open in zip(said, self._are_open, strict=True)
            ]
            step, calendar = _step(worded, self.frame), self.frame.clock.calendar
            alike = len({calendar.fiscal_quarter(each.end) for each in worded if each}) == 1
            columns = [
                self._readings(head, mention, period, step, alike) if period else (None,) * 4
                for head, mention, period in zip(self.heads, said, worded, strict=True)
            ]
            self._known[row] = ColumnDates(*zip(columns[0], *columns, strict=True))
        return self._known[row]

    def _readings(
        self, head: str, said: Mention | None, period: Period, step: int | None, ends_alike: bool
    ) -> tuple[Period, Period, Period, Period]:
        """One column's share of `ColumnDates`. `ends_alike` says that all are whole years apart."""
        clock = self.frame.clock
        balance, span = Period(None, period.end), self._span(period, said, step)
        edge = edge_of(head)
        if edge and edge != "dated":
            is_own_day = said and said.day and not has_length(said) and edge == "closing"
            balance = balance if is_own_day else balance_at(head, edge, span, clock)
            return balance, balance, balance, balance
        if self.is_schedule or (said and said.year and period == clock.today):
            return balance, balance, balance, span
        if _BOTH.search(head.lower()):
            return span, balance, span, span
        if names_a_flow(head) and not self.frame.is_balance_sheet:
            return span, span, span, span
        if said and (said.at_date or has_length(said)):
            return period, period, period, span
        if period.start is None and self.frame.months and ends_alike:
            span = clock.calendar.ending(period.end, self.frame.months)
            return span, balance, span, span
        return period, balance, period if nature_of((), head) == "balance" else span, span

    def _span(self, period: Period, said: Mention | None, step: int | None) -> Period:
        calendar = self.frame.clock.calendar
        if period.start and (said or not self.frame.is_flow_statement):
            return period
        if step is None:
            return Period(period.end, period.end)
        if step < 0:
            return Period(period.end, add_months(period.end, -step) - DAY)
        return calendar.ending(period.end, step) if step else calendar.year_to_date(period.end)

    def _said(self, row: Mention | None) -> list[Mention | None]:
        """For each column, all that is said about its period."""
        own = self.mentions
        if is_a_date(row):
            # Then "2012 authorization" over a column names a thing, and not a period.
            own = [None if mention and mention.is_bare_year else mention for mention in own]
        dated = {mention for mention in own if mention and mention.has_year}
        # "Fair value at December 31, 2024" dates the columns for the levels beside it.
        common = next(filter(is_a_date, dated), None) if len(dated) == 1 else None
        said: list[Mention | None] = []
        group: list[Mention] = []
        after_change = False
        for head, mention in zip(self.heads, own, strict=True):
            has_year = mention is not None and mention.has_year
            if is_change_column(head) and (group or has_year) and not (row and row.has_year):
                said.append(self._later(head, mention, group))
                after_change = True
            elif not has_year and group and _SHARE_OF.search(head.lower()):
                said.append(group[-1])
            else:
                said.append(whole := self.frame.complete((mention or common, row, self.stub)))
                if whole and has_year:
                    group = [whole] if after_change else [*group[1 - _WIDEST_GROUP :], whole]
                after_change = False
        return said

    def _later(self, head: str, own: Mention | None, group: list[Mention]) -> Mention | None:
        """A change belongs to the later of the periods that it names, or else that precede it."""
        frame, clock = self.frame, self.frame.clock
        named = locate_periods(head, clock.calendar, clock.period) if own and own.has_year else []
        if len(named) > 1 or not group:
            later = max(named, key=lambda pair: pair[1].end)[0] if named else own
            return frame.complete((later, own, self.stub))
        alike = [said for said in group if own and own.months == said.months]
        alike = alike or [said for said in group if said.months == group[-1].months]
        ends = {said: period.end for said in alike if (period := frame.period(said))}
        return max(ends, key=ends.__getitem__) if ends else None


def _mention_of(head: Head) -> Mention | None:
    text = " ".join(head)
    timing = timing_of(text)
    if timing.has_length and edge_of(text) == "closing":
        # Under "Three months ended June 30", an "Ending balance March 31" has its own day.
        below = find_periods(text)[-1]
        if below.day and below.day_year and not has_length(below):
            return below
    if timing.mention and timing.has_year:
        if _VINTAGE.search(text.lower()) and not timing.has_day:
            return None
        return _with_own_year(timing.mention, head)
    # Joined, "2022" over "Shares" reads as a count.
    parts = [t.mention for t in map(timing_of, head) if t.mention and t.has_year and t.is_whole]
    return completed(parts[0], timing.mention) if parts else timing.mention


def _with_own_year(said: Mention, head: Head) -> Mention:
    """A column's own year outranks one among other words above it, as in "% of 2016 sales"."""
    *above, lowest = map(timing_of, head)
    own = lowest.mention
    if not (above and said.year and own and own.is_bare_year and lowest.is_whole):
        return said
    is_dated_above = any(line.has_year and line.is_whole for line in above)
    return said if is_dated_above else replace(said, year=own.year)


def _step(periods: Periods, frame: Frame) -> int | None:
    """The months from one column's date to the next, or 0 where flows run from the year's start.

    It is negative where the columns are headed by the first days of their periods, and None where
    they are only days apart.
    """
    ends = sorted({period.end for period in periods if period})
    gaps = {Period(earlier + DAY, later).months for earlier, later in pairwise(ends)}
    if frame.clock.period is None:
        if len(ends) > 2 and 2 * sum((b - a).days < 15 for a, b in pairwise(ends)) >= len(ends):
            return None
        step = min(gaps, default=0)
        if step in (1, 3, 6, 12) and all(end.day == 1 for end in ends):
            return -step
        if step in (1, 3) or (step == 6 and len(ends) > 2):
            return step
    return 0 if len(ends) < 3 else 1 if gaps == {1} else 3 if 3 in gaps else 0
