"""Everything that can be asked about one report."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from random import Random

from tieout.report.records import Fact, Report, last_step
from tieout.text.glossary import Entry
from tieout.training.generated.analyst_names import entry_names, line_names, lowered
from tieout.training.generated.askable_lines import (
    Bag,
    Ledger,
    Line,
    bag,
    merged,
    plain,
    table_lines,
)
from tieout.training.generated.items import Found, Items
from tieout.training.generated.measures import Measure, call, reader
from tieout.training.generated.prose_figures import prose_lines
from tieout.training.generated.quarter_spans import Span
from tieout.training.generated.wording import WORDING, draw_form, pattern

_LONGEST_SUM = 14
_YEAR_ROW = re.compile(r"(?:fiscal (?:year )?)?20\d\d", re.IGNORECASE)


class Book:
    def __init__(self, report: Report, own: Span, items: Items, draw: Random) -> None:
        self.report, self.own, self.items, self.draw = report, own, items, draw
        self.ledger = Ledger([*table_lines(report), *prose_lines(report)])
        self.borrowed: Mapping[str, tuple[str, ...]] = {}
        """By concept, the labels of other companies."""
        self._measures: dict[Line, Measure | None] = {}
        found = items.whole(self.ledger)
        self.whole = {key: self._item(items.entries[key], each) for key, each in found.items()}
        self.parts = {
            (key, part): self._item(items.entries[key], each, part)
            for (key, part), each in items.parts(self.ledger, found).items()
        }
        self.tables: dict[int | None, list[Line]] = defaultdict(list)
        for line in self.ledger.lines:
            self.tables[line.table].append(line)

    def measure(self, line: Line) -> Measure | None:
        """None where no wording means this line alone."""
        if line not in self._measures:
            self._measures[line] = self._repeated_item(line) or self._line(line)
        return self._measures[line]

    def siblings(self, line: Line) -> list[Line]:
        """The other rows of its list, or the other columns of its row."""
        return [
            other
            for other in self.tables[line.table]
            if other is not line
            and line.table is not None
            and (other.parent, other.first.unit) == (line.parent, line.first.unit)
            and (other.column == line.column or other.leaf == line.leaf)
            and other.facts.keys() & line.facts.keys()
            and not other.leaf.lower().startswith("total")
        ]

    @cached_property
    def totals(self) -> dict[Line, Line]:
        """For each row that adds up to a total, that total."""
        found: dict[Line, Line] = {}
        for table, lines in self.tables.items():
            for at, total in enumerate(lines):
                if table is not None and total.leaf.lower().startswith("total"):
                    above = [line for line in lines[:at] if line.column == total.column]
                    found |= dict.fromkeys(_addends(total, above), total)
        return found

    @cached_property
    def debt(self) -> Measure | None:
        """The sum of the balance sheet's borrowings, whatever their tags."""
        anchor = self.whole.get("long_term_debt")
        assets = self.whole.get("assets")
        if not (anchor and assets) or anchor.lines[0].table != assets.lines[0].table:
            return None
        table = self.tables[assets.lines[0].table]
        rows = [
            line
            for line in table[table.index(assets.lines[0]) :]
            if line is anchor.lines[0]
            or (
                pattern("labels", "debt").search(line.leaf.lower())
                and not pattern("labels", "not_debt").search(line.leaf.lower())
            )
        ]
        if not rows or any(line.column for line in rows):
            return None
        readers = [reader(line.facts, outflow=False, additive=False) for line in rows]
        return replace(
            anchor,
            names=entry_names(self.items.entries["debt"]),
            at=lambda span: call("add", *(read(span) for read in readers)),
            key="debt",
            lines=tuple(rows),
        )

    @cached_property
    def schedules(self) -> list[Measure]:
        """Amounts that fall due in a coming year."""
        due: dict[tuple[str, str], list[Fact]] = defaultdict(list)
        for fact in self.report.facts:
            year = last_step(fact.label)
            if (
                fact.location.table is not None
                and fact.unit == "money"
                and _YEAR_ROW.fullmatch(year)
            ):
                title = self.report.tables[fact.location.table].title
                clue = fact.concept or (plain(fact.column) or title).lower()
                for kind in WORDING["schedules"]:
                    if re.search(kind, clue) and int(year[-4:]) > self.own.year:
                        due[kind, year.lower()].append(fact)
        span = self.own.lasting(0)
        return [
            Measure(
                tuple(draw_form(self.draw, WORDING["schedules"][kind]).format(year) for _ in "abc"),
                "money",
                (span,),
                reader({span: facts[0]}, outflow=False, additive=False),
                is_dated=False,
            )
            for (kind, year), facts in due.items()
            if len({fact.value for fact in facts}) == 1
        ]

    def mentions(self, terms: Bag) -> Iterator[Fact]:
        """The facts whose row, column, title or sentence holds all the terms."""
        fewest = min((self._passages.get(term, []) for term in sorted(terms)), key=len, default=[])
        return (fact for words, facts in fewest if terms <= words for fact in facts)

    @cached_property
    def _passages(self) -> dict[str, list[tuple[Bag, list[Fact]]]]:
        report = self.report
        groups: dict[tuple[str, ...], list[Fact]] = defaultdict(list)
        for fact in report.facts:
            table, sentence = fact.location.table, fact.location.sentence
            if table is None:
                groups[(report.sentences[sentence or 0].text,)].append(fact)
            else:
                groups[fact.label, plain(fact.column), report.tables[table].title].append(fact)
        passages = defaultdict(list)
        for texts, facts in groups.items():
            words = frozenset[str]().union(*map(bag, texts))
            for word in words:
                passages[word].append((words, facts))
        return passages

    def _item(self, entry: Entry, found: Found, part: str = "") -> Measure:
        line, facts = found
        is_loss = not entry.outflow and all(fact.value < 0 for fact in facts.values())
        names = entry_names(entry, negative=is_loss)
        if part:
            names = entry_names(entry, negative=False)[-3:] + names[:2]
        elif bag(line.leaf) and self.items.worded(line.leaf) is entry:
            names += (lowered(line.leaf),) * (1 + len(names) // 8)
        additive = entry.unit in (None, "money") and not line.is_balance
        read = reader(facts, outflow=entry.outflow, additive=additive)
        measure = Measure(names, line.first.unit, _named(facts), read, entry.key, part, (line,))
        self._measures[line] = measure
        return measure

    def _repeated_item(self, line: Line) -> Measure | None:
        entry = None if line.first.members else self.items.of(line)
        item = self.whole.get(entry.key) if entry else None
        overlaps = item and line.facts.keys() & item.lines[0].facts.keys()
        return item if item and overlaps and merged([line, *item.lines]) else None

    def _line(self, line: Line) -> Measure | None:
        borrowed = self.borrowed.get(line.concept, ())
        if not (names := line_names(line, self.ledger, self.items, borrowed, self.draw)):
            return None
        facts, leaf = self.ledger.history(line), line.leaf.lower()
        outflow = all(fact.value <= 0 for fact in facts.values())
        outflow &= pattern("labels", "outflow").search(leaf) is not None
        additive = line.first.unit == "money" and line.table is not None and not line.is_balance
        additive &= not pattern("labels", "not_additive").search(names[0].lower())
        read = reader(facts, outflow=outflow, additive=additive)
        return Measure(names, line.first.unit, _named(facts), read, lines=(line,))


def _named(facts: Mapping[Span, Fact]) -> tuple[Span, ...]:
    return tuple(span for span, fact in facts.items() if span.kind and fact.value)


def _addends(total: Line, above: list[Line]) -> list[Line]:
    span, fact = next(iter(total.facts.items()))
    rows: list[Line] = []
    for line in reversed(above[-_LONGEST_SUM:]):
        if span in line.facts and line.first.unit == fact.unit:
            rows.append(line)
            if math.isclose(sum(row.facts[span].value for row in rows), fact.value, rel_tol=2e-3):
                return rows if len(rows) > 1 else []
    return []
