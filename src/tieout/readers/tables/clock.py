"""The time that a report, and one table of it, takes for granted."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

from tieout.readers.tables.head_times import completed, has_length, is_only_a_period, timing_of
from tieout.text.fiscal_calendar import FiscalCalendar
from tieout.text.period import Period
from tieout.text.period_parser import Mention, find_periods, locate_periods
from tieout.text.period_resolution import resolve

_SUBSEQUENT_DAYS = 45
_OR_AS_OF = re.compile(r"(?<=ended) (?:or|and) (?:as of|at)\b")
"""In "the years ended or as of May 31", a balance is known by its row's words."""
_POSITION = re.compile(r"balance sheets?$|balance sheet data|financial (?:position|condition)$")
_FLOWS = re.compile(
    r"^(?:.{0,50}\b(?:inc|corp|ltd|co|plc)\.? )?(?:\w+ ){0,4}"
    r"(?:statements? of (?:\w+ ){0,2}(?:operations|income|earnings|cash|loss|activities)"
    r"|(?:income|cash flows?) statement|profit (?:and|&) loss(?: account| statement|$))"
    r"|^cash flows? (?:from|used|provided) |sources and uses of cash"
)


@dataclass(frozen=True, slots=True)
class Clock:
    """A report's calendar, and the period that it is about."""

    calendar: FiscalCalendar
    period: Period | None

    @property
    def today(self) -> Period | None:
        return self.period and Period(None, self.period.end)

    @property
    def is_interim(self) -> bool:
        return self.period is not None and self.period.months < 12

    def is_future(self, period: Period) -> bool:
        return self.period is not None and (period.end - self.period.end).days > _SUBSEQUENT_DAYS


@dataclass(frozen=True, slots=True)
class Frame:
    """What a table's surroundings say of all its cells."""

    clock: Clock
    caption: Mention | None
    dates: tuple[Mention, ...]
    """The days that the title names: "2022" over a column may mean its December 31."""
    is_balance_sheet: bool
    is_flow_statement: bool
    looks_ahead: bool
    """Guidance: a future year is what the number is about, and not when a balance falls due."""
    months: int | None
    """The one part of a year that the title names with no date: "for the second quarter"."""

    @property
    def has_schedules(self) -> bool:
        """Whether coming years can be told from those reported on."""
        return self.clock.period is not None and not self.looks_ahead

    def complete(self, places: Sequence[Mention | None]) -> Mention | None:
        """One mention from all that the places, nearest first, and the caption say."""
        named = [mention for mention in places if mention]
        dated = [mention for mention in named if mention.has_year]
        if not named:
            return self.caption
        said = reduce(completed, named, (dated or named)[0])
        named_day = (day for day in self.dates if said.year and day.day_year == said.year)
        caption = next(named_day, self.caption) if self.clock.is_interim else self.caption
        if caption and said.month and said.has_year and not self.is_flow_statement:
            # A date is a balance unless the caption gives the length of what ends on it.
            return completed(said, caption) if caption.month == said.month else said
        return completed(said, caption)

    def period(self, said: Mention | None) -> Period | None:
        """The period as worded: a date alone is a balance, and a year alone is a span."""
        clock = self.clock
        if said is None:
            return clock.period
        if said.is_bare_year and clock.is_interim and not (said.fiscal or self.looks_ahead):
            said = replace(said, same=True)
        period = resolve(said, clock.calendar, clock.period)
        if period and clock.is_future(period) and not self.looks_ahead:
            return clock.today
        return period


def frame_of(clock: Clock, title: str, caption: Sequence[str], nth: int, ahead: bool) -> Frame:
    """`caption` holds the lines above the table, nearest first. They introduce `nth` before it."""
    title = _OR_AS_OF.sub("", title)
    lines = [
        line
        for line in caption
        if is_only_a_period(line) and (ahead or not _is_signed(line, clock))
    ]
    mentions = [said for line in (*lines, title) if (said := _main_mention(line, clock, nth))]
    lower = title.lower()
    return Frame(
        clock,
        reduce(completed, mentions) if mentions else None,
        tuple(day for day in find_periods(title) if day.month and day.day_year),
        len(lower) < 80 and _POSITION.search(lower) is not None,
        _FLOWS.search(lower) is not None,
        ahead,
        _months_named(title),
    )


def _months_named(title: str) -> int | None:
    mentions = find_periods(title)
    if any(said.month or said.at_date or said.offset or said.count for said in mentions):
        return None
    lengths = {said.months or (3 if said.quarter else 6) for said in mentions if has_length(said)}
    is_clear = lengths in ({3}, {6}, {9}) and not any(said.year_to_date for said in mentions)
    return lengths.pop() if is_clear else None


def _is_signed(line: str, clock: Clock) -> bool:
    """The auditors date their opinion after the year's end, on the line above the statements."""
    said = timing_of(line).mention
    if not (said and clock.period and said.said.keys() == {"month", "day", "day_year"}):
        return False
    day = resolve(said, clock.calendar, None)
    return day is not None and day.end > clock.period.end and not day.ends_with(clock.period)


def _main_mention(text: str, clock: Clock, nth: int) -> Mention | None:
    timing = timing_of(text := clock.calendar.spelling.settle(text))
    if not timing.says_anything or clock.calendar.spelling.leaves_open(text):
        return None
    if timing.is_whole and timing.mention and timing.mention.start:
        return timing.mention
    located = [
        (mention, period)
        for mention, period in locate_periods(text, clock.calendar, clock.period)
        if mention.offset is None and not clock.is_future(period)
        if timing.is_whole or not (mention.is_length or (mention.day == 1 and not mention.has_year))
    ]
    if not located:
        return timing.mention if timing.is_whole else None
    dates = [pair for pair in located if pair[0].month]
    choices = dates or located
    mention, period = choices[min(nth, len(choices) - 1)]
    if len({period.start is None for _, period in located}) > 1:
        # "For 2024 and as of December 31, 2024" leaves it to each row.
        mention = replace(mention, at_date=False, months=None, weeks=None)
    calendar = clock.calendar
    year = calendar.fiscal_year(period.end)
    is_yearly = mention.has_year and period.months in (0, 12) and not mention.start
    if is_yearly and calendar.in_force(year).year(year).ends_with(period):
        # The other years of a 52/53-week calendar end on other days.
        at_date = mention.at_date or (period.start is None and len(dates) == len(located))
        return replace(
            mention,
            year=year,
            day_year=None,
            fiscal=True,
            by_end=False,
            at_date=at_date,
            weeks=None,
        )
    return mention
