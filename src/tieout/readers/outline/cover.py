"""What a report says about itself: company, ticker, calendar, period, currency and notation."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

from tieout.readers.blocks import Block, Grid, Text
from tieout.readers.outline.notation import Notation, read_notation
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
_REGISTRANT = re.compile(r"\(?exact name of (?:the )?(?:registrant|small business)", re.IGNORECASE)
_COMPANY = re.compile(
    r"((?:\b[\da-z]?[A-Z][\w&.'’-]*,? (?:& |of )?){1,5}"
    r"(?i:Inc\b\.?|Incorporated|Corporation|Corp\b\.?|Company|Co\.|plc|Ltd\b\.?|Limited|N\.V\."
    r"|S\.A\.|AG\b|SE\b|L\.P\.|LLC))"
)
_LISTING = re.compile(
    r"\((?:[^()]{0,20}[ ,])?(?i:NYSE|NASDAQ|AMEX|OTC|TSX"
    r"|LSE)[^():]{0,24}[:-]\s*[\"“]?([A-Z][A-Z.]{0,5})\b"
)
_LISTED_NAME = re.compile(
    r"((?:\b[a-z]?[A-Z][\w&.'’-]*,? ){0,4}[A-Z][\w&.'’-]*) \((?i:NYSE|NASDAQ)"
)
_FORM = re.compile(r"\bform\s+(?:10|20|40)-", re.IGNORECASE)
_NO_NAME = re.compile(r"commission|\d{4}", re.IGNORECASE)
_SYMBOL = re.compile(r"[A-Z]{1,5}(?:\.[A-Z])?")


@dataclass(frozen=True, slots=True)
class Cover:
    clock: Clock
    company: str | None
    ticker: str | None
    notation: Notation


def read_cover(blocks: Sequence[Block]) -> Cover:
    lines = list(_lines(blocks, _HEAD_ROWS))
    opening = list(islice(_lines(blocks, 12), _OPENING_LINES))
    calendar = infer_calendar(lines)
    return Cover(
        Clock(calendar, _form_period(opening, calendar) or _announced_period(lines, calendar)),
        _company(opening),
        _ticker(blocks, opening),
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


def _company(opening: list[str]) -> str | None:
    for before, line in pairwise(opening):
        if match := _REGISTRANT.search(line):
            name = line[: match.start()].strip() or before
            if len(name) < 80 and name[:1].isalnum() and not _NO_NAME.search(name):
                return name
    found = (form.search(line[:400]) for form in (_LISTED_NAME, _COMPANY) for line in opening[:40])
    return next((match[1] for match in found if match), None)


def _ticker(blocks: Sequence[Block], opening: list[str]) -> str | None:
    for grid in (block for block in blocks[:_OPENING_LINES] if isinstance(block, Grid)):
        cells = [cell.text for row in grid.rows[:8] for cell in row]
        if any("symbol" in text.lower() for text in cells):
            return next(
                (t for t in cells if _SYMBOL.fullmatch(t) and t not in ("NYSE", "NONE", "NA")), None
            )
    return next((match[1] for line in opening if (match := _LISTING.search(line))), None)
