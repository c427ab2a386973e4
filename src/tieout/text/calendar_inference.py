"""Working out a company's fiscal calendar from the words of its report."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from datetime import date, timedelta
from itertools import islice

from tieout.text.date_spelling import infer_spelling
from tieout.text.declared_year_end import declared_calendar
from tieout.text.fiscal_calendar import FiscalCalendar
from tieout.text.period import UNEVEN_WEEKS_AS_MONTHS, Period, add_months, day_in_month
from tieout.text.period_mentions import Mention, find_periods, lower
from tieout.text.transition_period import find_transition
from tieout.text.year_names import with_year_names

Dated = list[tuple[Mention, date]]

# A report settles its calendar early and then repeats itself.
_MOST_PHRASES = 150
_OPENING_CHARACTERS = 6000
_REACH = 60
_ENDED = re.compile(r"end(?<![a-z]end)(?:ed|ing)\b")
_QUARTER_WEEKS = ((13, 13, 13), (12, 12, 12), (16, 12, 12), (12, 12, 16))
_FEWEST_PHRASES = 3
_INDIAN = re.compile(r"₹|\b(?:crores?|lakhs?|lacs|inr|rs\.? ?(?:in )?crs?)\b")
_MARCH = 3


def infer_calendar(texts: Iterable[str]) -> FiscalCalendar:
    """The calendar that a report's headings and paragraphs imply; by default the calendar year."""
    text = lower(" | ".join(texts))
    spelling = infer_spelling(text)
    phrases = [
        text[max(0, match.start() - _REACH) : match.end() + _REACH]
        for match in islice(_ENDED.finditer(text), _MOST_PHRASES)
    ]
    if len(phrases) < _FEWEST_PHRASES:
        # Its periods may be ranges of dates, or dates alone.
        phrases.append(text[:_OPENING_CHARACTERS])
    phrases = [spelling.settle(phrase) for phrase in phrases if not spelling.leaves_open(phrase)]
    mentions = [mention for phrase in phrases for mention in find_periods(phrase)]
    dated = _dated(mentions) or _yearly(mentions)
    # A heading's years are often in other cells. Any year will do to find the month.
    rough = [
        replace(m, day_year=2000, day=m.day or 31)
        for m in mentions
        if (m.day and not m.has_year) or (not m.day and (m.start or m.months == 12))
    ]
    month = _end_month(dated + _dated(rough), text)
    if not dated and (declared := declared_calendar(text)) and month in (None, declared.end_month):
        return replace(declared, spelling=spelling)
    month = month or _customary_month(mentions, text)
    year_ends = {Period(None, day) for mention, day in dated if mention.months == 12}
    if transition := find_transition(text, year_ends):
        month = _nearest_month_end(transition.end).month
    calendar = replace(_with_weeks(month, dated), transition=transition, spelling=spelling)
    return with_year_names(calendar, [day for _, day in dated], phrases, text)


def _yearly(mentions: list[Mention]) -> Dated:
    """Dates that stand a year apart, in a file that speaks of no shorter period, end its years."""
    if any(m.quarter or m.half or m.year_to_date or (m.months or 12) < 12 for m in mentions):
        return []
    dated = _dated([replace(m, months=12, day=m.day or 31) for m in mentions if m.day_year])
    ends = {_nearest_month_end(day) for _, day in dated}
    is_yearly = len(ends) > 1 and len({end.month for end in ends}) == 1
    days = {day.day for _, day in dated}
    return dated if is_yearly and days != {1} and days.isdisjoint(range(8, 24)) else []


def _customary_month(mentions: list[Mention], text: str) -> int:
    """A year called 2023-24 is no calendar year, and Indian law ends the year in March."""
    is_fiscal = any(m.fiscal for m in mentions) or "fy" in text[:_OPENING_CHARACTERS]
    is_indian = is_fiscal and _INDIAN.search(text, 0, _OPENING_CHARACTERS)
    is_split = 2 * sum(m.by_end for m in mentions) > len(mentions)
    return _MARCH if is_indian or is_split else 12


def _dated(mentions: list[Mention]) -> Dated:
    """The periods that end on a stated day."""
    return [
        (mention, day_in_month(year, mention.month, mention.day))
        for mention in mentions
        if mention.month
        and mention.day
        and (year := mention.day_year or mention.year)
        and (mention.months or mention.quarter or mention.fiscal)
    ]


def _nearest_month_end(day: date) -> date:
    earlier = day - timedelta(days=15)
    return day_in_month(earlier.year, earlier.month)


def _year_end(mention: Mention, day: date) -> date | None:
    """Roughly where a fiscal year ends, if this period shows it."""
    if mention.trailing:
        return None
    if mention.months == 12 or (mention.fiscal and not (mention.months or mention.quarter)):
        return day
    months = 3 * mention.quarter if mention.quarter else mention.months
    if months == 3 and not mention.quarter:
        return None
    if mention.weeks and mention.months in (6, 9):
        return day - timedelta(weeks=mention.weeks)
    return add_months(day, -months) if months in (3, 6, 9, 12) else None


def _end_month(dated: Dated, text: str) -> int | None:
    votes: Counter[int] = Counter()
    for mention, day in dated:
        if end := _year_end(mention, day):
            # Twelve months may be trailing ones, so a period within the year says more.
            votes[_nearest_month_end(end).month] += 1 if mention.months == 12 else 2
    quarter_ends = Counter(day for mention, day in dated if mention.months == 3)
    long_ends = [day for mention, day in dated if mention.weeks == 16]
    if long_ends and not votes:
        # A long fourth quarter is printed with its year, so one that stands alone is the first.
        return _nearest_month_end(long_ends[0] - timedelta(weeks=16)).month
    quarters = Counter(m.quarter for m in find_periods(text[:_OPENING_CHARACTERS]) if m.quarter)
    if quarter_ends and quarters:
        # A release says "second quarter" in its headline and "ended March 31" above its tables.
        [(day, times)], [(quarter, named)] = quarter_ends.most_common(1), quarters.most_common(1)
        votes[_nearest_month_end(add_months(day, -3 * quarter)).month] += min(times, named)
    return votes.most_common(1)[0][0] if votes else None


def _with_weeks(month: int, dated: Dated) -> FiscalCalendar:
    """A 52/53-week calendar where periods end on one weekday, and not with their months."""
    plain = FiscalCalendar(month)
    days = [day for _, day in dated]
    off_month_end = [day for day in days if day != day_in_month(day.year, day.month)]
    one_weekday = len(set(days)) > 2 and len({day.weekday() for day in days}) == 1
    if not off_month_end or (len(off_month_end) * 4 <= len(days) and not one_weekday):
        return plain
    weekday = Counter(day.weekday() for day in off_month_end).most_common(1)[0][0]
    year_ends = {
        day
        for mention, day in dated
        if _year_end(mention, day) == day and _nearest_month_end(day).month == month
    }
    if year_ends and all(day.weekday() != weekday for day in year_ends):
        latest = max(year_ends)
        return plain if latest.day >= 28 else FiscalCalendar(month, latest.day)
    uneven = any(mention.weeks in UNEVEN_WEEKS_AS_MONTHS for mention, _ in dated)
    last = day_in_month(2001, month).day
    # The weekday nearest the month's end, then its last in the month, then rarer rules.
    candidates = [
        FiscalCalendar(month, end_day, 0, weekday, weeks)
        for end_day in (31, last - 3, last - 1, last - 2, *range(last - 4, last - 15, -1))
        for weeks in (_QUARTER_WEEKS if uneven else _QUARTER_WEEKS[:1])
    ]
    distinct = set(days)
    return max(candidates, key=lambda c: sum(_ends_on(c, day) for day in distinct))


def _ends_on(calendar: FiscalCalendar, day: date) -> bool:
    return calendar.quarter(calendar.fiscal_year(day), calendar.fiscal_quarter(day)).end == day
