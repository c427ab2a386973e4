"""Finding the rows of one report that carry on the rows of another."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from tieout.report.records import Fact, Table, last_step
from tieout.text.characters import singular
from tieout.text.period_parser import find_periods

Row = list[Fact]
"""The facts of a table that differ only in their period."""
_Name = tuple[object, ...]

_ASIDE = re.compile(r"\([^()]*\)|,? net of .*|[$€£]\s?[\d,.]+")
_WORD = re.compile(r"[a-z]+|\d+")
_IDLE = frozenset(_WORD.findall("the of and for s condensed consolidated unaudited continued"))
_LEAST_SHARED_ROWS = 0.5
_CLEAR_LEAD = 0.05
_MOST_TABLES_FOR_A_NAME = 60


@dataclass(slots=True)
class _Sheet:
    heading: frozenset[str]
    rows: dict[_Name, list[Row]] = field(default_factory=lambda: defaultdict(list))


def counterparts(
    known: Sequence[Fact], added: Sequence[Fact], tables: Sequence[Table]
) -> Iterator[tuple[Row, Row]]:
    """Pairs of rows, one of `known` and one of `added`, that measure the same thing."""
    sheets = _sheets(known, tables)
    holders: dict[_Name, list[int]] = defaultdict(list)
    for at, sheet in enumerate(sheets):
        for name in sheet.rows:
            holders[name].append(at)
    for sheet in _sheets(added, tables):
        near = {at for name in sheet.rows for at in holders[name][:_MOST_TABLES_FOR_A_NAME]}
        ranked = sorted(((_likeness(sheets[at], sheet), -at) for at in near), reverse=True)
        alike = [
            sheets[-at] for score, at in ranked if score and score > ranked[0][0] - _CLEAR_LEAD
        ]
        # Tables that tie may be segments that nothing here tells apart.
        if alike and all(_is_same_statement(alike[0], other) for other in alike[1:]):
            yield from _paired_rows(alike[0], sheet)


def same_size(first: Fact, second: Fact) -> bool:
    """Up to the coarser one's rounding. Reports differ in the sign they print on a cost."""
    half = max(last_digit(first), last_digit(second)) * 0.5001
    return abs(abs(first.value) - abs(second.value)) <= half


def last_digit(fact: Fact) -> float:
    """What a 1 in the last printed place is worth."""
    decimals = re.search(r"\.(\d+)", fact.printed)
    return fact.scale * 0.1 ** len(decimals[1] if decimals else "")


def same_periods(first: Row, second: Row) -> Iterator[tuple[Fact, Fact]]:
    for one in first:
        yield from ((one, two) for two in second if one.period and _is_for(two, one))


def _is_for(fact: Fact, other: Fact) -> bool:
    return bool(fact.period and other.period and fact.period.matches(other.period))


@lru_cache(maxsize=1 << 13)
def plain_words(text: str) -> tuple[str, ...]:
    """Without the dates, amounts and asides that change from one report to the next."""
    words = _WORD.findall(_ASIDE.sub(" ", without_periods(text).lower()))
    return tuple(singular(word) for word in words if word not in _IDLE)


def without_periods(text: str) -> str:
    for mention in reversed(find_periods(text)):
        text = f"{text[: mention.span[0]]} {text[mention.span[1] :]}"
    return text


def _sheets(facts: Sequence[Fact], tables: Sequence[Table]) -> list[_Sheet]:
    rows: dict[tuple[int, int | None, _Name], Row] = defaultdict(list)
    for fact in facts:
        place = fact.location
        if place.table is not None and place.span is None and not fact.is_change:
            leaf = plain_words(last_step(fact.label))
            name = leaf, plain_words(fact.column), fact.unit, fact.basis
            # A row that is named by a date alone, as a year of maturity is, has no counterpart.
            if leaf:
                rows[place.table, place.row, name].append(fact)
    sheets: dict[int, _Sheet] = {}
    for (number, _, key), row in rows.items():
        if number not in sheets:
            table = tables[number]
            stub = " ".join(cells[0] for cells in table.rows[: table.header_rows])
            heading = f"{table.title} {last_step(table.section)} {stub}"
            sheets[number] = _Sheet(frozenset(plain_words(heading)))
        sheets[number].rows[key].append(row)
    return list(sheets.values())


def _likeness(first: _Sheet, second: _Sheet) -> float:
    """0 for tables that cannot be the same one."""
    shared = len(first.rows.keys() & second.rows.keys())
    if shared < _LEAST_SHARED_ROWS * max(len(first.rows), len(second.rows)):
        return 0
    heading = len(first.heading & second.heading) / max(len(first.heading | second.heading), 1)
    agreement = _agreement(first, second)
    if not agreement and (agreement == 0 or shared < 4) and first.heading != second.heading:
        return 0
    return shared / len(first.rows.keys() | second.rows.keys()) + heading + 2 * (agreement or 0)


def _is_same_statement(first: _Sheet, second: _Sheet) -> bool:
    """Two copies, or one statement printed for the quarter and again for the year to date."""
    agreement = _agreement(first, second)
    return agreement == 1 or (agreement is None and first.heading == second.heading)


def _agreement(first: _Sheet, second: _Sheet) -> float | None:
    """The share of equal values among those that both give. None where they have no such period."""
    equal = Counter(
        same_size(one, two)
        for rows in _paired_rows(first, second)
        for one, two in same_periods(*rows)
        if one.value or two.value
    )
    return equal[True] / equal.total() if equal else None


def _paired_rows(first: _Sheet, second: _Sheet) -> Iterator[tuple[Row, Row]]:
    for name, rows in second.rows.items():
        others = first.rows.get(name, [])
        if len(rows) == len(others) == 1:
            pairs = [(others[0], rows[0])]
        else:
            by_path, own = _by_path(others), _by_path(rows)
            pairs = [(by_path[path], row) for path, row in own.items() if path in by_path]
        yield from ((one, two) for one, two in pairs if _tags_allow(one[0], two[0]))


def _by_path(rows: list[Row]) -> dict[tuple[str, ...], Row]:
    """Rows that their whole label tells apart."""
    paths = [plain_words(row[0].label) for row in rows]
    counts = Counter(paths)
    return {path: row for path, row in zip(paths, rows, strict=True) if counts[path] == 1}


def _tags_allow(first: Fact, second: Fact) -> bool:
    if not (first.concept and second.concept) or not (first.members or second.members):
        return True
    return bool(first.members) == bool(second.members) and (
        set(first.members) <= set(second.members) or set(second.members) <= set(first.members)
    )
