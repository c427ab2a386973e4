"""Gathering the facts of notes and prose into lines: those that differ only in their period."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import lru_cache

from tieout.financials.line_items import LineItem
from tieout.financials.part_names import are_regions
from tieout.report.records import PATH_SEPARATOR, Fact, Report, last_step
from tieout.text.glossary import keywords
from tieout.text.period_parser import find_periods

_MAY_BE_DATED = re.compile(r"\d|quarter|year|month|week|half|ytd", re.I)
_REMARK = re.compile(r"\(?\b(?:un)?audited\b\)?|\((?:\d|[a-z]|in \w+ons|in thousands)\)", re.I)
_ERA = re.compile(r"\b(?:predecessor|successor)\b", re.I)
_NO_PART = re.compile(r"\b(?:less|net|accumulated|attributable|per)\b", re.I)
_DASH = re.compile(r" [-–—] ")
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_TABLES_APART = 4
_MOST_PARTS = 6
_ROUNDING = 0.002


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


@lru_cache(maxsize=1 << 12)
def column_words(head: str, first_future_year: int = date.max.year) -> str:
    """What a column's head says besides its period."""
    if _ISO_DAY.fullmatch(head):
        return ""
    return undated(_ERA.sub("", _REMARK.sub("", head)), first_future_year)


def gather(facts: Iterable[Fact], report: Report) -> list[LineItem]:
    """Each of the facts in one line."""
    lines: list[LineItem] = []
    latest: dict[object, LineItem] = {}
    for row in _rows(facts, report):
        fact = row.first
        words = keywords(row.leaf), keywords(row.parents), keywords(row.column)
        kind = fact.unit, fact.currency, fact.basis, fact.is_change
        key = words, kind, fact.members, fact.location.sentence
        earlier = latest.get(key)
        if earlier and _continues(earlier, row, report):
            earlier.facts += row.facts
        else:
            lines.append(latest.setdefault(key, row) if earlier is None else row)
            latest[key] = row
    return lines


def _rows(facts: Iterable[Fact], report: Report) -> Iterator[LineItem]:
    """The facts of a row or sentence that differ in nothing but their period."""
    rows: dict[object, list[LineItem]] = defaultdict(list)
    printings: Counter[object] = Counter()
    future: dict[object, int] = {}
    for fact in facts:
        period, place = fact.period or report.period, fact.location
        if period not in future:
            future[period] = _first_future_year(report, fact)
        *parents, leaf = undated_path(fact.label, future[period])
        column = column_words(fact.column, future[period])
        key = (place.table, place.row, place.sentence, leaf, keywords(column))
        kind = key, fact.unit, fact.currency, fact.is_change, fact.basis
        alike, nth = rows[kind], printings[kind, fact.period]
        printings[kind, fact.period] += 1
        if nth < len(alike):
            alike[nth].facts.append(fact)
        else:
            alike.append(LineItem([fact], leaf, PATH_SEPARATOR.join(parents), column))
    return (row for alike in rows.values() for row in alike)


def _first_future_year(report: Report, fact: Fact) -> int:
    period = fact.period or report.period
    if period is None:
        return 0
    year = report.calendar.fiscal_year(period.end)
    is_mid_year = period.start is None and report.calendar.fiscal_quarter(period.end) < 4
    return year if is_mid_year and report.period and period.ends_with(report.period) else year + 1


@lru_cache(maxsize=1 << 13)
def undated_path(label: str, first_future_year: int = date.max.year) -> tuple[str, ...]:
    """The steps of a label, less those that are only a date."""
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


def unprinted_totals(lines: Sequence[LineItem]) -> Iterator[LineItem]:
    """The totals of groups, such as "Revenue: Products, Services", that are left to the reader."""
    groups: dict[tuple[int, str, str], list[LineItem]] = defaultdict(list)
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
            if dash := _DASH.search(line.leaf):
                # "Zelvor - U.S." and "Zelvor - Europe" stand under no heading of their own.
                path = PATH_SEPARATOR.join(filter(None, (line.parents, line.leaf[: dash.start()])))
                groups[line.table, path, line.column].append(line)
    named = {(line.table, line.leaf) for line in lines}
    nested = {(line.table, line.parents.rpartition(PATH_SEPARATOR)[0]) for line in lines}
    for (table, path, _), parts in groups.items():
        heading, is_nested = (table, last_step(path)), (table, path) in nested
        if is_nested or heading in named or any(_NO_PART.search(part.leaf) for part in parts):
            continue
        if not 2 <= len(parts) <= _MOST_PARTS or any(part.is_total for part in parts):
            continue
        # "Cash - beginning" and "Cash - end" are no parts of anything.
        if path != parts[0].parents and not are_regions([_DASH.split(x.leaf)[-1] for x in parts]):
            continue
        values = [part.first.value for part in parts]
        sums = (sum(values), sum(values[:-1])) if len(parts) > 2 else (sum(values),)
        shown = printed[table]
        if min(values) >= 0 and not any(_close(a, b) for a in sums for b in shown):
            parents, _, leaf = path.rpartition(PATH_SEPARATOR)
            first = parts[0]
            yield LineItem(first.facts, leaf, parents, first.column, tuple(parts), first.statement)


def _close(first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=_ROUNDING)
