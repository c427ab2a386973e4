"""The period parser, for table headings, prose, speech and questions alike."""

import re
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from tieout.text.calendar_inference import infer_calendar
from tieout.text.fiscal_calendar import FiscalCalendar
from tieout.text.period import Period
from tieout.text.period_mentions import Mention, as_range, find_periods, lower
from tieout.text.period_resolution import resolve

__all__ = [
    "Mention",
    "as_one",
    "find_periods",
    "heading_period",
    "infer_calendar",
    "locate_periods",
    "periods_in",
]

_LISTED = re.compile(
    r"[\s,)-]{0,3}(?:(?:and|or|&|vs?\.?|versus|against|over|to|through|thru|[-–—/]"
    r"|(?:as )?compared (?:to|with))\s{0,2})?(?:(?:the|in|for)\s){0,2}"
)
_COMPARES = re.compile(
    r"\b(?:vs?|versus|than|from|over|against|compared?|to|on|and|or|since|above|below|ahead)\b"
)
_AGAINST = re.compile(
    r"\b(?:vs?|versus|than|from|against|compared?|since|above|below|ahead|and|about)\b"
    r"|\b(?:on|over|to)\s$"
)
_RULED_OUT = re.compile(r"(?:[(,]\s?not|rather than|instead of)\s(?:(?:the|in|for)\s){0,2}$")
_UP_TO = re.compile(r",?\s(?:(?:(?!compar|relative)[a-z]+\s){0,3}(?:to|through|thru)\s(?:the\s)?)?")
_FALLS_IN = re.compile(r"\b(?:came|comes?|fell|falls?|was|were)(?: \w+ed)? (?:in|from) (?:the )?$")
"""In "how much of 2023 sales came in Q4", the year and its quarter are two periods."""
_LONGEST_ASIDE = 60
"""Characters that may part two halves of one period: "Q2 revenue in 2023"."""


@lru_cache(maxsize=8192)
def heading_period(
    text: str,
    calendar: FiscalCalendar,
    default_months: int | None = None,
    anchor: Period | None = None,
) -> Period | None:
    """The period of a column, from its header rows joined top to bottom.

    A bare date is a balance, or the end of `default_months`. A bare year is the fiscal year, or
    its closing balance when `default_months` is 0. The anchor supplies a year that is left out.
    """
    whole = as_one([m for m in find_periods(calendar.spelling.settle(text)) if not m.comparison])
    if whole is None:
        return None
    if whole.is_bare_year and default_months == 0:
        whole = replace(whole, at_date=True)
    period = resolve(whole, calendar, anchor)
    if period and period.start is None and default_months and not whole.at_date:
        return calendar.ending(period.end, default_months)
    return period


def as_one(mentions: list[Mention]) -> Mention | None:
    """All that a heading's phrases say of its period. A range of dates narrows what it follows."""
    whole = next(iter(mentions), None)
    for before, mention in pairwise(mentions):
        days = as_range(before, mention) or mention
        if whole and days.start:
            year = days.day_year or whole.day_year
            whole = replace(days, day_year=year, year=None if year else whole.year)
        elif whole:
            whole = whole.joined(mention) or whole
    return whole


def periods_in(
    text: str, calendar: FiscalCalendar, anchor: Period | None, *, first_question: bool = False
) -> list[Period]:
    """Every period the text names, in order and once each. A range gives both its ends.

    What a mention leaves out comes from its neighbours, then from the anchor: the report's own
    period, or that of the previous question. Set `first_question` for a question that follows no
    other: "revenue last year", asked of an annual report, then means the year reported on.
    """
    located = locate_periods(text, calendar, anchor, first_question=first_question)
    return list(dict.fromkeys(period for _, period in located))


def locate_periods(
    text: str, calendar: FiscalCalendar, anchor: Period | None, *, first_question: bool = False
) -> list[tuple[Mention, Period]]:
    """As `periods_in`, with repeats kept and each period beside the mention that names it."""
    lowered = lower(text)
    found = find_periods(calendar.spelling.settle(text))
    mentions = [_as_known(mention, calendar) for mention in found if _is_meant(mention, lowered)]
    if not mentions:
        return []
    mentions = _join_parted(mentions, lowered)
    if first_question and anchor and len(mentions) == 1:
        mentions = [_as_asked(mentions[0], lowered, anchor)]
    located: list[tuple[Mention, Period]] = []
    stated = anchor
    for listed in _lists(mentions, lowered):
        for mention in _complete(listed):
            base = anchor
            if mention.offset or mention.same:
                base = located[-1][1] if mention.chained and located else stated
            period = resolve(mention, calendar, base)
            if period is None:
                continue
            if mention.count and mention.count > 1:
                first = calendar.shifted(period, -period.months * (mention.count - 1))
                located.append((mention, first))
            located.append((mention, period))
            if not mention.offset:
                stated = period
    return located


def _is_meant(mention: Mention, lowered: str) -> bool:
    """Not a comparison, nor the period ruled out in "2023 (not 2024)"."""
    start = mention.span[0]
    return not (mention.comparison or _RULED_OUT.search(lowered, max(start - 24, 0), start))


def _as_known(mention: Mention, calendar: FiscalCalendar) -> Mention:
    """Where either of two years may be "fiscal 2024", it is taken for neither."""
    if (
        calendar.is_named
        or not (mention.fiscal and mention.year)
        or mention.month
        or mention.by_end
    ):
        return mention
    return replace(mention, calendar_year=True)


def _as_asked(mention: Mention, lowered: str, anchor: Period) -> Mention:
    if mention.offset == 0 and mention.said.keys() <= {"offset", "fiscal"}:
        return Mention(mention.span, year_to_date=True)
    if not mention.last or mention.since or _AGAINST.search(lowered, 0, mention.span[0]):
        return mention
    if mention.offset == -anchor.months and not mention.same:
        return replace(mention, offset=0)
    return mention


def _join_parted(mentions: list[Mention], lowered: str) -> list[Mention]:
    """Joins "LTM" to "as of June 2023" across the words between.

    In "last year (FY25)" the brackets say what is meant, and stand for both.
    """
    joined = mentions[:1]
    for mention in mentions[1:]:
        before = joined[-1]
        aside = lowered[before.span[1] : mention.span[0]]
        whole = _belong_together(before, mention, aside) and before.joined(mention)
        explained = before.offset is not None and mention.has_year and aside.strip() == "("
        if whole and before.has_year and _FALLS_IN.search(aside):
            joined.append(replace(whole, span=mention.span))
        elif whole or explained:
            joined[-1] = whole or mention
        else:
            joined.append(mention)
    return joined


def _belong_together(first: Mention, second: Mention, aside: str) -> bool:
    runs_up_to = first.is_length and (first.trailing or first.year_to_date)
    if runs_up_to and (second.month or second.quarter) and _UP_TO.fullmatch(aside):
        return True
    if len(aside) > _LONGEST_ASIDE or second.since or second.closes_range:
        return False
    if aside == ", " and first.is_length and second.said.keys() <= {"offset", "last"}:
        return True
    if _COMPARES.search(aside) or re.search(r"[\d;?]|\.\s", aside) or aside.strip() in ",&/":
        return False
    if first.is_bare_year:
        return not second.has_year and bool(second.quarter or second.half or second.year_to_date)
    if first.has_year or first.offset is not None:
        return second.is_length and (second.trailing or second.year_to_date)
    if first.trailing or first.year_to_date:
        return True
    return second.is_bare_year or second.year_to_date or second.said.keys() == {"offset", "last"}


def _lists(mentions: list[Mention], lowered: str) -> list[list[Mention]]:
    """Runs of mentions with nothing between them but "and", "vs" or the like."""
    lists = [mentions[:1]]
    for mention in mentions[1:]:
        if _LISTED.fullmatch(lowered, lists[-1][-1].span[1], mention.span[0]):
            lists[-1].append(mention)
        else:
            lists.append([mention])
    return lists


def _complete(listed: list[Mention]) -> list[Mention]:
    """Gives each mention of a list what it leaves to the others."""
    if len(listed) == 1:
        return listed
    filled = listed[:1]
    for mention in listed[1:]:
        filled.append(_like(mention, filled[-1]))
    for index in reversed(range(len(filled) - 1)):
        filled[index] = _placed_by(filled[index], filled[index + 1])
    # "Three and six months ended June 30, 2023 and 2022" names four periods.
    if listed[0].is_length and listed[1].months and all(not later.months for later in listed[2:]):
        first = listed[0]
        also = [replace(later, months=first.months, weeks=first.weeks) for later in filled[2:]]
        return [filled[0], *also, *filled[1:]]
    return filled


def _like(mention: Mention, before: Mention) -> Mention:
    """The "2022" of "June 30, 2023 and 2022" takes all but its year from the mention before."""
    year = before.day_year or before.year
    if mention.is_bare_year and year is not None and mention.year != year:
        kept = replace(before, span=mention.span, closes_range=mention.closes_range)
        if before.day_year and not mention.fiscal:
            return replace(kept, year=None, day_year=mention.year)
        return mention if before.day_year else replace(kept, year=mention.year)
    if mention.month and before.month and not (mention.months or mention.at_date or mention.same):
        months = before.months or (3 if before.quarter else None)
        return replace(mention, months=months, weeks=before.weeks, year_to_date=before.year_to_date)
    if (mention.quarter or mention.half) and before.year and mention.offset is None:
        return replace(mention, year=mention.year or before.year)
    return mention


def _placed_by(mention: Mention, after: Mention) -> Mention:
    """The "Q2" of "Q2 vs Q1 2023" takes its year from the mention after."""
    if mention.has_year or mention.offset is not None or not after.has_year:
        return mention
    if after.month and not mention.month and (after.months or after.quarter):
        if mention.quarter and mention.quarter != 4 and after.months == 12:
            return replace(after, span=mention.span, quarter=mention.quarter)
        return replace(
            mention, month=after.month, day=after.day, day_year=after.day_year, year=after.year
        )
    if mention.month and after.month and after.day_year:
        wraps = mention.month > after.month and (after.closes_range or mention.month == 12)
        return replace(mention, day_year=after.day_year - wraps)
    same_part = (mention.quarter, mention.half) == (after.quarter, after.half)
    if (
        after.year is None
        or (after.is_bare_year and not after.fiscal)
        or (same_part and mention.months == after.months)
    ):
        return mention
    wraps = after.closes_range and (mention.quarter or 0) > (after.quarter or 4)
    return replace(mention, year=after.year - wraps, fiscal=after.fiscal)


def without_periods(text: str) -> str:
    for mention in reversed(find_periods(text)):
        text = f"{text[: mention.span[0]]} {text[mention.span[1] :]}"
    return text
