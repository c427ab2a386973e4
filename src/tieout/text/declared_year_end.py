"""The calendar that a file declares in so many words, without dating any year."""

import re

from tieout.text.fiscal_calendar import FiscalCalendar
from tieout.text.period import MONTH_NAMES, MONTH_PATTERN, day_in_month

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAY = r"(?:\d\d?(?:st|nd|rd|th)? )?"
_DECLARED = re.compile(
    r"(?:(?:fiscal|financial|reporting|accounting) years?|fy(?=e| end)|year(?=[ -]end(?::| is)))"
    r"(?:(?:e|[ -]end(?:s|ing)?)(?::| is| on| in)*"
    rf"(?: the (?P<which>last |final )?(?P<weekday>{'|'.join(_WEEKDAYS)})"
    r" (?:in|of|(?:closest|nearest)(?: to)?(?: the (?:end|last day) of)?))?"
    rf"|(?::| is| runs)(?: from)? {_DAY}(?:{MONTH_PATTERN})(?: \d\d?)?(?: ?[-–]| to| through))"
    rf" ?(?P<before>{_DAY})(?P<month>{MONTH_PATTERN})\b(?: (?P<after>\d\d?)\b)?"
)
_NAMED_FOR = re.compile(
    r"(?:named|referred to|designated|identified)[^.|]{0,60} (?:(begin|start|commence)|end)"
)
_LAST_RETAIL_MONTH = 2


def declared_calendar(text: str) -> FiscalCalendar | None:
    """From "our fiscal year ends on the last Saturday in September", in lower case."""
    match = _DECLARED.search(text)
    if not match:
        return None
    month = MONTH_NAMES.index(match["month"][:3].title()) + 1
    last = day_in_month(2001, month).day
    day = int(re.sub(r"\D", "", match["before"]) or match["after"] or last)
    if match["which"]:
        # A month's last Saturday is the one nearest the fourth day from its end.
        day = last - 3
    weekday = _WEEKDAYS.index(match["weekday"]) if match["weekday"] else None
    if not 0 < day <= 31 or (day < 15 and weekday is None):
        return None
    if day < 15:
        month, day = (month - 2) % 12 + 1, 31
    named = _NAMED_FOR.search(text, match.start(), match.end() + 200)
    is_open = not named and month <= _LAST_RETAIL_MONTH
    offset = -(is_open or bool(named and named[1]))
    return FiscalCalendar(month, 31 if day >= last else day, offset, weekday, is_named=not is_open)
