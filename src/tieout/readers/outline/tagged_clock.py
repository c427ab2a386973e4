"""A report's period and fiscal calendar, as its cover tags give them."""

from collections.abc import Sequence
from dataclasses import replace

from tieout.readers.blocks import Block, CoverTags
from tieout.readers.tables.clock import Clock
from tieout.text.fiscal_calendar import FiscalCalendar
from tieout.text.period import DAY, Period


def tagged_clock(blocks: Sequence[Block], inferred: FiscalCalendar) -> Clock | None:
    """The calendar inferred from the words is kept where it fits, as it knows the weeks."""
    tags = blocks[0] if blocks else None
    if not isinstance(tags, CoverTags) or not tags.period or not tags.period.start:
        return None
    span, calendar = tags.period, inferred
    if span.months == 12 and not _ends_a_year(calendar, span):
        calendar = FiscalCalendar(span.end.month, span.end.day, spelling=inferred.spelling)
    elif span.months in (6, 9):
        opening = Period(None, tags.period.start - DAY)
        if (tags.form or "").startswith("10-Q") and not _ends_a_year(calendar, opening):
            calendar = FiscalCalendar(
                opening.end.month, opening.end.day, spelling=inferred.spelling
            )
    # Only a year that ends early in the next is ever named for its start.
    if tags.fiscal_year and calendar.end_month <= 6:
        offset = calendar.name_offset + tags.fiscal_year - calendar.fiscal_year(span.end)
        if offset in (0, -1):
            calendar = replace(calendar, name_offset=offset, is_named=True)
    if span.months == 12:
        return Clock(calendar, calendar.ending(span.end, 12))
    is_quarterly = (tags.form or "").startswith("10-Q") and span.months != 3
    return Clock(calendar, calendar.ending(span.end, 3) if is_quarterly else span)


def _ends_a_year(calendar: FiscalCalendar, period: Period) -> bool:
    return calendar.year(calendar.fiscal_year(period.end)).ends_with(period)
