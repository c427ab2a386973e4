"""Everything that can be asked about one report."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from random import Random

from tieout.financials import Financials, LineItem
from tieout.financials.measurer import Measurer
from tieout.program.language import Figure
from tieout.report.records import Fact, last_step
from tieout.text.glossary import Entry
from tieout.training.generated.analyst_names import entry_names, line_names, lowered
from tieout.training.generated.askable_lines import (
    Bag,
    Ledger,
    Line,
    bag,
    merged,
    new_line,
    plain,
    table_lines,
)
from tieout.training.generated.askable_measures import Measure, reader
from tieout.training.generated.phrasings import WORDING, draw_form, pattern
from tieout.training.generated.prose_figures import STAFF, prose_lines
from tieout.training.generated.quarter_spans import Span

_YEAR_ROW = re.compile(r"(?:fiscal (?:year )?)?20\d\d", re.IGNORECASE)


class Book:
    def __init__(self, financials: Financials, own: Span, draw: Random) -> None:
        self.financials, self.report, self.own, self.draw = financials, financials.report, own, draw
        self.entries, self.measurer = financials.glossary.entries, Measurer(financials.glossary)
        self.ledger = Ledger([*table_lines(financials), *prose_lines(financials)])
        self.borrowed: Mapping[str, tuple[str, ...]] = {}
        """By concept, the labels of other companies."""
        self._lines = {line.item: line for line in self.ledger.lines}
        self._measures: dict[Line, Measure | None] = {}
        self.whole = {key: found for key in self.entries if (found := self._whole(key))}
        self.parts = self._parts()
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
        nearest = {x: next(self.financials.totals_of(x.item), None) for x in self._lines.values()}
        return {
            line: self._lines[total]
            for line, total in nearest.items()
            if total in self._lines and total.leaf.lower().startswith("total")
        }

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
                {span: Figure(facts[0])}.get,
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

    def _whole(self, key: str) -> Measure | None:
        """The statements' line, or for an item of no statement the lines that agree on it."""
        entry, item = self.entries[key], self.financials.item(key)
        if item and all(part in self._lines for part in item.parts or (item,)):
            return self._item(entry, item)
        if entry.statement or (entry.is_metric and not entry.prefer_printed):
            return None
        found = (self._lines.get(each) for each in self.financials.measuring(key))
        lines = [x for x in found if x and not (x.item.segment or x.column or x.first.members)]
        lines += [line for line in self.ledger.lines if key == "headcount" and line.leaf == STAFF]
        lines = [line for line in lines if not line.parent or line.concept in entry.concepts]
        return self._item(entry, lines[0].item) if merged(lines) else None

    def _parts(self) -> dict[tuple[str, str], Measure]:
        """Items of segments, products and regions, by item and the part's name."""
        parts = {}
        for each in (each for each in self.financials.breakdowns if not each.within):
            for name in filter(None, (part.segment for part in each.parts)):
                item = self.financials.item(each.measure, name)
                if item in self._lines and not pattern("parts", "not_names").search(name.lower()):
                    parts[each.measure, name] = self._item(self.entries[each.measure], item, name)
        return parts

    def _item(self, entry: Entry, item: LineItem, part: str = "") -> Measure:
        lines = tuple(
            self._lines.get(x) or new_line(x, x.leaf, self.report) for x in item.parts or (item,)
        )
        line = lines[0]
        is_loss = not entry.outflow and all(fact.value < 0 for fact in item.facts)
        names = entry_names(entry, negative=is_loss)
        if part:
            names = entry_names(entry, negative=False)[-3:] + names[:2]
        elif not item.parts and bag(line.leaf) and self.measurer.named(line.leaf) == entry.key:
            names += (lowered(line.leaf),) * (1 + len(names) // 8)
        read = reader(self.financials, item)
        measure = Measure(names, line.first.unit, _named(line.facts), read, entry.key, part, lines)
        if not item.parts:
            self._measures[line] = measure
        return measure

    def _repeated_item(self, line: Line) -> Measure | None:
        key = line.item.repeats.key if line.item.repeats else None
        return self.whole.get(key) if key and key == line.item.measure else None

    def _line(self, line: Line) -> Measure | None:
        borrowed = self.borrowed.get(line.concept, ())
        if not (names := line_names(line, self.ledger, self.measurer, borrowed, self.draw)):
            return None
        outflow = all(fact.value <= 0 for fact in line.facts.values())
        outflow &= pattern("labels", "outflow").search(line.leaf.lower()) is not None
        read = reader(self.financials, line.item, outflow=outflow)
        return Measure(names, line.first.unit, _named(line.facts), read, lines=(line,))


def _named(facts: Mapping[Span, Fact]) -> tuple[Span, ...]:
    return tuple(span for span, fact in facts.items() if span.kind and fact.value)
