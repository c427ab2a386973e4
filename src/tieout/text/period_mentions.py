"""Finding where a text speaks of time, and what it says there."""

import re
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from operator import attrgetter
from typing import Literal

from tieout.text.period import DAY, Period, day_in_month
from tieout.text.period_words import Role, Said, Word, time_words
from tieout.text.quick_records import quick


@quick
@dataclass(frozen=True, slots=True)
class Mention:
    """What one phrase says about time. Whatever it leaves unsaid is None or False."""

    span: tuple[int, int]
    year: int | None = None
    """A year named apart from any date: "2023", "FY23"."""
    fiscal: bool = False
    by_end: bool = False
    """The year is the one it ends in, whatever the company calls it: "2023/24"."""
    calendar_year: bool = False
    abbreviated: bool = False
    """The year is two bare digits, as in "24 vs 23", which outside a question may be counts."""
    month: int | None = None
    day: int | None = None
    day_year: int | None = None
    """The calendar year written in a date."""
    quarter: int | None = None
    half: int | None = None
    months: int | None = None
    """The length. "The quarter" is 3, "full year" 12, "26 weeks" 6."""
    weeks: int | None = None
    start: tuple[int, int] | None = None
    """The month and day on which a range of dates opens: "April 1 to June 30"."""
    transition: bool = False
    """The short period left by a change of the year's end."""
    year_to_date: bool = False
    trailing: bool = False
    at_date: bool = False
    """A balance: "as of", "end of", "year-end"."""
    opening: bool = False
    """The balance before the period: "beginning of"."""
    since: bool = False
    same: bool = False
    """As long as the period under discussion: "the same period"."""
    offset: int | None = None
    """In months from the period under discussion: "a year earlier" is -12, "this year" 0."""
    last: bool = False
    """Said with "last" or "past", which may also mean the latest one reported."""
    chained: bool = False
    """The offset counts from the mention before: "the year before that"."""
    count: int | None = None
    """So many periods up to the latest: "the last three years"."""
    closes_range: bool = False
    """The far end of a range that the mention before opens: "2019-2021"."""
    comparison: Literal["year", "quarter"] | None = None
    """YoY or QoQ. Such a mention names no period."""

    @property
    def said(self) -> Said:
        pairs = zip(_FIELDS, _VALUES(self), strict=True)
        return {name: value for name, value in pairs if value is not None and value is not False}

    @property
    def has_year(self) -> bool:
        return self.year is not None or self.day_year is not None

    @property
    def is_bare_year(self) -> bool:
        """Whether it names a year and nothing within it."""
        return self.year is not None and self.said.keys() <= _YEAR_FIELDS

    @property
    def is_length(self) -> bool:
        """Whether it says how long, and not when."""
        return self.said.keys() <= _LENGTH_FIELDS

    def joined(self, later: "Mention") -> "Mention | None":
        """Both as one mention, or None where they contradict each other."""
        said, more = self.said, later.said
        if _conflict(said, more):
            return None
        return Mention((self.span[0], later.span[1]), **(more | said))


_FIELDS = tuple(field.name for field in fields(Mention))[1:]
_VALUES = attrgetter(*_FIELDS)
_YEAR_FIELDS = {"year", "fiscal", "by_end", "calendar_year", "abbreviated", "closes_range", "since"}
_LENGTH_FIELDS = {"months", "weeks", "year_to_date", "trailing"}
_PLACES_YEAR = {"year", "day_year", "offset"}
_SAID_ONCE = {"year", "month", "quarter", "half", "offset", "count"}
_GLUE = re.compile(
    r"(?:['’]s)?\s{0,4}"
    r"(?:(?:end(?:ed|ing|s)(?: on)?|end|of|in|for|the|our|its)[\s:,]{1,4}){0,3}"
)
_LOOSE_GLUE = re.compile(r"\.?[\s,:(\-–—]{0,4}['’]?|\s(?:to|through|thru)\s")
_RANGE = re.compile(
    r"(?:\s\([a-z ]*(?:inception|incorporation|formation|commencement|acquisition)[a-z ]*\)|\))?"
    r"(?:\.?\s?[-–—~〜]\s?|,?\s(?:to|through|thru|until)\s(?:the\s)?)"
)
_ENDED = re.compile(r"\bend(?:ed|ing)\b")
_ORDINARY_MONTHS = (3, 6, 9, 12)
_LONGEST_CACHED = 400
_ANY_YEAR = 2001


def lower(text: str) -> str:
    """Lower case with every character in its place; only the dotted capital I would grow."""
    return text.replace("İ", "I").lower()


def find_periods(text: str) -> list[Mention]:
    """Every phrase about time, in order."""
    return list(_find_cached(text) if len(text) <= _LONGEST_CACHED else _find(text))


def _find(text: str) -> tuple[Mention, ...]:
    lowered = lower(text)
    mentions: list[Mention] = []
    for phrase in _phrases(lowered):
        mention = _mention(phrase, lowered)
        if mention is None:
            continue
        before = mentions[-1] if mentions else None
        if before and _RANGE.fullmatch(lowered, before.span[1], mention.span[0]):
            mention = replace(mention, closes_range=not mention.comparison)
            whole = as_range(before, mention)
            if whole and _is_plainly_a_span(before, whole):
                mentions[-1] = whole
                continue
        mentions.append(mention)
    return tuple(mentions)


def as_range(first: Mention, last: Mention) -> Mention | None:
    """The one period that runs from the first date to the last, if they are the ends of a range."""
    days = _days_of(first, last) if last.closes_range else None
    if days is None or days.start is None or not 1 < days.days < 600:
        return None
    if last.months or last.quarter or first.at_date or first.months not in (None, days.months):
        return None
    return replace(
        last,
        span=(first.span[0], last.span[1]),
        day_year=days.end.year if first.day_year else last.day_year,
        months=max(days.months, 1),
        start=(days.start.month, days.start.day),
        closes_range=False,
    )


def _days_of(first: Mention, last: Mention) -> Period | None:
    if not (first.month and last.month) or (first.day is None) != (last.day is None):
        return None
    wraps = (first.month, first.day or 0) > (last.month, last.day or 0)
    year = last.day_year or (first.day_year or _ANY_YEAR) + wraps
    start = day_in_month(first.day_year or year - wraps, first.month, first.day or 1)
    return Period(start, day_in_month(year, last.month, last.day or 31))


def _is_plainly_a_span(first: Mention, whole: Mention) -> bool:
    """Not "from June 30 to December 31", which compares two balances."""
    days = _days_of(first, whole)
    if days is None or not first.day:
        return whole.months == 12
    is_in_weeks = whole.has_year and days.days % 7 == 0 and days.months >= 3
    ends_month = (days.end + DAY).day == 1
    return (first.day == 1 and ends_month) or (is_in_weeks and not ends_month)


# A daily sheet has tens of thousands of heads, and each is read several times.
_find_cached = lru_cache(maxsize=1 << 16)(_find)


def _phrases(lowered: str) -> list[list[Word]]:
    """Runs of words that speak of one period."""
    phrases: list[list[Word]] = []
    said: Said = {}
    for word in time_words(lowered):
        if phrases and _continues(phrases[-1][-1], said, word, lowered):
            phrases[-1].append(word)
            said = word.said | said
        else:
            phrases.append([word])
            said = word.said
    return phrases


def _continues(before: Word, said: Said, word: Word, lowered: str) -> bool:
    if Role.ALONE in (before.role, word.role) or _conflict(said, word.said):
        return False
    if word.role is Role.PREFIX and before.role is not Role.PREFIX:
        return False
    gap = lowered[before.end : word.start]
    if "month" in word.said and "year" in said:
        return bool(_GLUE.fullmatch(gap) and _ENDED.search(gap))
    if _GLUE.fullmatch(gap):
        return True
    if not _LOOSE_GLUE.fullmatch(gap) or said.keys() & _PLACES_YEAR:
        return False
    if said.keys() <= _LENGTH_FIELDS and "month" in word.said:
        return True
    return "year" in word.said and word.said.keys() <= _YEAR_FIELDS and "t" not in gap


def _conflict(said: Said, more: Said) -> bool:
    both = said.keys() | more.keys()
    return bool(
        said.keys() & more.keys() & _SAID_ONCE
        or ("months" in said and "months" in more and _lengths_differ(said, more))
        or {"quarter", "half"} <= both
        or ("offset" in both and both & {"year", "day_year"})
        or ("day_year" in said and "year" in more)
        or "comparison" in both
    )


def _lengths_differ(said: Said, more: Said) -> bool:
    # In "the first nine months of the year", the year only says where the months lie.
    within = more == {"months": 12} and said["months"] < 12
    return said["months"] != more["months"] and not within


def _mention(phrase: list[Word], lowered: str) -> Mention | None:
    roles = [word.role for word in phrase]
    said: Said = {}
    for word in phrase:
        said = word.said | said
    start, end = phrase[0].start, phrase[-1].end
    if Role.WHOLE not in roles and Role.ALONE not in roles:
        if Role.PART not in roles or len(roles) < 2:
            return None
    elif said.keys() <= _LENGTH_FIELDS and not _is_reporting_length(said):
        return None
    if "at_date" in said and _ENDED.search(lowered, start, end) and "of" not in lowered[start:end]:
        del said["at_date"]
    return Mention((start, end), **said)


def _is_reporting_length(said: Said) -> bool:
    """A bare "18 months" is the term of something, not a period that is reported on."""
    return said.get("months", 3) in _ORDINARY_MONTHS or "trailing" in said
