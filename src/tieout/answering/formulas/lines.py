"""Facts gathered into lines: one thing that a report measures, through time."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from tieout.report.combine import leading_fact
from tieout.report.records import PATH_SEPARATOR, Fact, Report, last_step
from tieout.text.glossary import keywords
from tieout.text.period_parser import find_periods

_MAY_BE_DATED = re.compile(r"\d|quarter|year|month|week|half|ytd", re.I)
_TOTAL = re.compile(r"\b(?:totals?|consolidated|worldwide)\b", re.I)
_REMARK = re.compile(r"\(?\b(?:un)?audited\b\)?|\((?:\d|[a-z]|in \w+ons|in thousands)\)", re.I)
_ERA = re.compile(r"\b(?:predecessor|successor)\b", re.I)
_NO_PART = re.compile(r"\b(?:less|net|accumulated|attributable|per)\b", re.I)
_TABLES_APART = 4
_MOST_PARTS = 6
_ROUNDING = 0.002


@dataclass(slots=True, eq=False)
class LineItem:
    """Its wordings are free of the dates that its facts carry as periods."""

    facts: list[Fact]
    leaf: str
    parents: str
    column: str
    parts: tuple["LineItem", ...] = ()
    """For a total that the report does not print, the lines that add up to it."""

    @property
    def first(self) -> Fact:
        return self.facts[0]

    @property
    def table(self) -> int | None:
        return self.facts[0].location.table

    @property
    def is_total(self) -> bool:
        return _TOTAL.search(self.leaf) is not None

    @property
    def name(self) -> str:
        return PATH_SEPARATOR.join(filter(None, (self.parents, self.leaf, self.column)))


@lru_cache(maxsize=1 << 14)
def undated(text: str, first_future_year: int = date.max.year, *, is_label: bool = False) -> str:
    """A year to come stays: it says when something falls due, not when it was measured."""
    if not _MAY_BE_DATED.search(text):
        return text
    for mention in reversed(find_periods(text)):
        is_due = mention.is_bare_year and (mention.year or 0) >= first_future_year
        is_dated = mention.has_year or mention.month or mention.quarter
        if not is_due and (is_dated or not is_label):
            text = f"{text[: mention.span[0]]} {text[mention.span[1] :]}"
    return text.strip(" ,>") if keywords(text) else ""


def gather(report: Report) -> list[LineItem]:
    """Every fact in one line, followed by the totals that are left unprinted."""
    lines: list[LineItem] = []
    latest: dict[object, LineItem] = {}
    for row in _rows(report):
        fact = row.first
        words = keywords(row.leaf), keywords(row.parents), keywords(row.column)
        key = (words, fact.unit, fact.basis, fact.is_change, fact.members, fact.location.sentence)
        earlier = latest.get(key)
        if earlier and _continues(earlier, row, report):
            earlier.facts += row.facts
        else:
            lines.append(latest.setdefault(key, row) if earlier is None else row)
            latest[key] = row
    return lines + list(_unprinted_totals(lines))


def _rows(report: Report) -> Iterator[LineItem]:
    """The facts of a row or sentence that differ in nothing but their period."""
    rows: dict[object, list[LineItem]] = defaultdict(list)
    printings: Counter[object] = Counter()
    future: dict[object, int] = {}
    for own in report.facts:
        fact = leading_fact(report, own)
        period, place = fact.period or report.period, fact.location
        if period not in future:
            future[period] = _first_future_year(report, fact)
        *parents, leaf = _path(fact.label, future[period])
        column = undated(_ERA.sub("", _REMARK.sub("", fact.column)), future[period])
        key = (place.table, place.row, place.sentence, leaf, keywords(column))
        kind = key, fact.unit, fact.is_change, fact.basis
        alike, nth = rows[kind], printings[kind, own.period]
        printings[kind, own.period] += 1
        if nth < len(alike):
            alike[nth].facts.append(own)
        else:
            alike.append(LineItem([own], leaf, PATH_SEPARATOR.join(parents), column))
    return (row for alike in rows.values() for row in alike)


def _first_future_year(report: Report, fact: Fact) -> int:
    period = fact.period or report.period
    if period is None:
        return 0
    year = report.calendar.fiscal_year(period.end)
    is_mid_year = period.start is None and report.calendar.fiscal_quarter(period.end) < 4
    return year if is_mid_year and report.period and period.ends_with(report.period) else year + 1


@lru_cache(maxsize=1 << 13)
def _path(label: str, first_future_year: int) -> tuple[str, ...]:
    steps = (undated(s, first_future_year, is_label=True) for s in label.split(PATH_SEPARATOR))
    return tuple(filter(None, steps)) or ("",)


def _continues(line: LineItem, row: LineItem, report: Report) -> bool:
    """Whether a row carries on a line for other periods, as in one segment table a year."""
    last, table = line.facts[-1].location.table, row.table
    if last is None or table is None or table - last > _TABLES_APART:
        return False
    if {fact.period for fact in line.facts} & {fact.period for fact in row.facts}:
        return False
    above, below = report.tables[last], report.tables[table]
    titles = [set(keywords(undated(each.title))) for each in (above, below)]
    sections = [keywords(undated(each.section)) for each in (above, below)]
    if sections[0] != sections[1] and line.first.concept is None:
        return False
    same_concept = line.first.concept is not None and line.first.concept == row.first.concept
    return same_concept or titles[0] == titles[1] or (table - last == 1 and titles[1] <= titles[0])


def _unprinted_totals(lines: Sequence[LineItem]) -> Iterator[LineItem]:
    groups: dict[object, list[LineItem]] = defaultdict(list)
    printed: dict[int | None, set[float]] = defaultdict(set)
    for line in lines:
        if (
            line.table is not None
            and line.first.unit == "money"
            and not line.first.is_change
            and line.first.basis != "guidance"
        ):
            printed[line.table].add(abs(line.first.value))
            if line.parents:
                groups[line.table, line.parents, line.column].append(line)
    named = {(line.table, line.leaf) for line in lines}
    for parts in groups.values():
        heading = parts[0].table, last_step(parts[0].parents)
        if heading in named or any(_NO_PART.search(part.leaf) for part in parts):
            continue
        if not 2 <= len(parts) <= _MOST_PARTS or any(part.is_total for part in parts):
            continue
        values = [part.first.value for part in parts]
        sums = (sum(values), sum(values[:-1])) if len(parts) > 2 else (sum(values),)
        shown = printed[parts[0].table]
        if min(values) >= 0 and not any(_close(a, b) for a in sums for b in shown):
            parents, _, leaf = parts[0].parents.rpartition(PATH_SEPARATOR)
            yield LineItem(parts[0].facts, leaf, parents, parts[0].column, tuple(parts))


def _close(first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=_ROUNDING)
