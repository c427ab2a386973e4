"""A report's lines, with the words around each."""

import math
import re
from collections import defaultdict
from enum import IntEnum
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from tieout.answering.formulas.lines import Line, gather, undated
from tieout.answering.formulas.vocabulary import CONTRASTS, NEUTRAL
from tieout.answering.glossary import Entry, Glossary, Keywords, Statement, keywords
from tieout.report.records import PATH_SEPARATOR, Fact, Report

Floats = NDArray[np.float32]


class Place(IntEnum):
    """Where a word stands, from a line's own name outwards."""

    HEAD = 0
    """The label up to its first aside."""
    LEAF = 1
    PARENTS = 2
    """In prose, the words next to the number."""
    COLUMN = 3
    MEMBERS = 4
    KIN = 5
    """The head of the stub, and the total that the row leads to."""
    TITLE = 6
    """In prose, the sentence."""
    CONCEPT = 7
    SECTION = 8
    TABLE = 9


CLOSENESS = np.array([1, 0.95, 0.9, 0.9, 0.9, 0.7, 0.65, 0.6, 0.55, 0.3], np.float32)

_ASIDE = re.compile(r"\([^()]*\)|(?:[,;:—–]| -)?\s(?:net of|less|including|at cost|par value)\b.*")
_NUMBER = re.compile(r"[$€£]\s?\d[\d,.]*|\d[\d,.]* ?(?:%|percent|[mb]illion)")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])")
_PLAIN_MEMBER = re.compile(r"OperatingSegments|Reportable\w*Segment|ReportableGeograph")
_BASIS_WORDS = {"adjusted": "adjusted", "guidance": "guidance", "pro_forma": "pro forma"}
_MARKS_OF: dict[Statement, tuple[set[str], ...]] = {
    "cash_flow": ({"operating_cash_flow"}, {"investing_cash_flow", "financing_cash_flow"}),
    "balance": ({"assets"}, {"equity", "liabilities", "payables"}, {"cash", "retained_earnings"}),
    "income": ({"net_income"}, {"income_tax", "pretax_income"}, {"revenue", "eps", "basic_eps"}),
}


class Index:
    def __init__(self, report: Report, glossary: Glossary) -> None:
        self.report, self.glossary = report, glossary
        self.lines = gather(report)
        self.company = frozenset(keywords(f"{report.company or ''} {report.ticker or ''}"))
        self.tables: dict[int, list[Line]] = defaultdict(list)
        for line in self.lines:
            if line.table is not None:
                self.tables[line.table].append(line)
        self.entries = {line: self._entry(line) for line in self.lines}
        self.statements = {table: self._statement(table) for table in self.tables}
        self._text_ids: dict[str, int] = {}
        self._around = {table: self._table_texts(table) for table in self.tables}
        self._totals_below = self._find_totals_below()
        self._range_ends = self._find_range_ends()
        places = [[self._text_id(text) for text in self._texts(line)] for line in self.lines]
        self.places = np.array(places, np.int32).reshape(-1, len(Place))
        self.words = [frozenset(keywords(text)) for text in self._text_ids]
        self.postings: dict[str, list[int]] = defaultdict(list)
        for text, words in enumerate(self.words):
            for word in words:
                self.postings[word].append(text)
        self._found: dict[str, tuple[NDArray[np.bool_], Floats]] = {}

    def where(self, word: str) -> NDArray[np.bool_]:
        """For each line and place, whether the word stands there."""
        return self._find(word)[0]

    def closeness(self, word: str) -> Floats:
        """For each line, from 1 where the word is in its name to 0 where it is nowhere near."""
        return self._find(word)[1]

    def rarity(self, word: str) -> float:
        texts = len(self.words) + 1
        return math.log(1 + texts / (1 + len(self.postings.get(word, ())))) / math.log(1 + texts)

    def weights(self, word: str) -> tuple[float, float, float]:
        """Whether it counts when unasked, changes a figure's meaning, or names a breakdown."""
        if word in NEUTRAL or word in self.company or len(word) < 2:
            return 0, 0, 0
        return 0.3 if word[0].isdigit() else 1, word in CONTRASTS, word in self._breakdowns

    @cached_property
    def text_weights(self) -> Floats:
        """The sum of `weights` over each text."""
        weights = np.array([self.weights(word) for word in self.postings], np.float32)
        words = np.repeat(np.arange(len(weights)), [len(each) for each in self.postings.values()])
        texts = [text for each in self.postings.values() for text in each]
        sums = [np.bincount(texts, kind[words], len(self.words)) for kind in weights.T]
        return np.array(sums, np.float32).T

    @cached_property
    def texts(self) -> list[str]:
        return list(self._text_ids)

    @cached_property
    def names(self) -> frozenset[str]:
        """The labels, column heads and headings of the tables."""
        whole = {t for lines in self.tables.values() for e in lines for t in (e.name, e.parents)}
        whole |= {table.section for table in self.report.tables}
        return frozenset(name for text in whole for name in text.split(PATH_SEPARATOR))

    @cached_property
    def label_words(self) -> frozenset[str]:
        return frozenset(word for name in self.names for word in keywords(name))

    @cached_property
    def _breakdowns(self) -> frozenset[str]:
        """Words that name a segment, a region or the like somewhere in the report."""
        of_revenue = [
            line
            for line in self.lines
            if (entry := self.entries[line]) and entry.key in ("revenue", "operating_income")
        ]
        names = {line.column for line in of_revenue if not line.first.is_change}
        names |= {_spelled(member) for line in of_revenue for member in line.first.members}
        known = {word for phrase in self.glossary.named for word in phrase}
        return frozenset(word for name in names for word in keywords(name)) - known

    def _find(self, word: str) -> tuple[NDArray[np.bool_], Floats]:
        if word not in self._found:
            has_word = np.zeros(len(self.words), np.bool_)
            has_word[self.postings.get(word, [])] = True
            where = has_word[self.places]
            closeness = CLOSENESS[where.argmax(axis=1)] * where.any(axis=1)
            if word not in self.postings:
                return where, closeness
            self._found[word] = where, closeness
        return self._found[word]

    def _entry(self, line: Line) -> Entry | None:
        concept = None if line.parts else line.first.concept
        tagged = self.glossary.tagged.get(concept.rpartition(":")[2]) if concept else None
        return tagged or self._labelled.get(_core(line.leaf))

    @cached_property
    def _labelled(self) -> dict[frozenset[str], Entry]:
        entries = self.glossary.entries.values()
        labels = {_core(label): entry for entry in entries for label in entry.labels}
        return labels | {_core(name): entry for entry in entries for name in entry.names}

    def _statement(self, table: int) -> Statement | None:
        lines = (line for line in self.tables[table] if not line.first.members)
        keys = {entry.key for line in lines if (entry := self.entries[line])}
        return next(
            (name for name, marks in _MARKS_OF.items() if all(keys & m for m in marks)), None
        )

    def _text_id(self, text: str) -> int:
        return self._text_ids.setdefault(text, len(self._text_ids))

    def _table_texts(self, number: int) -> tuple[str, str, str, str]:
        table = self.report.tables[number]
        stub = " ".join(row[0] for row in table.rows[: table.header_rows])
        labels = " ".join(dict.fromkeys(line.leaf for line in self.tables[number]))
        return undated(stub, 9999), table.title, table.section, labels

    def _find_totals_below(self) -> dict[Line, str]:
        totals = {}
        for lines in self.tables.values():
            printed = [line for line in lines if not line.parts]
            total = printed[-1].leaf
            for line in reversed(printed):
                total = line.leaf if line.is_total and _core(line.leaf) else total
                totals[line] = total
        return totals

    def _texts(self, line: Line) -> tuple[str, ...]:
        fact, place = line.first, line.first.location
        tagged = next((each for each in line.facts if each.concept), fact)
        concept = _spelled(tagged.concept) if tagged.concept and not line.parts else ""
        members = [_spelled(each) for each in tagged.members if not _PLAIN_MEMBER.search(each)]
        marks = " ".join([*(() if line.parts else members), _BASIS_WORDS.get(fact.basis, "")])
        name = _head(line.leaf), line.leaf
        if place.table is not None:
            stub, title, section, labels = self._around[place.table]
            kin = f"{stub} {self._totals_below.get(line, '')} {self._range_ends.get(fact.id, '')}"
            return *name, line.parents, line.column, marks, kin, title, concept, section, labels
        sentence = self.report.sentences[place.sentence or 0]
        beside = f"{line.parents} {self._clause(fact, sentence.text)}"
        kin = self._range_ends.get(fact.id, "")
        return *name, beside, line.column, marks, kin, sentence.text, concept, sentence.section, ""

    def _clause(self, fact: Fact, sentence: str) -> str:
        """The words next to a number, as far as the next number either way."""
        start, end = fact.location.span or (0, 0)
        before = _NUMBER.split(sentence[max(start - 90, 0) : start])[-1]
        after = re.split(
            r"[,;]| and | compared | which ", _NUMBER.split(sentence[end : end + 60])[0]
        )[0]
        return " ".join([*before.split()[-10:], *after.split()[:7]])

    def _find_range_ends(self) -> dict[str, str]:
        ends = {}
        for low, high in pairwise(self.report.facts):
            first, second = low.location, high.location
            if (
                first.span
                and second.span
                and (first.sentence, first.row, first.column)
                == (second.sentence, second.row, second.column)
            ):
                text = "" if first.sentence is None else self.report.sentences[first.sentence].text
                link, lead = (
                    text[first.span[1] : second.span[0]].strip(),
                    text[: first.span[0]][-14:],
                )
                if (link in ("", "to", "-", "–") and "from" not in lead) or (
                    link == "and" and "between" in lead
                ):
                    ends |= {low.id: "bottom of range", high.id: "top of range"}
        return ends


@lru_cache(maxsize=1 << 13)
def _head(leaf: str) -> str:
    return _ASIDE.sub(" ", leaf) if "(" in leaf or len(leaf) > 24 else leaf


@lru_cache(maxsize=1 << 13)
def _core(leaf: str) -> frozenset[str]:
    words: Keywords = keywords(_head(leaf))
    trimmed = words[:-1] if words[-1:] == ("net",) else words
    return frozenset(trimmed) - {"total", "consolidated", "consolidat"}


@lru_cache(maxsize=1 << 12)
def _spelled(tag: str) -> str:
    return _CAMEL.sub(" ", tag.rpartition(":")[2].removesuffix("Member"))
