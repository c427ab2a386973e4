"""The segments, regions and products into which a report breaks its figures down.

A part is named in a row under its total, in a column's head, or in a heading above its lines.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from tieout.financials.line_items import LineItem
from tieout.financials.measurer import Measurer
from tieout.financials.part_names import (
    are_regions,
    as_name,
    is_reconciling,
    plain_name,
    tagged_name,
    with_name,
)
from tieout.financials.statement_lines import link_totals
from tieout.financials.sums import Series, find_sums
from tieout.financials.wording_rules import key_list, label_of, word_list
from tieout.report.records import PATH_SEPARATOR, Report, Table, last_step
from tieout.text.glossary import keywords

Axis = Literal["segment", "region", "product"]


@dataclass(frozen=True, slots=True, eq=False)
class Breakdown:
    measure: str
    """The glossary key of what is broken down."""
    whole: LineItem | None
    """The table's own total. It `repeats` a statement's line if it is the company's."""
    parts: tuple[LineItem, ...]
    """Each has a `segment`, and may have parts of its own as `terms`."""
    reconciling: tuple[LineItem, ...]
    """Eliminations and corporate items, which make the parts agree with the whole."""
    axes: frozenset[Axis]
    """Regions may be a company's segments too."""
    within: str | None = None
    """The segment whose figure it breaks down, or None for the company's."""


def find_breakdowns(
    lines: Sequence[LineItem], report: Report, measurer: Measurer
) -> list[Breakdown]:
    """Sets `segment`, and `measure` where only the total says it, on the lines of each part."""
    tables: dict[int, list[LineItem]] = defaultdict(list)
    for line in lines:
        is_amount = line.first.unit in ("money", None) and not line.first.is_change
        is_cell = line.table is not None and line.first.location.span is None
        if is_amount and is_cell and line.first.period and not line.is_parent_only:
            tables[line.table or 0].append(line)
    for at in sorted(tables, reverse=True):
        if at - 1 in tables and _runs_on(tables[at - 1], tables[at], report):
            tables[at - 1] += tables.pop(at)
    readers = [_TableParts(own, report.tables[at], measurer) for at, own in tables.items()]
    found = [each for reader in readers for each in reader.named_by_heads()]
    found += [each for reader in readers for each in reader.named_in_rows()]
    names = {plain_name(p.segment): p.segment for b in found for p in b.parts if p.segment}
    for reader in readers:
        reader.name_by_title(names)
    for line in lines:
        if line.segment is None and line.measure and not line.repeats:
            line.segment = tagged_name(line)
    return [replace(each, within=each.whole.segment) if each.whole else each for each in found]


def _runs_on(above: Sequence[LineItem], below: Sequence[LineItem], report: Report) -> bool:
    """Whether a list of parts goes over the page, and only then comes to the company's total."""
    first, second = (report.tables[lines[0].table or 0] for lines in (above, below))
    if (first.title, first.section) != (second.title, second.section):
        return False
    if any(line.statement or line.repeats for line in above) or not any(x.repeats for x in below):
        return False
    one, two = ({(x.column, f.period) for x in lines for f in x.facts} for lines in (above, below))
    return one == two and {x.name for x in above}.isdisjoint(x.name for x in below)


class _TableParts:
    def __init__(self, lines: list[LineItem], table: Table, measurer: Measurer) -> None:
        self.lines, self.table, self.measurer = lines, table, measurer
        stub = " ".join(row[0] for row in table.rows[: table.header_rows])
        self.words = frozenset(keywords(f"{table.title} {table.section} {stub}"))
        self.measures = key_list("parts", "measures")
        if self.words & word_list("parts", "headings"):
            self.measures += key_list("parts", "headed_measures")

    def named_by_heads(self) -> Iterator[Breakdown]:
        """Where one item is printed for several columns, or under several headings."""
        across: dict[object, list[LineItem]] = defaultdict(list)
        down: dict[object, list[LineItem]] = defaultdict(list)
        usual = next((line.first.currency for line in self.lines if line.first.currency), None)
        for line in self.lines:
            is_translated = line.first.currency not in (usual, None)
            if line.measure in self.measures and not (line.statement or is_translated):
                across[line.parents, line.leaf].append(line)
                down[line.measure, line.column, label_of(line.leaf).core].append(line)
        names: dict[LineItem, list[str]] = defaultdict(list)
        for groups, naming in ((down, self._heading), (across, self._column)):
            for group in groups.values():
                named = {line: name for line in group if (name := naming(line))}
                whole = next((x for x in reversed(group) if x not in named), None)
                is_distinct = len(set(named.values())) == len(named)
                key = group[0].measure or ""
                if is_distinct and (found := self._breakdown(key, whole, _outermost(named))):
                    yield found
                    for line, name in named.items():
                        names[line].append(name)
        columns = {line.column for line in self.lines if self._column(line) in names[line]}
        for line in self.lines:
            own = names[line] or [self._column(line) or ""] * (line.column in columns)
            line.segment = " ".join(own) or None

    def named_in_rows(self) -> Iterator[Breakdown]:
        """Where rows add up to an item, or stand under its name."""
        columns: dict[object, list[LineItem]] = defaultdict(list)
        for line in self.lines:
            columns[line.column, line.statement].append(line)
        for lines in columns.values():
            totals = {line: key for line in lines if (key := self._whole_of(line))}
            printed = [line for line in lines if not line.parts]
            if totals and printed and not printed[0].statement:
                link_totals(printed, [{f.period: f for f in x.facts if f.period} for x in printed])
            for total, key in totals.items():
                yield from self._under(total, key)
            headed: dict[tuple[str, str], list[LineItem]] = defaultdict(list)
            for line in (x for x in printed if x.measure is None and not x.statement):
                if (key := self.measurer.named(last_step(line.parents)) or "") in self.measures:
                    headed[key, line.parents].append(line)
            for (key, _), group in headed.items():
                yield from self._rows(key, None, [line for line in group if not line.is_total])

    def name_by_title(self, names: dict[frozenset[str], str]) -> None:
        """A segment's own table, under the segment's name."""
        heads = [row[0] for row in self.table.rows[: self.table.header_rows]]
        titles = [*heads, self.table.title, *reversed(self.table.section.split(PATH_SEPARATOR))]
        name = next(
            (names[words] for title in titles if (words := plain_name(title)) in names), None
        )
        if name is None or any(line.repeats and line.repeats.key for line in self.lines):
            return
        for line in (line for line in self.lines if not line.statement):
            line.segment = with_name(name, line.segment)

    def _whole_of(self, line: LineItem) -> str | None:
        key = line.measure or (line.repeats.key if line.repeats and line.is_total else None)
        return key if key in self.measures and line.first.basis == "reported" else None

    def _under(self, total: LineItem, key: str) -> Iterator[Breakdown]:
        terms = total.parts or [term.line for term in total.terms]
        is_sum = all(sign > 0 or is_reconciling(line.leaf) for sign, line in total.terms)
        # Segments' profits add up to a subtotal, from which the company's own costs are then taken.
        if is_sum and all(
            line.measure in (None, key) or is_reconciling(line.leaf) for line in terms
        ):
            total.measure = key
            rows = self._opened(terms)
            # A walk from revenue down to a profit is no breakdown of that profit.
            if sum(x.measure not in (None, key) for x in rows if not is_reconciling(x.leaf)) < 2:
                yield from self._rows(key, total, rows)

    def _opened(self, terms: Sequence[LineItem]) -> list[LineItem]:
        """A subtotal with no name of its own, such as "Total segments", gives way to its terms."""
        return [
            line
            for term in terms
            for line in (
                self._opened([each.line for each in term.terms])
                if term.terms and not self._row(term)
                else [term]
            )
        ]

    def _rows(self, key: str, whole: LineItem | None, rows: list[LineItem]) -> Iterator[Breakdown]:
        """The rows, and then, if some are subtotals, the finest lines under them."""
        names = self._names(rows)
        named = {line: names[line] for line in rows if line in names}
        found = self._breakdown(key, whole, named) if 2 * len(named) > len(rows) else None
        if found is None:
            return
        found = replace(found, reconciling=tuple(x for x in rows if x not in found.parts))
        for line in named:
            self._mark(line, key, names)
        yield found
        others = found.reconciling
        finest = {x: x.segment or "" for line in named for x in _finest(line)}
        if len(finest) > len(named) and (found := self._breakdown(key, whole, finest)):
            axes = (found.axes - {"segment"}) or frozenset(["product"])
            yield replace(found, reconciling=others, axes=axes)

    def _mark(self, line: LineItem, key: str, names: dict[LineItem, str]) -> None:
        line.measure, line.segment = key, with_name(names[line], line.segment)
        for sign, term in line.terms:
            if sign > 0 and term.measure is None and term in names:
                self._mark(term, key, names)

    def _names(self, rows: Sequence[LineItem]) -> dict[LineItem, str]:
        """Of the rows and all under them. A name that recurs takes its heading's too."""
        names = {line: name for line in _with_terms(rows) if (name := self._row(line))}
        counts = Counter(map(plain_name, names.values()))
        for line, name in names.items():
            if counts[plain_name(name)] > 1 and (heading := self._heading(line)):
                names[line] = with_name(heading, name)
        return names

    def _breakdown(
        self, key: str, whole: LineItem | None, named: dict[LineItem, str]
    ) -> Breakdown | None:
        parts = tuple(line for line, name in named.items() if not is_reconciling(name))
        if len(parts) < 2:
            return None
        axes: set[Axis] = {"region"} if are_regions([named[part] for part in parts]) else set()
        words = self.words.union(*(keywords(part.parents) for part in parts))
        # A note on segments also has tables by product and by country.
        title = self.table.title.lower()
        if not word_list("parts", "segment").isdisjoint(keywords(title)):
            lone = (name for name in named.values() if " " not in name)
            title = " ".join([title.partition(" by ")[2], *lone])
        other = word_list("parts", "other_axes") & frozenset(keywords(title))
        if words & word_list("parts", "segment") and not (other or parts[0].statement):
            axes.add("segment")
        is_the_companys = whole and (whole.key or whole.repeats or whole.segment)
        if not (axes or is_the_companys or (key == "revenue" and _is_revenue_by_row(parts))):
            return None
        others = tuple(line for line in named if line not in parts)
        return Breakdown(key, whole, parts, others, frozenset(axes or {"product"}))

    def _row(self, line: LineItem) -> str | None:
        """Its own name, or its heading's where it is only called "Total" or "Net sales"."""
        return as_name(line.leaf) or (None if plain_name(line.leaf) else self._heading(line))

    def _heading(self, line: LineItem) -> str | None:
        steps = reversed(line.parents.split(PATH_SEPARATOR))
        return next((name for step in steps if (name := self._name(step))), None)

    def _column(self, line: LineItem) -> str | None:
        words = frozenset(keywords(line.column))
        is_plain = words <= word_list("columns", "plain") | word_list("columns", "whole")
        # A finance arm's revenue may have a line of its own in the statement, and is still a part.
        is_the_whole = line.repeats and line.repeats.key
        return None if is_plain or is_the_whole else self._name(line.column)

    def _name(self, text: str) -> str | None:
        return None if self.measurer.named(text) else as_name(text)


def _outermost(named: dict[LineItem, str]) -> dict[LineItem, str]:
    """Without the columns that another one sums, so that nothing is counted twice."""
    lines = list(named)
    series = [Series({fact.period: fact for fact in x.facts}, False) for x in lines]
    sums = find_sums(series).values() if len(lines) > 2 else ()
    inner = {lines[at] for terms in sums if len(terms) < len(lines) - 1 for _, at in terms}
    return {line: name for line, name in named.items() if line not in inner}


def _with_terms(lines: Sequence[LineItem]) -> list[LineItem]:
    """The lines, their terms, and so on down."""
    found = list(lines)
    seen = set(found)
    for line in found:
        found += [term for _, term in line.terms if term not in seen]
        seen.update(term for _, term in line.terms)
    return found


def _finest(line: LineItem) -> Iterator[LineItem]:
    inner = [term for sign, term in line.terms if sign > 0 and term.segment]
    if len(inner) > 1 and len(inner) == len(line.terms):
        yield from (each for term in inner for each in _finest(term))
    else:
        yield line


def _is_revenue_by_row(parts: Sequence[LineItem]) -> bool:
    return all(not part.column and all(f.value >= 0 for f in part.facts) for part in parts)
