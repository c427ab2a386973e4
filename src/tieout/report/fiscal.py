"""A company's fiscal years and quarters."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class FiscalCalendar:
    """When a company's year ends, and what it calls that year."""

    end_month: int = 12
    end_day: int = 31
    name_offset: int = 0
    """-1 where a year is named for the calendar year it starts in, as retailers do."""
