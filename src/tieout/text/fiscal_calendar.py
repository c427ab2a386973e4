"""A company's fiscal years and quarters."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache

from tieout.text.date_spelling import DateSpelling
from tieout.text.period import DAY, SLACK_DAYS, Period, add_months, day_in_month


@dataclass(frozen=True, slots=True)
class FiscalCalendar:
    """When a company's year ends, and what it calls that year."""

    end_month: int = 12
    end_day: int = 31
    name_offset: int = 0
    """-1 where a year is named for the calendar year it starts in, as retailers do."""
    weekday: int | None = None
    """In a 52/53-week calendar, the year ends on this weekday (Monday is 0) nearest that day."""
    quarter_weeks: tuple[int, int, int] = (13, 13, 13)
    """The first three quarters of a 52/53-week year; the fourth takes what is left."""
    is_named: bool = True
    """False where either of two years may be "fiscal 2024", and nothing shows which."""
    transition: Period | None = None
    """The short period that led to these years from years that ended in another month."""
    spelling: DateSpelling = DateSpelling()  # noqa: RUF009

    def in_force(self, fiscal_year: int) -> "FiscalCalendar":
        """The calendar of a year, which before a transition period is the old one."""
        if self.transition is None or self.transition.start is None:
            return self
        last = self.transition.start - timedelta(days=15)
        return FiscalCalendar(last.month) if fiscal_year <= last.year else self

    def year(self, fiscal_year: int) -> Period:
        return self._quarters(fiscal_year * 4 + 3, 4)

    def quarter(self, fiscal_year: int, n: int) -> Period:
        return self._quarters(fiscal_year * 4 + n - 1, 1)

    def fiscal_year(self, day: date) -> int:
        """The year that holds the day. A day just past a year's end counts as that end."""
        return _quarter_index(self, day) // 4

    def fiscal_quarter(self, day: date) -> int:
        return _quarter_index(self, day) % 4 + 1

    def year_to_date(self, day: date) -> Period:
        return Period(self.year(self.fiscal_year(day)).start, day)

    def ending(self, day: date, months: int) -> Period:
        """So many months up to the day, in whole fiscal quarters where they fit."""
        if months == 0:
            return Period(None, day)
        if months % 3 == 0 and self.ends_quarter(day):
            return Period(self._quarters(_quarter_index(self, day), months // 3).start, day)
        return Period(add_months(day, -months) + DAY, day)

    def shifted(self, period: Period, months: int) -> Period:
        """As `Period.shifted`, but landing on this calendar's own days."""
        if months == 0:
            return period
        whole_quarters = period.start is None or (period.months > 0 and period.months % 3 == 0)
        if months % 3 or not whole_quarters or not self.ends_quarter(period.end):
            return period.shifted(months)
        end = _quarter_end(self, _quarter_index(self, period.end) + months // 3)
        return self.ending(end, period.months)

    def ends_quarter(self, day: date) -> bool:
        return abs((_quarter_end(self, _quarter_index(self, day)) - day).days) <= SLACK_DAYS

    def name(self, period: Period) -> str:
        """For example "Q2 FY2024", "H1 FY2024" or "FY2024"; any other period is described."""
        year, quarter = self.fiscal_year(period.end), self.fiscal_quarter(period.end)
        if not (self.ends_quarter(period.end) and self.is_named and self.in_force(year) is self):
            return period.describe()
        if period.months == 3:
            return f"Q{quarter} FY{year}"
        prefix = {(6, 2): "H1 ", (6, 4): "H2 ", (9, 3): "9M ", (12, 4): ""}.get(
            (period.months, quarter)
        )
        return period.describe() if prefix is None else f"{prefix}FY{year}"

    def _quarters(self, last: int, count: int) -> Period:
        return Period(_quarter_end(self, last - count) + DAY, _quarter_end(self, last))


@lru_cache(maxsize=4096)
def _quarter_end(calendar: FiscalCalendar, index: int) -> date:
    """Quarters are counted through the years: four times the fiscal year, plus 0 to 3."""
    fiscal_year, quarter = divmod(index, 4)
    if quarter < 3:
        opening = _quarter_end(calendar, fiscal_year * 4 - 1)
        if calendar.weekday is None:
            return add_months(opening, 3 * (quarter + 1))
        return opening + timedelta(weeks=sum(calendar.quarter_weeks[: quarter + 1]))
    end = day_in_month(fiscal_year - calendar.name_offset, calendar.end_month, calendar.end_day)
    if calendar.weekday is None:
        return end
    return end + timedelta(days=(calendar.weekday - end.weekday() + 3) % 7 - 3)


@lru_cache(maxsize=4096)
def _quarter_index(calendar: FiscalCalendar, day: date) -> int:
    index = (day.year + calendar.name_offset - 1) * 4 + 3
    while (day - _quarter_end(calendar, index)).days > SLACK_DAYS:
        index += 1
    return index
