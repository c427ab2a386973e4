"""A report's lines, searchable by the words around each."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from tieout.answering.formulas.line_context import Place, Surroundings, spelled
from tieout.answering.formulas.vocabulary import CONTRASTS, NEUTRAL
from tieout.answering.totals import Totals
from tieout.financials import Financials, LineItem
from tieout.financials.precision import significant_digits
from tieout.report.records import PATH_SEPARATOR, Fact, Report
from tieout.text.glossary import Glossary, Keywords, keywords
from tieout.text.measures import Unit
from tieout.text.period import Period

Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]

CLOSENESS = np.array([1, 0.95, 0.9, 0.9, 0.9, 0.7, 0.65, 0.6, 0.55, 0.3], np.float32)
"""For each `Place`."""
OWN, NEAR = 0.72, 0.45
"""Closeness from which a word is in a line's own name, and from which it is around the line."""

_SCATTERED_IN_NAME, _SCATTERED_AROUND, _SCATTERED_IN_PROSE = 0.88, 0.68, 0.55
_MOST_WORDS_BETWEEN = 3
_TELLING_DIGITS = 3
_BROKEN_DOWN = ("revenue", "operating_income")


class Catalog:
    def __init__(self, report: Report, glossary: Glossary) -> None:
        self.report, self.glossary = report, glossary
        self.financials = Financials(report, glossary)
        self.lines = self.financials.items
        self.company = frozenset(keywords(f"{report.company or ''} {report.ticker or ''}"))
        self.is_prose = np.array([line.table is None for line in self.lines], np.bool_)
        self.tables: dict[int, list[LineItem]] = {}
        for line in self.lines:
            if line.table is not None:
                self.tables.setdefault(line.table, []).append(line)
        self.entries = {
            x: None if x.segment == x.leaf else glossary.entries.get(x.measure or "")
            for x in self.lines
        }
        self.statements = {table: lines[0].statement for table, lines in self.tables.items()}
        ids: dict[str, int] = {}
        around = Surroundings(report, self.tables)
        places = [[ids.setdefault(text, len(ids)) for text in around.of(x)] for x in self.lines]
        self.places = np.array(places, np.int32).reshape(-1, len(Place))
        """For each line and place, the number of the text that stands there."""
        self._words = [keywords(text) for text in ids]
        self.postings: dict[str, list[int]] = defaultdict(list)
        for text, words in enumerate(self._words):
            for word in set(words):
                self.postings[word].append(text)
        self._rows: dict[str, int] = {}
        self._holders: dict[tuple[float, Period | None], list[int]] = defaultdict(list)
        for row, line in enumerate(self.lines):
            for fact in () if line.parts else line.facts:
                self._rows[fact.id] = row
                self._holders[abs(fact.value), fact.period].append(row)
        self._cells: dict[int | None, list[Fact]] = defaultdict(list)
        for fact in report.facts:
            self._cells[fact.location.table].append(fact)
        self._totals = cache(self._sums)
        self.where = lru_cache(maxsize=512)(self._where)
        self.closeness = lru_cache(maxsize=2048)(self._closeness)

    def rarity(self, word: str) -> float:
        texts = len(self._words) + 1
        return math.log(1 + texts / (1 + len(self.postings.get(word, ())))) / math.log(1 + texts)

    def weights(self, word: str) -> tuple[float, float, float]:
        """Whether it counts when unasked, changes a figure's meaning, or names a breakdown."""
        if word in NEUTRAL or word in self.company or len(word) < 2:
            return 0, 0, 0
        return 0.3 if word[0].isdigit() else 1, word in CONTRASTS, word in self.breakdowns

    @cached_property
    def text_weights(self) -> Floats:
        """The sum of `weights` over each text."""
        weights = np.array([self.weights(word) for word in self.postings], np.float32)
        words = np.repeat(np.arange(len(weights)), [len(each) for each in self.postings.values()])
        texts = [text for each in self.postings.values() for text in each]
        sums = [np.bincount(texts, kind[words], len(self._words)) for kind in weights.T]
        return np.array(sums, np.float32).T

    @cached_property
    def names(self) -> frozenset[str]:
        """The labels, column heads and headings of the tables."""
        whole = {line.name for lines in self.tables.values() for line in lines}
        whole |= {table.section for table in self.report.tables}
        return frozenset(name for text in whole for name in text.split(PATH_SEPARATOR))

    @cached_property
    def label_words(self) -> frozenset[str]:
        return frozenset(word for name in self.names for word in keywords(name))

    @cached_property
    def breakdowns(self) -> frozenset[str]:
        """Words that name a segment, a region or the like somewhere in the report."""
        split = [x for x, e in self.entries.items() if e and e.key in _BROKEN_DOWN]
        names = {line.column for line in split if not line.first.is_change}
        for line in (line for lines in self.tables.values() for line in lines):
            names |= {line.segment} if line.segment else set()
        names |= {spelled(member) for line in split for member in line.first.members}
        known = {word for phrase in self.glossary.named for word in phrase}
        return frozenset(word for name in names for word in keywords(name)) - known - NEUTRAL

    def copies(self, fact: Fact) -> list[int]:
        """The number of a fact's line, and of the lines that print the same figure."""
        if fact.id not in self._rows:
            return []
        is_telling = significant_digits(fact) >= _TELLING_DIGITS
        alike = self._holders[abs(fact.value), fact.period] if is_telling else []
        return list(dict.fromkeys([self._rows[fact.id], *alike]))

    def line_of(self, fact: Fact) -> LineItem:
        return self.lines[self._rows[fact.id]]

    def totals_of(self, fact: Fact) -> Iterator[Fact]:
        """The cells that a cell adds up to, down its column or along its row, nearest first."""
        if fact.location.table is None or fact.id not in self._rows:
            return
        for totals in self._totals(fact.location.table, fact.period, fact.unit):
            seen = [fact]
            while (total := totals.get(seen[-1].id)) and total not in seen:
                seen.append(total)
            yield from seen[1:]

    def is_term(self, part: Fact, whole: Fact) -> bool:
        printed = (fact for row in self.copies(part) for fact in self.lines[row].facts)
        copies = (f for f in printed if (abs(f.value), f.period) == (abs(part.value), part.period))
        sizes = (abs(total.value) for fact in copies for total in self.totals_of(fact))
        return abs(part.value) != abs(whole.value) and abs(whole.value) in sizes

    def is_sum(self, fact: Fact) -> bool:
        if fact.location.table is None:
            return False
        runs = self._totals(fact.location.table, fact.period, fact.unit)
        return any(total.id == fact.id for totals in runs for total in totals.values())

    def _sums(self, table: int, period: Period | None, unit: Unit | None) -> Totals:
        cells = (fact for fact in self._cells[table] if not fact.is_change)
        return Totals.of(fact for fact in cells if (fact.period, fact.unit) == (period, unit))

    def _where(self, *words: str) -> Flags:
        """For each line and place, whether the words stand there, together and in order."""
        texts = self.postings.get(words[0], [])
        if len(words) > 1:
            shared = set(texts).intersection(*(self.postings.get(word, ()) for word in words[1:]))
            texts = [text for text in shared if _holds_in_order(self._words[text], words)]
        has_words = np.zeros(len(self._words), np.bool_)
        has_words[texts] = True
        return has_words[self.places]

    def _closeness(self, *words: str) -> Floats:
        """For each line, from 1 where the words are its name to 0 where they are nowhere near.

        A table may spread a phrase over a heading and a row. A sentence seldom does.
        """
        where = self._where(*words)
        together = CLOSENESS[where.argmax(axis=1)] * where.any(axis=1)
        if len(words) == 1:
            return np.asarray(together, np.float32)
        apart = np.minimum.reduce([self.closeness(word) for word in words])
        in_tables = np.where(apart > OWN, _SCATTERED_IN_NAME, _SCATTERED_AROUND)
        scattered = apart * np.where(self.is_prose, _SCATTERED_IN_PROSE, in_tables)
        return np.asarray(np.maximum(together, scattered), np.float32)


def _holds_in_order(text: Keywords, words: Keywords) -> bool:
    for start in (at for at, word in enumerate(text) if word == words[0]):
        stretch = iter(text[start : start + len(words) + _MOST_WORDS_BETWEEN])
        if all(word in stretch for word in words):
            return True
    return False
