"""The words around a line item, from its own name outwards."""

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise

from tieout.financials.gathering import undated
from tieout.financials.line_items import LineItem
from tieout.report.records import Fact, Report
from tieout.text.glossary import keywords


class Place(IntEnum):
    HEAD = 0
    """The label without its asides."""
    LEAF = 1
    PARENTS = 2
    """In prose, the words next to the number."""
    COLUMN = 3
    MARKS = 4
    """Its segment, its XBRL members and its basis."""
    KIN = 5
    """The head of the stub, whether the row is noncurrent, and which end of a range it is."""
    TITLE = 6
    """In prose, the sentence."""
    CONCEPT = 7
    SECTION = 8
    TABLE = 9


_ASIDE = re.compile(
    r"\([^()]*\)|(?:[,;:—–]\s?| -? ?)(?:net of|less|including|at cost|par value)\b.*"
)
_CONTENTS = re.compile(r"\((?:which )?includ(?:es|ing) [^()]*\)", re.I)
_LESS_CURRENT = re.compile(r"\b(?:less|net of|excluding) (?:the )?current \w+", re.I)
_NUMBER = re.compile(r"[$€£]\s?\d[\d,.]*|\d[\d,.]* ?(?:%|percent|[mb]illion)")
_CLAUSE_END = re.compile(r"[,;]| and | compared | which ")
_MOVED = re.compile(
    r"\b(?:(?:in|de)creased|declined|improved|rose|fell|grew|w(?:as|ere) (?:up|down))(?: by)?\W*$"
)
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])")
_PLAIN_MEMBERS = ("OperatingSegments", "Reportable")
_BASIS_WORDS = {"adjusted": "adjusted", "guidance": "guidance", "pro_forma": "pro forma"}


class Surroundings:
    def __init__(self, report: Report, tables: Mapping[int, Sequence[LineItem]]) -> None:
        self.report = report
        self._of_tables = {number: self._of_table(number, own) for number, own in tables.items()}
        self._noncurrent = {line for lines in tables.values() for line in _noncurrent(lines)}
        self.ranges = _ranges(report)
        """For each end of a range, by its id, the low end and the high one."""

    def of(self, line: LineItem) -> tuple[str, ...]:
        """One text for each `Place`."""
        fact, place = line.first, line.first.location
        tagged = next((each for each in line.facts if each.concept), fact)
        concept = tag_words(tagged.concept) if tagged.concept and not line.parts else ""
        members = [m for m in tagged.members if not any(plain in m for plain in _PLAIN_MEMBERS)]
        marks = [*map(tag_words, () if line.parts else members), line.segment or ""]
        marked = " ".join([*marks, _BASIS_WORDS.get(fact.basis, "")])
        ends = self.ranges.get(fact.id)
        end = "" if not ends else "low" if ends[0] is fact else "high"
        # "Notes due March 15, 2045" keeps its date here.
        printed = line.label if place.table is not None and len(line.facts) < 4 else line.leaf
        name = head(line.leaf), _LESS_CURRENT.sub("noncurrent", printed)
        if place.table is not None:
            stub, title, section, labels = self._of_tables[place.table]
            kin = f"{stub} {'noncurrent' * (line in self._noncurrent)} {end}"
            return *name, line.parents, line.column, marked, kin, title, concept, section, labels
        sentence = self.report.sentences[place.sentence or 0]
        beside = f"{line.parents} {_clause(fact, sentence.text)}"
        return *name, beside, line.column, marked, end, sentence.text, concept, sentence.section, ""

    def _of_table(self, number: int, lines: Sequence[LineItem]) -> tuple[str, str, str, str]:
        table = self.report.tables[number]
        stub = " ".join(row[0] for row in table.rows[: table.header_rows])
        labels = " ".join(dict.fromkeys(line.leaf for line in lines))
        # "Other (includes calculators)" is not the calculators' table.
        title, section = (_CONTENTS.sub("", text) for text in (table.title, table.section))
        return undated(stub), title, section, labels


@lru_cache(maxsize=1 << 13)
def head(leaf: str) -> str:
    return _ASIDE.sub(" ", leaf) if "(" in leaf or len(leaf) > 24 else leaf


@lru_cache(maxsize=1 << 12)
def tag_words(tag: str) -> str:
    """An XBRL name as words."""
    return _CAMEL.sub(" ", tag.rpartition(":")[2].removesuffix("Member"))


def _noncurrent(lines: Sequence[LineItem]) -> Iterator[LineItem]:
    """A balance sheet says "noncurrent" only by where it puts a row."""
    is_noncurrent = False
    for line in (line for line in lines if not line.parts):
        is_noncurrent &= line.measure not in ("assets", "liabilities")
        yield from [line] * is_noncurrent
        is_noncurrent |= line.measure in ("current_assets", "current_liabilities")


def _clause(fact: Fact, sentence: str) -> str:
    """The words next to a number, as far as the next number either way."""
    start, end = fact.location.span or (0, 0)
    before = _NUMBER.split(sentence[max(start - 90, 0) : start])[-1]
    after = _CLAUSE_END.split(_NUMBER.split(sentence[end : end + 60])[0])[0]
    return " ".join([*before.split()[-10:], *after.split()[:7]])


def _ranges(report: Report) -> dict[str, tuple[Fact, Fact]]:
    found: dict[str, tuple[Fact, Fact]] = {}
    for low, high in pairwise(report.facts):
        if low.unit == high.unit and low.id not in found and _are_ends(low, high, report):
            ends = (low, high) if low.value <= high.value else (high, low)
            found |= {low.id: ends, high.id: ends}
    return found


def _are_ends(low: Fact, high: Fact, report: Report) -> bool:
    first, second = low.location, high.location
    if (first.table, first.row, first.sentence) != (second.table, second.row, second.sentence):
        return False
    if first.table is not None and first.column != second.column:
        return "low" in keywords(low.column) and "high" in keywords(high.column)
    if not first.span or not second.span:
        return False
    if first.table is None:
        text = report.sentences[first.sentence or 0].text
    else:
        text = report.tables[first.table].rows[first.row or 0][first.column or 0]
    link, lead = text[first.span[1] : second.span[0]].strip(), text[: first.span[0]][-24:]
    is_move = ("from" in lead and "rang" not in lead) or _MOVED.search(lead)
    return "between" in lead if link == "and" else link in ("to", "-", "–", "—") and not is_move
