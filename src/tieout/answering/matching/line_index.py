"""A report's line items, searchable by the words around each."""

import math
from functools import cache, cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from tieout.answering.matching.line_places import Place, Surroundings
from tieout.financials import Financials
from tieout.financials.line_items import LineItem
from tieout.program.language import Call, Expression, Figure
from tieout.questions.wording import stems
from tieout.report.records import PATH_SEPARATOR, Fact, Report
from tieout.text.glossary import Glossary, Keywords, keywords
from tieout.text.period import Period

Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]
Rows = NDArray[np.intp]

CLOSENESS = np.array([1, 0.95, 0.9, 0.9, 0.9, 0.7, 0.65, 0.6, 0.55, 0.3], np.float32)
"""For each `Place`."""
OWN, NEAR = 0.72, 0.45
"""Closeness from which a word is in a line's own name, and from which it is around the line."""

NEUTRAL = frozenset(stems("neutral"))
_PAID_OUT, _EITHER_WAY = frozenset(stems("paid_out")), frozenset(stems("either_way"))
_SCATTERED_IN_NAME, _SCATTERED_AROUND, _SCATTERED_IN_PROSE = 0.88, 0.68, 0.55
_MOST_WORDS_BETWEEN = 3


class LineIndex:
    def __init__(self, report: Report, financials: Financials, glossary: Glossary) -> None:
        self.report, self.financials, self.glossary = report, financials, glossary
        self.lines: list[LineItem] = list(financials.items)
        self.company = frozenset(keywords(f"{report.company or ''} {report.ticker or ''}"))
        self.is_prose = np.array([line.table is None for line in self.lines], np.bool_)
        self.tables: dict[int, list[LineItem]] = {}
        for line in self.lines:
            if line.table is not None:
                self.tables.setdefault(line.table, []).append(line)
        around, ids = Surroundings(report, self.tables), dict[str, int]()
        self.ranges = around.ranges
        places = [[ids.setdefault(text, len(ids)) for text in around.of(x)] for x in self.lines]
        self.places = np.array(places, np.int32).reshape(-1, len(Place))
        """For each line and place, the number of the text that stands there."""
        self.texts = [keywords(text) for text in ids]
        self.postings: dict[str, list[int]] = {}
        for text, words in enumerate(self.texts):
            for word in set(words):
                self.postings.setdefault(word, []).append(text)
        self.row_of = {line: row for row, line in enumerate(self.lines)}
        self.totals_of = cache(lambda line: list(financials.totals_of(line)))
        self.wholes_of = cache(self._wholes_of)
        self.amount = lru_cache(maxsize=8192)(self._amount)
        self.where = lru_cache(maxsize=512)(self._where)
        self.closeness = lru_cache(maxsize=2048)(self._closeness)

    def rarity(self, word: str) -> float:
        texts = len(self.texts) + 1
        return math.log(1 + texts / (1 + len(self.postings.get(word, ())))) / math.log(1 + texts)

    def weights(self, word: str) -> tuple[float, float]:
        """How much it counts when unasked, and whether it names a segment."""
        if word in NEUTRAL or word in self.company or len(word) < 2:
            return 0, 0
        return 0.3 if word[0].isdigit() else 1, word in self.segment_words

    @cached_property
    def text_weights(self) -> Floats:
        """The sum of `weights` over each text."""
        weights = np.array([*map(self.weights, self.postings)], np.float32).reshape(-1, 2)
        words = np.repeat(np.arange(len(weights)), [len(each) for each in self.postings.values()])
        texts = np.array([text for each in self.postings.values() for text in each], np.intp)
        sums = [np.bincount(texts, kind[words], len(self.texts)) for kind in weights.T]
        return np.array(sums, np.float32).T

    @cached_property
    def names(self) -> frozenset[str]:
        """The labels, column heads and headings of the tables."""
        whole = {line.name for lines in self.tables.values() for line in lines}
        whole |= {table.section for table in self.report.tables}
        whole |= {row[0] for t in self.report.tables for row in t.rows[: t.header_rows]}
        return frozenset(name for text in whole for name in text.split(PATH_SEPARATOR))

    @cached_property
    def label_words(self) -> frozenset[str]:
        return frozenset(word for name in self.names for word in keywords(name))

    @cached_property
    def segment_words(self) -> frozenset[str]:
        """Words that name a segment, a region or a product, and no line item."""
        names = {line.segment for line in self.lines if line.segment}
        stated = (entry for entry in self.glossary.entries.values() if entry.statement)
        known = {word for entry in stated for word in keywords(entry.name)}
        return frozenset(word for name in names for word in keywords(name)) - known - NEUTRAL

    def copies(self, fact: Fact) -> list[int]:
        """The number of a fact's line, and of the lines that print the same figure."""
        lines = map(self.financials.line_of, self.financials.printings(fact))
        return list(dict.fromkeys(self.row_of[line] for line in lines if line))

    def parts_of(self, line: LineItem) -> list[LineItem]:
        """The lines that are added to make it."""
        self.totals_of(line)
        are_added = all(sign > 0 for sign, _ in line.terms)
        return list(line.parts) or [term.line for term in line.terms if are_added]

    def _wholes_of(self, line: LineItem) -> list[LineItem]:
        """The totals that hold it. Debt less its current portion does not hold that portion."""
        found = [line]
        for total in self.totals_of(line):
            signs = (sign * term.first.value for sign, term in total.terms if term in found)
            if any(sign * total.first.value < 0 for sign in signs):
                break
            found.append(total)
        return found[1:]

    def _amount(
        self, line: LineItem, period: Period | None, is_spending: bool
    ) -> Expression | None:
        """What was spent is taken at its size, also on a line that the glossary does not know."""
        amount, words = self.financials.amount(line, period), set(keywords(line.leaf))
        is_paid = (is_spending or words & _PAID_OUT) and not words & _EITHER_WAY
        is_paid = is_paid and line.measure in (None, "revenue")
        is_negative = all(fact.value <= 0 for fact in line.facts) and not line.first.is_change
        return _at_its_size(amount) if amount and is_paid and is_negative else amount

    def is_term(self, part: Fact, whole: Fact) -> bool:
        """Whether one figure adds up to the other, wherever the report prints the two."""
        own, other = map(self.financials.line_of, (part, whole))
        # A statement's own sums are surer than a note's.
        is_stated = own and other and own.statement and own.statement == other.statement
        lines = [own] if own and is_stated else [self.lines[row] for row in self.copies(part)[:8]]
        totals = (total for line in lines for total in self.wholes_of(line))
        printed = (fact for total in totals if not total.parts for fact in total.facts)
        sizes = (abs(fact.value) for fact in printed if fact.period == part.period)
        return abs(part.value) != abs(whole.value) and abs(whole.value) in sizes

    def _where(self, *words: str) -> Flags:
        """For each line and place, whether the words stand there, together and in order."""
        texts = self.postings.get(words[0], [])
        if len(words) > 1:
            shared = set(texts).intersection(*(self.postings.get(word, ()) for word in words[1:]))
            texts = [text for text in shared if _holds_in_order(self.texts[text], words)]
        has_words = np.zeros(len(self.texts), np.bool_)
        has_words[texts] = True
        return has_words[self.places]

    def _closeness(self, *words: str) -> Floats:
        """For each line, from 1 where the words are its name to 0 where they are nowhere near.

        A table may spread a phrase over a heading and a row. A sentence seldom does.
        """
        where = self._where(*words)
        nearest = where.argmax(axis=1)
        together = CLOSENESS[nearest] * where[np.arange(len(where)), nearest]
        if len(words) == 1:
            return np.asarray(together, np.float32)
        apart = np.minimum.reduce([self.closeness(word) for word in words])
        in_tables = np.where(apart > OWN, _SCATTERED_IN_NAME, _SCATTERED_AROUND)
        scattered = apart * np.where(self.is_prose, _SCATTERED_IN_PROSE, in_tables)
        return np.asarray(np.maximum(together, scattered), np.float32)


def _at_its_size(amount: Expression) -> Expression:
    if isinstance(amount, Call):
        return Call(amount.operator, tuple(map(_at_its_size, amount.operands)))
    return Figure(amount.fact, bare=True) if isinstance(amount, Figure) else amount


def _holds_in_order(text: Keywords, words: Keywords) -> bool:
    for start in (at for at, word in enumerate(text) if word == words[0]):
        stretch = iter(text[start : start + len(words) + _MOST_WORDS_BETWEEN])
        if all(word in stretch for word in words):
            return True
    return False
