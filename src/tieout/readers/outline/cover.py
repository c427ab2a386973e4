"""What a report says about itself: whose it is, its calendar, period, currency and notation."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from tieout.readers.blocks import Block, Text
from tieout.readers.outline.identity import Identity, read_identity
from tieout.readers.outline.notation import Notation, read_notation
from tieout.readers.outline.tagged_clock import tagged_clock
from tieout.readers.tables.clock import Clock
from tieout.report.records import Fact
from tieout.text.fiscal_calendar import FiscalCalendar
from tieout.text.period import Period
from tieout.text.period_parser import heading_period, infer_calendar, locate_periods

_OPENING_LINES = 150
_HEAD_ROWS = 4
_FORM_PERIOD = re.compile(
    r"for the (fiscal year|year|quarterly period|quarter|period) ended:?\s*(.{6,24})", re.IGNORECASE
)
_SCHEDULE = re.compile(
    r"\bfuture (?:\w+ ){0,3}(?:payments|amortization|rent)|\bmaturities\b|^thereafter",
    re.IGNORECASE,
)
_FORM = re.compile(r"\bform\s+(?:10|20|40)-", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Cover:
    clock: Clock
    identity: Identity
    notation: Notation


def read_cover(blocks: Sequence[Block]) -> Cover:
    lines = list(_lines(blocks, _HEAD_ROWS))
    opening = list(islice(_lines(blocks, 12), _OPENING_LINES))
    calendar = infer_calendar(lines)
    period = _form_period(opening, calendar) or _announced_period(lines, calendar)
    return Cover(
        tagged_clock(blocks, calendar)
        or Clock(calendar, period or _before_schedule(opening, calendar)),
        read_identity(blocks, opening),
        read_notation(blocks),
    )


def _lines(blocks: Sequence[Block], rows: int) -> Iterator[str]:
    """The paragraphs, and the top rows of each grid, across and then down."""
    for block in blocks:
        if isinstance(block, Text):
            yield block.text
            continue
        top = list(islice(filter(None, block.rows), rows))
        yield from (" ".join(cell.text for cell in row) for row in top)
        for index, row in enumerate(top):
            for head in (
                cell
                for cell in row[:12]
                if cell.text.lower().endswith(("ended", "ending", ","))
                or "ended" in cell.text.lower()
            ):
                under = (
                    next((c.text for c in below if c.column >= head.column), "")
                    for below in top[index + 1 : index + 3]
                )
                yield " ".join((head.text, *under))


def _form_period(opening: list[str], calendar: FiscalCalendar) -> Period | None:
    """From the cover of a form: "For the quarterly period ended June 30, 2023"."""
    text = " ".join(line for line in opening if len(line) < 250)
    match = _FORM_PERIOD.search(text) if _FORM.search(text) else None
    day = match and heading_period(match[2], calendar)
    if not match or not day:
        return None
    return calendar.ending(day.end, 12 if "year" in match[1].lower() else 3)


def _announced_period(lines: list[str], calendar: FiscalCalendar) -> Period | None:
    """The latest period that a release or an annual report keeps saying has ended."""
    ended = islice((line for line in lines if "ended" in line.lower()), 60)
    counts = Counter(
        period
        for line in ended
        for mention, period in locate_periods(line, calendar, None)
        if mention.month and period.months in (3, 6, 9, 12)
    )
    if counts.total() < 3:
        return None
    days = Counter(period.end for period in counts.elements())
    day = max(day for day, times in days.items() if 4 * times >= max(days.values()))
    lengths = Counter(period.months for period in counts.elements() if period.end == day)
    # An annual report mentions its last quarter too, but far less often than a release does.
    return calendar.ending(day, 12 if 4 * lengths[12] > 3 * lengths.total() else 3)


def _before_schedule(lines: list[str], calendar: FiscalCalendar) -> Period | None:
    """In an excerpt that lists coming payments, the years after its latest date are yet to come."""
    if len(lines) >= _OPENING_LINES or not any(_SCHEDULE.search(line) for line in lines):
        return None
    located = [pair for line in lines for pair in locate_periods(line, calendar, None)]
    stated = [period.end for said, period in located if said.day and said.at_date]
    ended = [period.end for said, period in located if said.day_year and said.months]
    day = max(stated, default=None)
    if day is None or day < max(ended, default=day) or not calendar.ends_quarter(day):
        return None
    return calendar.ending(day, 12 if calendar.fiscal_quarter(day) == 4 else 3)


def latest_period(facts: Iterable[Fact]) -> Period | None:
    """For a report with no cover, such as a sheet: the latest period that its tables are about."""
    dated = [fact for fact in facts if fact.period and fact.basis != "guidance"]
    tabled = [fact for fact in dated if fact.location.table is not None] or dated
    counts = Counter(fact.period for fact in tabled if fact.period)
    often = max(counts.values(), default=0)
    usual = [period for period, times in counts.items() if 4 * times >= often]
    # A quarter comes before the year to date that is printed beside it.
    return max(
        usual, key=lambda p: (p.end, p.months in (3, 12), p.months > 0, counts[p]), default=None
    )
