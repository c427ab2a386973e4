"""A span of time, or a single day for a balance."""

from dataclasses import dataclass
from datetime import date

# A 52/53-week calendar moves a period's end by up to a week, and a heading that gives only a
# month or a year is dated by the fiscal calendar's nominal day.
SLACK_DAYS = 10


@dataclass(frozen=True, slots=True)
class Period:
    """Both days are included. A balance at a date has no start."""

    start: date | None
    end: date

    @property
    def months(self) -> int:
        """The length in whole months; 0 for a balance. Twelve weeks count as three months."""
        return 0 if self.start is None else round((self.end - self.start).days / 30.4)

    def ends_with(self, other: "Period") -> bool:
        return abs((self.end - other.end).days) <= SLACK_DAYS
