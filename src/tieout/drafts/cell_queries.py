"""What each figure in a draft's table claims, from its label, its head and its period."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tieout.questions.query import Arithmetic, Basis, Phrase, Query, Term, Trend, When
from tieout.report.records import PATH_SEPARATOR, Fact, Report, last_step
from tieout.report.transcript import PlacedCell, Transcript, WrittenTable
from tieout.text.number_words import CURRENCIES, SCALE_WORDS, one_of
from tieout.text.numbers import Number, parse_number
from tieout.text.period import Period
from tieout.text.period_parser import find_periods, heading_period, without_periods

_ESTIMATE = re.compile(
    r"(?<=\d) ?\(?[EFP]\b|(?i:\b(?:est|estimates?d?|forecasts?|consensus|cons|street|budget|plan"
    r"|target|model|ours?|beat|miss|surprise|variance)\b)"
)
_ACTUAL = re.compile(r"(?<=\d) ?\(?A\b\)?|(?i:\b(?:actuals?|reported|value|amount|results?)\b)")
_MOVE = r"(?:y/?o?/?y|q/?o?/?q|year.o\w+.year|growth|change|chg|inc(?:rease)?|dec(?:rease)?|[Δ∆])"
_MOVES = re.compile(rf"(?<![a-z]){_MOVE}(?![a-z])", re.IGNORECASE)
_ONLY_MOVES = re.compile(rf"(?:{_MOVE}|rate|bps|pts|\W)+", re.IGNORECASE)
_ENDS_MOVING = re.compile(rf"(?:\W*\b{_MOVE})+\W*$", re.IGNORECASE)
_ONLY_SHARE = re.compile(r"\W*(?:margin|(?:as a )?\W*of (?:\w+ )?(?:revenues?|sales))\W*", re.I)
_ON_THE_QUARTER = re.compile(r"\bq/?o?/?q\b|sequential", re.IGNORECASE)
_RATE = re.compile(r"margin|\brate\b|ratio|%", re.IGNORECASE)
_MEASURE = rf"(?:{one_of(SCALE_WORDS, CURRENCIES)}|in|[mkb]|bps|000s?|[%'’, ])"
_MEASURE_NOTE = re.compile(rf"\({_MEASURE}+\)|^{_MEASURE}+$|,? in {_MEASURE}+$", re.IGNORECASE)
_BARE_YEAR = re.compile(r"^(?!.*\b(?:fy|fiscal|year)).*\b(?:19|20)\d\d$", re.IGNORECASE)
_LATER = "The report ends before this period."


@dataclass(frozen=True, slots=True)
class StatedCell:
    """One figure of a table. Its offsets count in the draft's text."""

    row: tuple[int, int]
    place: tuple[int, int]
    about: str
    """Its label and head, as the draft words them."""
    number: Number
    has_scale: bool
    """False where the draft does not say whether it is in thousands or millions."""
    query: Query | None
    reason: str = ""
    """Why there is no query."""
    fact: Fact | None = None
    title: str = ""
    """The table's, without its period and scale."""


def stated_cells(draft: Transcript, report: Report) -> Iterator[StatedCell]:
    text = draft.visible or draft.text
    for table in draft.tables:
        above = ""
        for at, row in enumerate(table.rows):
            facts = [fact for cell in row for fact in cell.facts]
            for cell in row:
                for fact in cell.facts:
                    yield _stated(fact, cell, row, table, above, report, text)
                if at and not cell.facts:
                    yield from _unread(cell, row, text)
            label = _words(facts[0].label) if facts else ""
            above = above if _is_of_the_row_above(last_step(label)) else label


def _stated(
    fact: Fact,
    cell: PlacedCell,
    row: Sequence[PlacedCell],
    table: WrittenTable,
    above: str,
    report: Report,
    text: str,
) -> StatedCell:
    printed = parse_number(fact.printed)
    digits = re.search(r"[\d.,]*\d", fact.printed)
    number = Number(fact.printed, fact.number, printed.decimals if printed else 0, fact.scale)
    number = replace(number, unit=fact.unit, currency=fact.currency)
    at = text.find(fact.printed, cell.start, cell.end) if len(cell.facts) > 1 else -1
    place = (at, at + len(fact.printed)) if at >= 0 else (cell.start, cell.end)
    has_scale = fact.scale != 1 or fact.unit not in (None, "money", "count")
    about = ", ".join(filter(None, (fact.label, fact.column)))
    stated = StatedCell(
        (row[0].start, row[-1].end), place, about, number, has_scale, None, "", fact
    )
    if not digits:
        return replace(stated, reason="A dash states no figure.")
    if fact.basis != "guidance" and _ESTIMATE.search(fact.column):
        return replace(stated, reason="An estimate, or a gap to one, is not in a report.")
    query = _query(fact, row, table, above, report)
    period = next(iter(query.when.periods), None)
    if period and report.period and fact.basis != "guidance" and _is_after(period, report.period):
        return replace(stated, reason=_LATER)
    return replace(stated, query=query, title=_words(table.title))


def _unread(cell: PlacedCell, row: Sequence[PlacedCell], text: str) -> Iterator[StatedCell]:
    words = text[cell.start : cell.end]
    if cell.column and not find_periods(words) and (number := parse_number(words)):
        reason = "Its row or its column could not be read."
        span = row[0].start, row[-1].end
        yield StatedCell(span, (cell.start, cell.end), "", number, False, None, reason)


def _query(
    fact: Fact, row: Sequence[PlacedCell], table: WrittenTable, above: str, report: Report
) -> Query:
    label, head = _words(fact.label), _words(_ACTUAL.sub("", fact.column))
    leaf = last_step(label)
    moves_in_head = bool(_MOVES.search(fact.column)) or head == "%"
    subject: Term = Phrase(label)
    moves = moves_in_head
    if leaf and _ONLY_MOVES.fullmatch(leaf):
        label, moves = above, True
        subject = Phrase(above)
    elif _ONLY_SHARE.fullmatch(leaf):
        label = "margin"
        subject = Arithmetic("divide", Phrase(above), Phrase("revenue"))
    elif fact.unit == "fraction" and (ending := _ENDS_MOVING.search(label)):
        label, moves = label[: ending.start()], True
        subject = Phrase(label)
    part = "" if _ONLY_MOVES.fullmatch(head) else _ENDS_MOVING.sub("", head)
    if not label:
        # The periods run down the side, and the metrics along the top.
        subject, label, part = Phrase(part), part, ""
    when = _when(fact, row, table, report, moves_in_head)
    trend: Trend = "level"
    if moves:
        grows = fact.unit == "fraction" and fact.scale == 0.01 and not _RATE.search(label)
        trend = "growth" if grows else "change"
        step = 3 if _ON_THE_QUARTER.search(f"{leaf} {fact.column}") else 12
        when = when if when.base else replace(when, step=step)
    basis: Basis | None = fact.basis if fact.basis in ("adjusted", "guidance") else None
    return Query(subject, trend, when, segment=part, basis=basis)


def _when(
    fact: Fact, row: Sequence[PlacedCell], table: WrittenTable, report: Report, is_move: bool
) -> When:
    """By the report's calendar: a draft's "FY2024" means the company's year."""
    own = _dated(fact, table, report)
    if is_move and not head_period(fact.label, report):
        # A column of changes compares the dated columns to its left.
        column = fact.location.column or 0
        left = (f for cell in row for f in cell.facts if (f.location.column or 0) < column)
        dated = [p for f in left if not _MOVES.search(f.column) and (p := _dated(f, table, report))]
        alike = list(dict.fromkeys(p for p in dated if p.months == dated[-1].months))[-3:]
        is_named = find_periods(fact.column) and (own or _step(fact.column))
        if len(alike) >= 2 and not is_named and not _step(fact.column):
            latest, base = sorted(alike, key=lambda period: period.end, reverse=True)[:2]
            return When((latest,), base)
        own = own or max(alike, key=lambda period: period.end, default=None)
    period = own or head_period(table.title, report) or _part_of_a_year(fact, report)
    return When((period,) if period else ())


def _dated(fact: Fact, table: WrittenTable, report: Report) -> Period | None:
    """A bare year takes its length from the title, or from what the interpreter saw above it."""
    own = head_period(fact.column, report) or head_period(fact.label, report)
    if not (own and own.months == 12 and _BARE_YEAR.search(fact.column)):
        return own
    titled = head_period(table.title, report)
    if titled and 0 < titled.months < 12:
        years = report.calendar.fiscal_year(own.end) - report.calendar.fiscal_year(titled.end)
        return report.calendar.shifted(titled, 12 * years)
    if fact.period and fact.period.start is None:
        return _balance(fact.period, own, report)
    return _part_of_a_year(fact, report) or own


def _part_of_a_year(fact: Fact, report: Report) -> Period | None:
    period = fact.period
    is_part = period and 0 < period.months < 12 and report.calendar.ends_quarter(period.end)
    return period if is_part else None


def _balance(read: Period, year: Period, report: Report) -> Period:
    """The interpreter knows no fiscal calendar, and takes a bare year to end in December."""
    is_default = (read.end.month, read.end.day) == (12, 31)
    is_dated = not is_default and report.calendar.ends_quarter(read.end)
    return read if is_dated else Period(None, year.end)


def _step(head: str) -> bool:
    return any(mention.comparison for mention in find_periods(head))


def head_period(words: str, report: Report) -> Period | None:
    return heading_period(_ACTUAL.sub("", words), report.calendar, None, report.period)


def _is_after(period: Period, reported: Period) -> bool:
    return period.end > reported.end and not period.ends_with(reported)


def _is_of_the_row_above(label: str) -> bool:
    return bool(_ONLY_MOVES.fullmatch(label) or _ONLY_SHARE.fullmatch(label))


def _words(label: str) -> str:
    """Without its periods, and its notes on the currency or the scale."""
    steps = (
        step if _ONLY_MOVES.fullmatch(step) else without_periods(step)
        for step in label.split(PATH_SEPARATOR)
    )
    bare = (_MEASURE_NOTE.sub("", " ".join(step.split())).strip(" ,") for step in steps)
    return PATH_SEPARATOR.join(filter(None, bare))
