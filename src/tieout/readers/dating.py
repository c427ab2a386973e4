"""The period of each cell, from its column, its row, the stub and the caption."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise

from tieout.readers.balances import (
    Nature,
    balance_at,
    date_range,
    edge_of,
    is_always_a_balance,
    movements,
    nature_of,
    roll_forward,
    settled,
)
from tieout.readers.basis import is_change_column
from tieout.readers.clock import Frame
from tieout.readers.headers import Head, Heads
from tieout.readers.labels import Path
from tieout.readers.layout import Row
from tieout.readers.timing import Timing, completed, timing_of
from tieout.report.period import Period
from tieout.report.periods import Mention, locate_periods

Periods = Sequence[Period | None]

_DUE = re.compile(r"thereafter|remainder of|remaining\b.{0,20}\d{4}|\d{4}.{0,3}remain|and beyond")
_SHARE_OF = re.compile(r"%|percent|per share")
_VINTAGE = re.compile(r"originat|program|restructuring plan|vintage|matur|due\b|expir")
_QUANTITY = re.compile(r"[$€£]|\d,\d{3}|\d shares")
_BOTH = re.compile(r"(?:at|as of) (?:and|or) for")
_WIDEST_GROUP = 8


@dataclass(frozen=True, slots=True)
class _Dates:
    """The periods under the columns, for each kind of row. The stub takes the first column's."""

    as_worded: Periods
    balances: Periods
    flows: Periods
    """As balances and as flows differ from as worded only where the wording leaves it open."""
    spans: Periods
    """For rows that cannot be balances."""

    def of(self, nature: Nature | None) -> Periods:
        return self.flows if nature == "flow" else self.balances if nature else self.as_worded


class SectionDater:
    """Dates the rows that stand under one set of heads."""

    def __init__(self, heads: Heads, frame: Frame, title: str) -> None:
        self.frame, self.title = frame, title
        self.heads = [" ".join(head) for head in heads.columns[1:]]
        stubs = [said for line in reversed(heads.columns[0]) if (said := timing_of(line).mention)]
        self.stub = reduce(completed, stubs) if stubs else None
        self.mentions = [_mention_of(head) for head in heads.columns[1:]]
        self.is_schedule = (
            frame.clock.period is not None
            and not frame.looks_ahead
            and any(_DUE.search(head.lower()) for head in self.heads)
        )
        self.known: dict[Mention | None, _Dates] = {}

    def periods(
        self, rows: Sequence[Row], paths: Sequence[Path], indexes: range
    ) -> dict[int, Periods]:
        """For each row, by its index, the period under each column."""
        names = {i: _own_words(paths[i]) for i in indexes if rows[i].kind == "data"}
        clock = self.frame.clock
        rolled, moving = roll_forward(names, clock), movements(names)
        is_dated = any(mention and mention.has_year for mention in self.mentions)
        falls_due = (
            clock.period
            and not self.frame.looks_ahead
            and any(_DUE.search(name.lower()) for name in names.values() if len(name) < 50)
        )
        natures = settled({index: nature_of(paths[index], self.title) for index in names})
        periods: dict[int, Periods] = {}
        heading, days = None, None
        for index in indexes:
            span = rolled.get(index, days)
            if index not in names:
                timing = timing_of(rows[index].stub_text)
                if _dates_rows(timing):
                    heading, days = timing.mention, date_range(rows[index].stub_text, clock)
                periods[index] = self._dates(heading).as_worded
            elif span and (span.start is None or not is_dated):
                periods[index] = [span] * (len(self.heads) + 1)
            elif falls_due:
                periods[index] = _at_ends(self._dates(heading).as_worded)
            else:
                periods[index] = self._row(
                    paths[index], heading, natures[index], index in moving or bool(span)
                )
        return periods

    def _row(
        self, path: Path, heading: Mention | None, nature: Nature | None, is_movement: bool
    ) -> Periods:
        name, frame = _own_words(path), self.frame
        timing = timing_of(name)
        if (dates := date_range(name, frame.clock)) and _dates_rows(timing):
            return [dates] * (len(self.heads) + 1)
        if edge := edge_of(name):
            return [
                p and balance_at(name, edge, p, frame.clock) for p in self._dates(heading).spans
            ]
        if (
            timing.mention
            and _dates_rows(timing)
            and not timing.mention.is_length
            and not (timing.mention.is_bare_year and _is_a_date(heading or self.stub))
        ):
            heading, path = completed(timing.mention, heading), path[:-1]
        found = self._dates(heading)
        if not is_movement and (frame.is_balance_sheet or is_always_a_balance(path)):
            return _at_ends(found.as_worded)
        return found.spans if is_movement or frame.is_flow_statement else found.of(nature)

    def _dates(self, row: Mention | None) -> _Dates:
        if row not in self.known:
            self.known[row] = self._columns(row)
        return self.known[row]

    def _columns(self, row: Mention | None) -> _Dates:
        frame = self.frame
        said = self._said(row)
        worded = [frame.period(mention) for mention in said]
        if self.is_schedule:
            worded = list(_at_ends(worded))
        quarterly = _are_quarters_apart(worded)
        columns: list[tuple[Period | None, ...]] = []
        for head, mention, period in zip(self.heads, said, worded, strict=True):
            balance = period and Period(None, period.end)
            span = period and self._span(period, mention, quarterly)
            if period and span and (edge := edge_of(head)) in ("opening", "closing"):
                period = span = balance_at(head, edge, span, frame.clock)
            is_open = mention is None or not (mention.at_date or Timing(mention).has_length)
            if span and _BOTH.search(head.lower()):
                columns.append((span, balance, span, span))
            elif (
                not is_open
                or self.is_schedule
                or edge_of(head)
                or (mention and mention.year and period == frame.clock.today)
            ):
                columns.append((period, period, period, span))
            else:
                columns.append(
                    (period, balance, period if nature_of((), head) == "balance" else span, span)
                )
        return _Dates(*zip(columns[0], *columns, strict=True))

    def _span(self, period: Period, said: Mention | None, quarterly: bool) -> Period:
        calendar = self.frame.clock.calendar
        if period.start and (said or not self.frame.is_flow_statement):
            return period
        return calendar.ending(period.end, 3) if quarterly else calendar.year_to_date(period.end)

    def _said(self, row: Mention | None) -> list[Mention | None]:
        """For each column, all that is said about its period."""
        frame = self.frame
        own = [None if self.is_schedule else mention for mention in self.mentions]
        if _is_a_date(row):
            # Then "2012 authorization" over a column names a thing, and not a period.
            own = [None if mention and mention.is_bare_year else mention for mention in own]
        dated = {m for m in own if m and m.has_year}
        # "Fair value at December 31" dates the columns for the levels beside it.
        common = next(iter(dated)) if len(dated) == 1 and next(iter(dated)).month else None
        said: list[Mention | None] = []
        group: list[Mention] = []
        after_change = False
        for head, mention in zip(self.heads, own, strict=True):
            has_year = mention is not None and mention.has_year
            if is_change_column(head) and (group or has_year) and not (row and row.has_year):
                said.append(self._later(head, mention, group))
                after_change = True
                continue
            if not has_year and group and _SHARE_OF.search(head.lower()):
                said.append(group[-1])
                continue
            whole = frame.complete((mention or common, row, self.stub))
            said.append(whole)
            if whole and has_year:
                group = [whole] if after_change else [*group[1 - _WIDEST_GROUP :], whole]
            after_change = False
        return said

    def _later(self, head: str, own: Mention | None, group: list[Mention]) -> Mention | None:
        """A change belongs to the later of the periods that it compares."""
        frame, clock = self.frame, self.frame.clock
        if (
            own
            and own.has_year
            and (not group or len(locate_periods(head, clock.calendar, clock.period)) > 1)
        ):
            named = locate_periods(head, clock.calendar, clock.period)
            later = max(named, key=lambda pair: pair[1].end)[0] if named else own
            return frame.complete((later, own, self.stub))
        months = (
            own.months if own and any(own.months == m.months for m in group) else group[-1].months
        )
        dated = [
            (period.end, -n)
            for n, m in enumerate(group)
            if m.months == months and (period := frame.period(m))
        ]
        return group[-max(dated)[1]] if dated else None


def _mention_of(head: Head) -> Mention | None:
    text = " ".join(head)
    timing = timing_of(text)
    if timing.has_year:
        return None if _VINTAGE.search(text.lower()) and not timing.has_day else timing.mention
    # Joined, "2022" over "Shares" reads as a count.
    parts = [t.mention for t in map(timing_of, head) if t.mention and t.has_year and t.is_whole]
    return completed(parts[0], timing.mention) if parts else timing.mention


def _dates_rows(timing: Timing) -> bool:
    """Not "2019 restructuring plan" or "Notes due March 2027"."""
    said = timing.mention
    return said is not None and (
        timing.is_whole or bool(said.month and (said.months or said.at_date))
    )


def _own_words(path: Path) -> str:
    """In "Debt ($93 as of December 31, 2023)" the date is the aside's, and not the row's."""
    name = path[-1] if path else ""
    aside = _QUANTITY.search(name)
    return name[: aside.start()] if aside else name


def _is_a_date(said: Mention | None) -> bool:
    return said is not None and said.has_year and said.month is not None


def _at_ends(periods: Periods) -> Periods:
    return [period and Period(None, period.end) for period in periods]


def _are_quarters_apart(periods: Periods) -> bool:
    ends = sorted({period.end for period in periods if period})
    return len(ends) > 2 and any(80 < (b - a).days < 100 for a, b in pairwise(ends))
