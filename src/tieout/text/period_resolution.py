"""Turning one mention into days, by the fiscal calendar and the period under discussion."""

from dataclasses import replace
from datetime import date, timedelta

from tieout.text.fiscal_calendar import FiscalCalendar
from tieout.text.period import DAY, SLACK_DAYS, Period, day_in_month
from tieout.text.period_mentions import Mention

_SLACK = timedelta(days=SLACK_DAYS)
_LONGEST_MONTH = 31


def resolve(mention: Mention, calendar: FiscalCalendar, anchor: Period | None) -> Period | None:
    """None where the mention leaves something open and there is no anchor to settle it."""
    if mention.comparison:
        return None
    if mention.transition and not mention.month:
        return calendar.transition
    if mention.calendar_year:
        calendar = FiscalCalendar()
    elif mention.year is not None:
        calendar = calendar.in_force(mention.year)
        if mention.by_end:
            mention = replace(mention, year=mention.year + calendar.name_offset)
    if mention.offset is not None:
        period = anchor and _relative(mention, calendar, anchor)
    elif mention.month is not None:
        period = _dated(mention, mention.month, calendar, anchor)
    else:
        period = _named(mention, calendar, anchor)
    if period is None or period.start is None:
        return period
    if mention.opening:
        return Period(None, period.start - DAY)
    # "LTM as of June" is still twelve months.
    if mention.at_date and not (mention.trailing or mention.year_to_date):
        return Period(None, period.end)
    return period


def latest_year(calendar: FiscalCalendar, day: date) -> Period:
    """The last fiscal year that is complete on that day."""
    year = calendar.year(calendar.fiscal_year(day))
    return year if year.end <= day + _SLACK else calendar.shifted(year, -12)


def _relative(mention: Mention, calendar: FiscalCalendar, anchor: Period) -> Period | None:
    offset = mention.offset or 0
    rest = replace(mention, offset=None)
    placed = mention.quarter or mention.half or mention.month or mention.year_to_date
    year_end = mention.at_date and offset % 12 == 0 and not (mention.same or mention.months == 3)
    if placed:
        year = calendar.fiscal_year(anchor.end) + offset // 12
        return resolve(replace(rest, year=year, fiscal=True), calendar, anchor)
    if (mention.fiscal or year_end) and mention.months in (None, 12) and not mention.same:
        return calendar.year(calendar.fiscal_year(anchor.end) + offset // 12)
    if offset % 12 and anchor.months > 3:
        anchor = calendar.ending(anchor.end, 3)
    shifted = calendar.shifted(anchor, offset)
    return _named(rest, calendar, shifted) if mention.months else shifted


def _dated(
    mention: Mention, month: int, calendar: FiscalCalendar, anchor: Period | None
) -> Period | None:
    end = _day(mention, month, calendar, anchor)
    if end is None:
        return None
    if mention.start and mention.months:
        near = end - timedelta(days=30 * mention.months)
        starts = (day_in_month(end.year - back, *mention.start) for back in range(3))
        return Period(min(starts, key=lambda start: abs(start - near)), end)
    if (mention.quarter or mention.half) and mention.months == 12 and not mention.trailing:
        year = calendar.fiscal_year(end)
        return _named(
            Mention(mention.span, year, quarter=mention.quarter, half=mention.half), calendar, None
        )
    if mention.weeks:
        return Period(end - timedelta(weeks=mention.weeks) + DAY, end)
    if mention.year_to_date and not mention.months:
        return calendar.year_to_date(end)
    if mention.months or mention.quarter or mention.half:
        return calendar.ending(end, mention.months or (3 if mention.quarter else 6))
    if mention.same and not mention.at_date:
        return calendar.ending(end, anchor.months if anchor else 0)
    if anchor and 0 < anchor.days <= _LONGEST_MONTH and not mention.at_date:
        # Among daily or monthly figures, "March 2024" is the month, and no balance at its end.
        if mention.day is None:
            return Period(day_in_month(end.year, month, 1), day_in_month(end.year, month))
        if anchor.days == 1:
            return Period(end, end)
    names_its_year = mention.fiscal and mention.day_year and calendar.fiscal_quarter(end) == 4
    return calendar.ending(end, 12 if names_its_year else 0)


def _day(
    mention: Mention, month: int, calendar: FiscalCalendar, anchor: Period | None
) -> date | None:
    def in_year(year: int) -> date:
        day = day_in_month(year, month, mention.day or 31)
        if mention.day is None and not mention.start and calendar.ends_quarter(day):
            return calendar.quarter(calendar.fiscal_year(day), calendar.fiscal_quarter(day)).end
        return day

    if mention.day_year is not None:
        return in_year(mention.day_year)
    if mention.year is not None:
        day = in_year(mention.year)
        ahead = calendar.fiscal_year(day) - mention.year if mention.fiscal else 0
        return in_year(mention.year - ahead)
    if anchor is None:
        return None
    latest = anchor.end - _SLACK if mention.since else anchor.end + _SLACK
    day = in_year(latest.year)
    return day if day <= latest else in_year(latest.year - 1)


def _named(mention: Mention, calendar: FiscalCalendar, anchor: Period | None) -> Period | None:
    """A period given by its place in a fiscal year."""
    if mention.year is not None:
        year = mention.year
        anchor = anchor and calendar.shifted(anchor, 12 * (year - calendar.fiscal_year(anchor.end)))
    elif anchor is not None:
        year = _implied_year(mention, calendar, anchor)
    else:
        return None
    months = mention.months
    if mention.quarter or mention.half:
        end = calendar.quarter(year, mention.quarter or 2 * (mention.half or 0)).end
        if mention.year_to_date:
            return calendar.year_to_date(end)
        if months and (mention.trailing or months in (6, 9)):
            return calendar.ending(end, months)
        return calendar.ending(end, 3 if mention.quarter else 6)
    if mention.trailing and months and anchor:
        return calendar.ending(anchor.end, months)
    if months in (6, 9) or (months == 3 and mention.year_to_date):
        return calendar.year_to_date(calendar.quarter(year, months // 3).end)
    if months == 12 or not (months or mention.year_to_date or mention.same):
        return calendar.year(year)
    if anchor is None:
        return None
    if months:
        return calendar.ending(anchor.end, months) if months == 3 else None
    return calendar.year_to_date(anchor.end) if mention.year_to_date else anchor


def _implied_year(mention: Mention, calendar: FiscalCalendar, anchor: Period) -> int:
    year = calendar.fiscal_year(anchor.end)
    if mention.quarter == 4 and calendar.fiscal_quarter(anchor.end) == 1:
        return year - 1
    if mention.quarter or mention.half or mention.months != 12 or mention.opening:
        return year
    if mention.since and mention.at_date:
        return year - 1
    if mention.at_date or mention.count:
        return calendar.fiscal_year(latest_year(calendar, anchor.end).end)
    return year
