"""The columns of a grid: the periods that its lines print, and those that can be derived."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date

from tieout.errors import InputError
from tieout.financials.amounts import quarter_span
from tieout.financials.history import Combined
from tieout.financials.line_items import LineItem
from tieout.report.records import Report
from tieout.text.fiscal_calendar import FiscalCalendar
from tieout.text.period import Period

MOST_PERIODS = 400


def grid_periods(
    lines: Sequence[LineItem], report: Report, by: str | None, *, with_balances: bool = False
) -> list[Period]:
    """Years first, then years to date, then quarters, each from the oldest."""
    counts = Counter(fact.period for line in lines for fact in line.facts if fact.period)
    spans = sum(count for period, count in counts.items() if period.start)
    is_flow = 2 * spans > counts.total() or (with_balances and spans > 0)
    printed = [p for p, _ in counts.most_common() if bool(p.start) == is_flow]
    if len(printed) > MOST_PERIODS:
        raise InputError(f"A statement has over {MOST_PERIODS} periods. Keep those you need.")
    derivable = _derivable(printed, report.calendar) if by else ()
    periods = _distinct([*printed, *derivable], is_of_several=isinstance(report, Combined))
    return sorted((p for p in periods if _is_wanted(p, report.calendar, by)), key=_place)


def _derivable(printed: Iterable[Period], calendar: FiscalCalendar) -> Iterator[Period]:
    """Each quarter that the printed periods touch, and each year."""
    spans = (span for period in printed if (span := quarter_span(period, calendar)))
    for index in sorted({index for first, last in spans for index in range(first, last)}):
        year, quarter = divmod(index, 4)
        yield from (calendar.quarter(year, quarter + 1), calendar.year(year))


def _distinct(periods: Iterable[Period], *, is_of_several: bool) -> list[Period]:
    """Two filings may date one period a few days apart. Daily and weekly ones are distinct."""
    kept: list[Period] = []
    for period in dict.fromkeys(periods):
        is_long = period.months > 0 or (period.start is None and is_of_several)
        if not (is_long and any(period.matches(other) for other in kept)):
            kept.append(period)
    return kept


def _is_wanted(period: Period, calendar: FiscalCalendar, by: str | None) -> bool:
    if by not in ("year", "quarter"):
        return True
    if period.start:
        return period.months == (12 if by == "year" else 3)
    is_year_end = calendar.fiscal_quarter(period.end) == 4
    return calendar.ends_quarter(period.end) and (is_year_end or by == "quarter")


def _place(period: Period) -> tuple[int, date, int]:
    return {12: 0, 3: 2}.get(period.months, 1), period.end, period.days
