"""Working out a company's fiscal calendar from the words of its report."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from datetime import date, timedelta
from itertools import islice, pairwise

from tieout.text.fiscal_calendar import FiscalCalendar
from tieout.text.period import UNEVEN_WEEKS_AS_MONTHS, add_months, day_in_month
from tieout.text.period_mentions import Mention, find_periods, lower

Dated = list[tuple[Mention, date]]

# A report settles its calendar early and then repeats itself.
_MOST_PHRASES = 150
_OPENING_CHARACTERS = 6000
_REACH = 60
_ENDED = re.compile(r"end(?<![a-z]end)(?:ed|ing)\b")
_BEFORE_A_TRAILING_YEAR = re.compile(r"(?:\d,?|\bvs\.?|\bversus|\band)\s+(?=\d{4}\b)")
_QUARTER_WEEKS = ((13, 13, 13), (12, 12, 12), (16, 12, 12))
_LAST_RETAIL_MONTH = 2
_LAST_MONTH_NAMED_FOR_START = 6
"""A year that ends later lies mostly in the calendar year of its end."""
_FEWEST_NAMES = 4


def infer_calendar(texts: Iterable[str]) -> FiscalCalendar:
    """The calendar that a report's headings and paragraphs imply; by default the calendar year."""
    text = lower(" | ".join(texts))
    phrases = [
        text[max(0, match.start() - _REACH) : match.end() + _REACH]
        for match in islice(_ENDED.finditer(text), _MOST_PHRASES)
    ]
    mentions = [mention for phrase in phrases for mention in find_periods(phrase)]
    dated = _dated(mentions)
    # A heading's years are often in other cells. Any year will do to find the month.
    yearless = [replace(m, day_year=2000) for m in mentions if not m.has_year]
    month = _end_month(dated + _dated(yearless), text)
    calendar = _with_weeks(month, dated)
    return replace(calendar, name_offset=_name_offset(calendar, dated, phrases, text))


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


def _end_month(dated: Dated, text: str) -> int:
    votes: Counter[int] = Counter()
    for mention, day in dated:
        if end := _year_end(mention, day):
            # Twelve months may be trailing ones, so a period within the year says more.
            votes[_nearest_month_end(end).month] += 1 if mention.months == 12 else 2
    quarter_ends = Counter(day for mention, day in dated if mention.months == 3)
    quarters = Counter(m.quarter for m in find_periods(text[:_OPENING_CHARACTERS]) if m.quarter)
    if quarter_ends and quarters:
        # A release says "second quarter" in its headline and "ended March 31" above its tables.
        [(day, times)], [(quarter, named)] = quarter_ends.most_common(1), quarters.most_common(1)
        votes[_nearest_month_end(add_months(day, -3 * quarter)).month] += min(times, named)
    return votes.most_common(1)[0][0] if votes else 12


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


def _name_offset(calendar: FiscalCalendar, dated: Dated, phrases: list[str], text: str) -> int:
    """Whether years are named for their start, by what the report calls its own year."""
    if calendar.end_month > _LAST_MONTH_NAMED_FOR_START or not dated:
        return 0
    stated = Counter(
        offset
        for phrase in phrases
        for year, day in _named_dates(phrase)
        if (offset := year - calendar.fiscal_year(day)) in (0, -1)
    )
    if calendar.end_month > _LAST_RETAIL_MONTH:
        return -1 if stated[-1] > 2 * stated[0] + 1 else 0
    if stated[0] != stated[-1]:
        return stated.most_common(1)[0][0]
    days = Counter(day for _, day in dated)
    often = max(days.values())
    own_year = calendar.fiscal_year(max(day for day, n in days.items() if n * 3 >= often))
    for before in ("(?:fiscal|fiscal year|fy|quarter|quarter of|q[1-4]) ?", r"(?:in|for|during) "):
        by_end, by_start = (
            len(re.findall(rf"{before}{year}\b", text)) for year in (own_year, own_year - 1)
        )
        if by_end + by_start >= _FEWEST_NAMES:
            return -1 if by_end * 2 < by_start else 0
    return 0


def _named_dates(phrase: str) -> list[tuple[int, date]]:
    """From "fiscal 2024 ended February 2, 2025" and "ended February 2, 2025 (fiscal 2024)"."""
    # Where headings run together, the last year of one is not the name of the next.
    borrowed = {found.end() for found in _BEFORE_A_TRAILING_YEAR.finditer(phrase)}
    mentions = [each for each in find_periods(phrase) if each.span[0] not in borrowed]
    pairs = [(m.year, day) for m, day in _dated(mentions) if m.year and m.day_year]
    for first, second in pairwise(mentions):
        between = phrase[first.span[1] : second.span[0]]
        if first.is_bare_year and re.fullmatch(
            r"[\s,(\"”]{1,4}(?:which |that )?(?:ended|ending)\s(?:on )?", between
        ):
            name, dated = first, second
        elif first.months == 12 and second.is_bare_year and re.fullmatch(r"\s?\([\"“]?", between):
            name, dated = second, first
        else:
            continue
        if name.year and dated.day_year and dated.month and dated.day:
            pairs.append((name.year, day_in_month(dated.day_year, dated.month, dated.day)))
    return pairs
