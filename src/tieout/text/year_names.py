"""Whether a company names its fiscal year for the calendar year of its start or of its end."""

import re
from collections import Counter
from dataclasses import replace
from datetime import date
from itertools import islice, pairwise

from tieout.text.fiscal_calendar import FiscalCalendar
from tieout.text.period import MONTH_PATTERN, day_in_month
from tieout.text.period_mentions import Mention, find_periods

_LAST_RETAIL_MONTH = 2
_LAST_MONTH_NAMED_FOR_START = 6
"""A year that ends later lies mostly in the calendar year of its end."""
_FEWEST_NAMES = 4
_MOST_DEFINITIONS = 40
_REACH = 100
_OPENING_CHARACTERS = 20_000
_YEN = re.compile(r"(?:illions?|thousands) (?:of )?(?:japanese )?yen\b|\((?:¥|jpy|yen)")
_BEFORE_A_TRAILING_YEAR = re.compile(r"(?:\d,?|\bvs\.?|\bversus|\band)\s+(?=\d{4}\b)")
_NAME = r"f(?:y\s?|iscal\s(?:year\s)?)(?:19|20)?\d\d"
_DEFINED = re.compile(
    rf"{_NAME}(?:[\"”’')]|,?\s?\(|\s(?:refer|mean|is|was|repres|consis|cover|{MONTH_PATTERN}|\d))"
)
_NAME_THEN_DAYS = re.compile(
    r"[\s,:(\"”’']{1,4}(?:(?:which|that|refers?|are|is|was|to|means?|represents?|consist(?:s|ed)"
    r"|of|covers?|the|our|an?|from|ended|ending|ends|on)\s){0,6}"
)
_DAYS_THEN_NAME = re.compile(
    r",?\s?\((?:hereinafter,? |or )?[\"“‘']?|[\s,(]{1,3}(?:(?:which|is|are|was|we|refer(?:red)?|to"
    r"|herein|hereinafter)\s){0,6}as\s[\"“‘']?"
)
_NAME_ENDS = re.compile(r"[\"”’'),.;]|\s(?:and|or|\|)|$")
_FISCAL = "(?:fiscal|fiscal year|fy|quarter|quarter of|q[1-4]) ?"


def with_year_names(
    calendar: FiscalCalendar, days: list[date], phrases: list[str], text: str
) -> FiscalCalendar:
    """`days` end the report's periods, and `phrases` are the parts of its text that say so."""
    if calendar.end_month > _LAST_MONTH_NAMED_FOR_START or not days:
        return calendar
    defined = [
        text[max(match.start() - _REACH, 0) : match.end() + _REACH]
        for match in islice(_DEFINED.finditer(text), _MOST_DEFINITIONS)
    ]
    stated = Counter(
        year - calendar.fiscal_year(day)
        for phrase in (*phrases, *defined)
        for year, day in _named_dates(phrase)
    )
    is_retail = calendar.end_month <= _LAST_RETAIL_MONTH
    if stated[0] != stated[-1] or not (is_retail or _in_yen(text)):
        margin = 1 if is_retail else 2
        return replace(calendar, name_offset=-(stated[-1] > margin * stated[0]))
    counts = Counter(days)
    often = max(counts.values())
    own_year = calendar.fiscal_year(max(day for day, n in counts.items() if n * 3 >= often))
    for before in (_FISCAL, r"(?:in|for|during) ") if is_retail else (_FISCAL,):
        by_end, by_start = _uses(before, own_year, text)
        if by_end + by_start >= _FEWEST_NAMES:
            return replace(calendar, name_offset=-(by_end * 2 < by_start))
    by_end, by_start = _uses(_FISCAL, own_year, text)
    if by_end or by_start:
        return replace(calendar, name_offset=-(not by_end))
    if not is_retail:
        return replace(calendar, is_named=False)
    # Such a year lies almost wholly in the year of its start, unless a head calls it otherwise.
    by_end, _ = _uses(r"(?<!\d, )(?<![a-z] )(?<![\d/.-])", own_year, text)
    return replace(calendar, name_offset=-(not by_end), is_named=False)


def _in_yen(text: str) -> bool:
    """Japanese companies name a year to March in both ways."""
    return _YEN.search(text, 0, _OPENING_CHARACTERS) is not None


def _uses(before: str, year: int, text: str) -> tuple[int, int]:
    """How often the year is named, and how often the one before."""
    short = r"|(?<=fy){0:02}\b" if before is _FISCAL else ""
    own, earlier = (
        len(re.findall(rf"{before}(?:{n}\b{short.format(n % 100)})", text))
        for n in (year, year - 1)
    )
    return own, earlier


def _named_dates(phrase: str) -> list[tuple[int, date]]:
    """From "fiscal 2024 ended February 2, 2025" and "ended February 2, 2025 (fiscal 2024)"."""
    # Where headings run together, the last year of one is not the name of the next.
    borrowed = {found.end() for found in _BEFORE_A_TRAILING_YEAR.finditer(phrase)}
    mentions = [
        each for each in find_periods(phrase) if not (each.span[0] in borrowed or each.by_end)
    ]
    pairs = [(mention, mention) for mention in mentions]
    for first, second in pairwise(mentions):
        between = phrase[first.span[1] : second.span[0]]
        is_called = second.months or "end" in between or (first.fiscal and len(between) < 3)
        if _is_a_name(first) and is_called and _NAME_THEN_DAYS.fullmatch(between):
            pairs.append((first, second))
        elif first.day and _is_a_name(second) and _DAYS_THEN_NAME.fullmatch(between):
            # "(2021: 0.3 pence)" gives last year's figure, and no name.
            is_alone = _NAME_ENDS.match(phrase, second.span[1])
            if is_alone and (first.months == 12 or second.fiscal):
                pairs.append((second, first))
    return [
        (name.year, day_in_month(dated.day_year, dated.month, dated.day or 31))
        for name, dated in pairs
        if name.year and dated.day_year and dated.month
    ]


def _is_a_name(mention: Mention) -> bool:
    return mention.year is not None and mention.month is None
