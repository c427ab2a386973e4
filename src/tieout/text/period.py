"""A span of time, or a single day for a balance."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date, timedelta

# A 52/53-week calendar moves a period's end by up to a week, and a heading that gives only a
# month or a year is dated by the fiscal calendar's nominal day.
SLACK_DAYS = 10
# Quarters of 12 and 16 weeks end up to four weeks from where even quarters would.
UNEVEN_SLACK_DAYS = 28
UNEVEN_WEEKS_AS_MONTHS = {12: 3, 16: 3, 17: 3, 24: 6, 28: 6, 29: 6, 36: 9, 40: 9}
MONTH_NAMES = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
MONTH_PATTERN = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
DAY = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Period:
    """Both days are included. A balance at a date has no start."""

    start: date | None
    end: date

    @property
    def days(self) -> int:
        """The length in days; 0 for a balance."""
        return 0 if self.start is None else (self.end - self.start).days + 1

    @property
    def months(self) -> int:
        """The length in whole months; 0 for a balance. Twelve weeks count as three months."""
        days = self.days
        return _UNEVEN_DAYS.get(days) or round(days / 30.44)

    def ends_with(self, other: "Period") -> bool:
        return abs((self.end - other.end).days) <= SLACK_DAYS

    def matches(self, other: "Period") -> bool:
        """Whether an analyst would call the two the same period."""
        apart = abs((self.end - other.end).days)
        if apart > UNEVEN_SLACK_DAYS or (self.start is None) != (other.start is None):
            return False
        if self.start == self.end or other.start == other.end:
            return self == other
        uneven = self.days in _UNEVEN_DAYS or other.days in _UNEVEN_DAYS
        return self.months == other.months and (uneven or apart <= SLACK_DAYS)

    def shifted(self, months: int) -> "Period":
        """The same period so many months later; earlier when negative."""
        end = add_months(self.end, months)
        if self.start is None:
            return Period(None, end)
        if self.days in _UNEVEN_DAYS:
            return Period(end - (self.end - self.start), end)
        return Period(min(add_months(self.start - DAY, months) + DAY, end), end)

    def to_dict(self) -> dict[str, str | None]:
        return {
            "start": self.start.isoformat() if self.start else None,
            "end": self.end.isoformat(),
        }

    def describe(self) -> str:
        """For example "year to 28 Sep 2024", "3 months to 30 Jun 2023" or "at 31 Dec 2023"."""
        end = _spell(self.end)
        if self.start is None:
            return f"at {end}"
        if self.days == 1:
            return end
        if self.days in _UNEVEN_DAYS:
            return f"{self.days // 7} weeks to {end}"
        months = self.months
        if months == 0 or abs(self.days - months * 30.44) > SLACK_DAYS:
            return f"{_spell(self.start)} to {end}"
        length = {1: "month", 12: "year"}.get(months, f"{months} months")
        return f"{length} to {end}"


_UNEVEN_DAYS = {weeks * 7: months for weeks, months in UNEVEN_WEEKS_AS_MONTHS.items()}


def day_in_month(year: int, month: int, day: int = 31) -> date:
    """That day, or the month's last where the month is shorter."""
    return date(year, month, day if day <= 28 else min(day, monthrange(year, month)[1]))


def add_months(day: date, months: int) -> date:
    """The last day of a month stays the last day of a month."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return day_in_month(year, month + 1, 31 if (day + DAY).day == 1 else day.day)


def _spell(day: date) -> str:
    return f"{day.day} {MONTH_NAMES[day.month - 1]} {day.year}"
