"""Finding the lines of one filing that carry on the lines of another."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product, starmap

from tieout.financials.line_items import LineItem
from tieout.financials.precision import print_the_same, same_size
from tieout.report.records import Fact, Table, last_step
from tieout.text.characters import singular
from tieout.text.period_parser import without_periods

Pair = tuple[LineItem, LineItem]

_ASIDE = re.compile(r"\([^()]*\)|,? net of .*|[$€£]\s?[\d,.]+")
_DESCRIPTION = re.compile(r"[,;:—–(].*\d.*")
_WORD = re.compile(r"[a-z]+|\d+")
_IDLE = frozenset(_WORD.findall("the of and for s condensed consolidated unaudited continued"))
_OF_SIGN = frozenset(map(singular, ("gain", "loss", "losses", "increase", "decrease", "benefit")))
_LEAST_SHARED_ROWS = 0.5
_CLEAR_LEAD = 0.05
_MOST_TABLES_FOR_A_NAME = 60
_MOST_RENAMINGS = 100
"""Pairs of rows to try. A table with more left over was recast, and not just reworded."""


@dataclass(slots=True)
class NoteTable:
    heading: frozenset[str]
    rows: dict[Hashable, list[LineItem]] = field(default_factory=lambda: defaultdict(list))


def statement_pairs(known: Sequence[LineItem], added: Sequence[LineItem]) -> Iterator[Pair]:
    """By key, then by wording, and last by their figures, which shows a line that was renamed."""
    namings: tuple[Callable[[LineItem], Hashable], ...] = (
        lambda line: line.key,
        lambda line: (plain_words(line.name), _kind(line)),
        lambda line: (plain_words(line.leaf), _kind(line)),
        # Share capital is described anew each year: "Common stock, 2,466 shares issued".
        lambda line: (plain_words(_DESCRIPTION.sub("", line.label)), _kind(line)),
        _unsigned_cash_flow,
    )
    left, right = list(known), list(added)
    for naming in namings:
        ones, twos = _named(left, naming), _named(right, naming)
        pairs = [
            pair
            for name in twos
            if len(ones.get(name, ())) == len(twos[name])
            for pair in zip(ones[name], twos[name], strict=True)
        ]
        yield from pairs
        taken = {line for pair in pairs for line in pair}
        left, right = ([line for line in side if line not in taken] for side in (left, right))
    for line in (line for line in right if not line.parts):
        rivals = (other for other in left if other.statement == line.statement and not other.parts)
        if len(same := [each for each in rivals if print_the_same(each.shared_with(line))]) == 1:
            left.remove(same[0])
            yield same[0], line


def note_tables(lines: Sequence[LineItem], tables: Sequence[Table]) -> list[NoteTable]:
    found: dict[int, NoteTable] = {}
    for line in lines:
        fact, leaf = line.first, plain_words(line.leaf)
        # A row that is named by a date alone, as a year of maturity is, has no counterpart.
        if line.table is None or fact.location.span or fact.is_change or not leaf:
            continue
        if line.table not in found:
            table = tables[line.table]
            stub = " ".join(cells[0] for cells in table.rows[: table.header_rows])
            heading = f"{table.title} {last_step(table.section)} {stub}"
            found[line.table] = NoteTable(frozenset(plain_words(heading)))
        name = leaf, plain_words(line.column), fact.unit, fact.basis, bool(line.parts)
        found[line.table].rows[name].append(line)
    return list(found.values())


def note_pairs(known: Sequence[NoteTable], added: Sequence[NoteTable]) -> Iterator[Pair]:
    """The lines of tables that have the same rows, and either equal figures or like headings."""
    holders: dict[Hashable, list[int]] = defaultdict(list)
    for at, table in enumerate(known):
        for name in table.rows:
            holders[name].append(at)
    for table in added:
        near = {at for name in table.rows for at in holders[name][:_MOST_TABLES_FOR_A_NAME]}
        ranked = sorted(((_likeness(known[at], table), -at) for at in near), reverse=True)
        alike = [known[-at] for score, at in ranked if score and score > ranked[0][0] - _CLEAR_LEAD]
        # Tables that tie may be segments that nothing here tells apart.
        if alike and all(_is_same_table(alike[0], other) for other in alike[1:]):
            pairs = list(filter(_are_one_line, _paired_rows(alike[0], table)))
            yield from _with_renamed(pairs, alike[0], table)


@lru_cache(maxsize=1 << 13)
def plain_words(text: str) -> tuple[str, ...]:
    """Without the dates, amounts and asides that change from one report to the next."""
    words = _WORD.findall(_ASIDE.sub(" ", without_periods(text).lower()))
    return tuple(singular(word) for word in words if word not in _IDLE)


def _unsigned_cash_flow(line: LineItem) -> Hashable:
    """Its wording follows each filing's own figures, as "gain" or "loss", and its sign does not."""
    words = tuple(word for word in plain_words(line.leaf) if word not in _OF_SIGN)
    return line.statement == "cash_flow" and words and (words, _kind(line))


def _kind(line: LineItem) -> Hashable:
    unit = line.first.unit if line.statement == "income" else None
    return unit, line.is_opening, bool(line.parts)


def _named(
    lines: Sequence[LineItem], naming: Callable[[LineItem], Hashable]
) -> dict[Hashable, list[LineItem]]:
    named: dict[Hashable, list[LineItem]] = defaultdict(list)
    for line in lines:
        if name := naming(line):
            named[line.statement, name].append(line)
    return named


def _likeness(first: NoteTable, second: NoteTable) -> float:
    """0 for tables that cannot be the same one."""
    shared = len(first.rows.keys() & second.rows.keys())
    if shared < _LEAST_SHARED_ROWS * max(len(first.rows), len(second.rows)):
        return 0
    heading = len(first.heading & second.heading) / max(len(first.heading | second.heading), 1)
    agreement = _agreement(first, second)
    if not agreement and (agreement == 0 or shared < 4) and first.heading != second.heading:
        return 0
    return shared / len(first.rows.keys() | second.rows.keys()) + heading + 2 * (agreement or 0)


def _is_same_table(first: NoteTable, second: NoteTable) -> bool:
    """Two copies, or one table printed for the quarter and again for the year to date."""
    agreement = _agreement(first, second)
    return agreement == 1 or (agreement is None and first.heading == second.heading)


def _agreement(first: NoteTable, second: NoteTable) -> float | None:
    """The share of equal values among those that both give. None where they have no such period."""
    equal = Counter(
        same_size(one, two)
        for known, added in _paired_rows(first, second)
        for one, two in known.shared_with(added)
        if one.value or two.value
    )
    return equal[True] / equal.total() if equal else None


def _paired_rows(first: NoteTable, second: NoteTable) -> Iterator[Pair]:
    for name, rows in second.rows.items():
        others = first.rows.get(name, [])
        if len(rows) == len(others) == 1:
            pairs = [(others[0], rows[0])]
        else:
            by_path, own = _by_path(others), _by_path(rows)
            pairs = [(by_path[path], row) for path, row in own.items() if path in by_path]
        yield from ((one, two) for one, two in pairs if _tags_allow(one.first, two.first))


def _with_renamed(pairs: list[Pair], first: NoteTable, second: NoteTable) -> list[Pair]:
    """Equal figures outweigh a name. Where all else is paired, so is what each calls "other"."""
    settled = {x for pair in pairs if all(starmap(same_size, _shared(pair))) for x in pair}
    left, right = (
        [line for rows in table.rows.values() for line in rows if line not in settled]
        for table in (first, second)
    )
    if len(left) * len(right) > _MOST_RENAMINGS:
        return pairs
    rivals = [pair for pair in product(left, right) if _are_of_a_kind(*pair)]
    renamed = [pair for pair in rivals if print_the_same(_shared(pair))]
    wholes = {line.name_in_row for line in settled}
    rest = tuple(line for line in (*left, *right) if line.parents not in wholes)
    if all("other" in plain_words(line.leaf) for line in rest):
        renamed += [pair for pair in rivals if pair == rest and not _shared(pair)]
    counts = Counter(line for pair in renamed for line in pair)
    renamed = [pair for pair in renamed if all(counts[line] == 1 for line in pair)]
    taken = {line for pair in renamed for line in pair}
    return [*(pair for pair in pairs if taken.isdisjoint(pair)), *renamed]


def _shared(pair: Pair) -> list[tuple[Fact, Fact]]:
    return pair[0].shared_with(pair[1])


def _are_of_a_kind(line: LineItem, other: LineItem) -> bool:
    one, two = ((plain_words(x.column), x.first.unit, bool(x.parts)) for x in (line, other))
    return one == two


def _are_one_line(pair: Pair) -> bool:
    """A row may have a namesake under another heading. Headings change, so figures decide."""
    line, other = pair
    if plain_words(line.parents) == plain_words(other.parents):
        return True
    return all(starmap(same_size, _shared(pair)))


def _by_path(rows: list[LineItem]) -> dict[tuple[str, ...], LineItem]:
    """Rows that their whole label tells apart."""
    paths = [plain_words(row.name) for row in rows]
    counts = Counter(paths)
    return {path: row for path, row in zip(paths, rows, strict=True) if counts[path] == 1}


def _tags_allow(first: Fact, second: Fact) -> bool:
    if not (first.concept and second.concept) or not (first.members or second.members):
        return True
    return bool(first.members) == bool(second.members) and (
        set(first.members) <= set(second.members) or set(second.members) <= set(first.members)
    )
