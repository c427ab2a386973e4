"""The periods that a calculation may need, given what its query says about time."""

from tieout.questions.query import Trend, When
from tieout.report.records import Report
from tieout.text.fiscal_calendar import FiscalCalendar
from tieout.text.period import Period

Periods = tuple[Period | None, ...]
"""Latest first. None stands for whichever period a line has last."""

MOST_PERIODS = 20


def timings(when: When, trend: Trend, report: Report) -> list[tuple[float, Periods]]:
    """The sets of periods that may be meant, each with its odds, best first."""
    if trend in ("sum", "average"):
        return [(1, periods) for periods in [run_of(when, report)] if len(periods) > 1]
    calendar, latest = report.calendar, _latest(when, report, trend)
    if trend == "level":
        unsaid: list[tuple[float, Periods]] = [] if when.periods else [(0.7, (None,))]
        return [(odds, (period,)) for odds, period in latest] + unsaid
    if when.base or len(when.periods) > 1:
        base = when.base or when.periods[-1]
        pairs = [
            (odds * chance, (now, then))
            for odds, now in latest
            for chance, then in _like(base, now, calendar, when.is_counted and trend == "cagr")
        ]
    else:
        pairs = _implied_pairs(when, latest, trend, calendar)
    return [(odds, pair) for odds, pair in pairs if pair[1].end < pair[0].end]


def run_of(when: When, report: Report) -> tuple[Period, ...]:
    """Every period of a list or a range, latest first."""
    calendar = report.calendar
    last = when.periods[0] if when.periods else report.period
    if last is None:
        return ()
    if len(when.periods) > 1 and not (when.is_range or when.by_quarter):
        return when.periods
    first = when.base or (when.periods[-1] if when.periods else last)
    if when.years and first is last:
        first = calendar.shifted(last, -12 * (when.years - 1))
    apart = round((last.end - first.end).days / 30.44)
    step = 12 if when.years else last.months or (12 if apart % 12 == 0 else 3)
    count = apart // step + 1
    if when.by_quarter or not apart:
        step, count, last = 3, (apart + first.months) // 3, calendar.ending(last.end, 3)
    return tuple(calendar.shifted(last, -step * n) for n in range(min(count, MOST_PERIODS)))


def is_ahead(period: Period | None, report: Report) -> bool:
    own = report.period
    return bool(period and own and period.end > own.end and not period.ends_with(own))


def _latest(when: When, report: Report, trend: Trend) -> list[tuple[float, Period]]:
    """Where no length is said, a line that is printed only for the year to date serves too."""
    calendar, own = report.calendar, report.period
    named = when.periods[0] if when.periods else None
    if named and named.start and when.has_length:
        return [(1, named)]
    end = named.end if named else own.end if own else None
    if end is None:
        return []
    quarter, to_date = calendar.ending(end, 3), calendar.year_to_date(end)
    usual = to_date if own and own.months > 3 else quarter
    if not named and trend != "level" and when.step == 3:
        return [(1, quarter)]
    first = named or (Period(None, end) if when.base and not when.base.start else own) or usual
    spans = [usual, to_date, quarter] if calendar.ends_quarter(end) else []
    others = [span for span in dict.fromkeys(spans) if not span.matches(first)]
    return [(1, first), *((0.7 if span == quarter != usual else 0.95, span) for span in others)]


def _like(
    base: Period, now: Period, calendar: FiscalCalendar, counts_steps: bool
) -> list[tuple[float, Period]]:
    """Bases as long as the period that they are compared with."""
    if counts_steps:
        # Growth over two years takes three figures, but over three it is often said of three.
        is_long = (now.end - base.end).days > 400
        return [(1, calendar.shifted(base, -12)), *[(0.9, base)] * is_long]
    if base.months == now.months:
        return [(1, base)]
    years = calendar.fiscal_year(now.end) - calendar.fiscal_year(base.end)
    same_part = [(1.0, calendar.shifted(now, -12 * years))] * (base.months == 12 > now.months > 0)
    return [*same_part, (0.9 if same_part else 1, calendar.ending(base.end, now.months))]


def _implied_pairs(
    when: When, latest: list[tuple[float, Period]], trend: Trend, calendar: FiscalCalendar
) -> list[tuple[float, tuple[Period, Period]]]:
    if trend == "cagr":
        spans = [(1.0, when.years), (0.8, when.years - 1)] if when.years else [(0.7, 4), (0.7, 2)]
        return [
            (o, (now, calendar.shifted(now, -12 * n))) for o, n in spans for _, now in latest[:1]
        ]
    back = when.step or 12 * (when.years or 1)
    pairs = [(odds, (now, calendar.shifted(now, -back))) for odds, now in latest]
    if when.step or when.years or not latest:
        return pairs
    now = latest[0][1]
    closing = Period(None, now.end)
    year_end = Period(None, calendar.year(calendar.fiscal_year(now.end) - 1).end)
    # A balance that changed "in the quarter" is compared with the quarter's start.
    if when.has_length and when.periods and 0 < now.months < 12:
        return [(1, (closing, calendar.shifted(closing, -now.months))), *pairs]
    return [*pairs, (0.9, (closing, year_end))]
