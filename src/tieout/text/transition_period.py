"""The short period between two fiscal years, left by a company that moved its year's end."""

import re
from itertools import islice

from tieout.text.fiscal_calendar import FiscalCalendar
from tieout.text.period import DAY, Period, add_months
from tieout.text.period_mentions import find_periods
from tieout.text.period_resolution import resolve

_NAMED = re.compile(r"transition(?:al)? period")
_MOVED = re.compile(
    r"chang\w+ (?:[\w’']+ ){0,3}(?:(?:fiscal|financial) year|year.end|accounting reference)"
    r"|for the transition period (?:from|ended) [a-z\d]|\(transition period\)"
    r"|(?:\| |month )transition period ended"
)
_MOST_PHRASES = 20
_REACH, _NEAR = 120, 30


def find_transition(text: str, year_ends: set[Period]) -> Period | None:
    """`text` is in lower case, and `year_ends` holds the days on which it says that years end."""
    for match in islice(_NAMED.finditer(text), _MOST_PHRASES):
        start = max(match.start() - _REACH, 0)
        mentions = find_periods(text[start : match.end() + _REACH])
        distance = {
            mention: max(
                match.start() - start - mention.span[1], start + mention.span[0] - match.end()
            )
            for mention in mentions
            if mention.day_year and mention.months != 12
        }
        for mention in sorted(distance, key=distance.__getitem__)[:1]:
            period = resolve(mention, FiscalCalendar(), None) if distance[mention] < _NEAR else None
            if period and (whole := _between_years(period, year_ends)):
                # Contracts and accounting rules have transition periods too.
                return whole if _MOVED.search(text) else None
    return None


def _between_years(period: Period, year_ends: set[Period]) -> Period | None:
    """The period, if the old years stop where it starts. One with no start follows the last."""
    earlier = [day.end for day in year_ends if add_months(period.end, -12) < day.end < period.end]
    start = period.start or (max(earlier) + DAY if earlier else None)
    if start is None or not 0 < Period(start, period.end).months < 12:
        return None
    goes_on = Period(None, add_months(start - DAY, 12))
    return None if any(map(goes_on.ends_with, year_ends)) else Period(start, period.end)
