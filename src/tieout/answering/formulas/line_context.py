"""The words around a line, from its own name outwards."""

import re
from collections.abc import Mapping, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise

from tieout.financials import LineItem
from tieout.financials.gathering import undated
from tieout.report.records import Fact, Report
from tieout.text.glossary import keywords


class Place(IntEnum):
    HEAD = 0
    """The label without its asides."""
    LEAF = 1
    PARENTS = 2
    """In prose, the words next to the number."""
    COLUMN = 3
    MEMBERS = 4
    KIN = 5
    """The head of the stub, the total that the row leads to, and which end of a range it is."""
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
_TOTAL_CURRENT = re.compile(r"total current (?:assets|liabilities)", re.I)
_SIDE_ENDS = re.compile(r"total (?:assets|liabilities)", re.I)
_NUMBER = re.compile(r"[$€£]\s?\d[\d,.]*|\d[\d,.]* ?(?:%|percent|[mb]illion)")
_CLAUSE_END = re.compile(r"[,;]| and | compared | which ")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])")
_PLAIN_MEMBER = re.compile(r"OperatingSegments|Reportable\w*Segment|ReportableGeograph")
_BASIS_WORDS = {"adjusted": "adjusted", "guidance": "guidance", "pro_forma": "pro forma"}


class Surroundings:
    def __init__(self, report: Report, tables: Mapping[int, Sequence[LineItem]]) -> None:
        self.report = report
        self._of_tables = {
            number: self._of_table(number, lines) for number, lines in tables.items()
        }
        self._kin = {line: kin for lines in tables.values() for line, kin in _kin(lines).items()}
        self._range_ends = _range_ends(report)

    def of(self, line: LineItem) -> tuple[str, ...]:
        """One text for each `Place`."""
        fact, place = line.first, line.first.location
        tagged = next((each for each in line.facts if each.concept), fact)
        concept = spelled(tagged.concept) if tagged.concept and not line.parts else ""
        members = [spelled(each) for each in tagged.members if not _PLAIN_MEMBER.search(each)]
        marks = " ".join([*(() if line.parts else members), _BASIS_WORDS.get(fact.basis, "")])
        name, end = (head(line.leaf), _leaf(line.leaf)), self._range_ends.get(fact.id, "")
        if place.table is not None:
            stub, title, section, labels = self._of_tables[place.table]
            kin = f"{stub} {self._kin.get(line, '')} {end}"
            return *name, line.parents, line.column, marks, kin, title, concept, section, labels
        sentence = self.report.sentences[place.sentence or 0]
        beside = f"{line.parents} {_clause(fact, sentence.text)}"
        return *name, beside, line.column, marks, end, sentence.text, concept, sentence.section, ""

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
def spelled(tag: str) -> str:
    """An XBRL name as words."""
    return _CAMEL.sub(" ", tag.rpartition(":")[2].removesuffix("Member"))


def _leaf(leaf: str) -> str:
    return _LESS_CURRENT.sub("noncurrent", leaf) if "urrent" in leaf else leaf


def _kin(lines: Sequence[LineItem]) -> dict[LineItem, str]:
    printed = [line for line in lines if not line.parts]
    kin, total = {}, printed[-1].leaf
    for line in reversed(printed):
        total = line.leaf if line.is_total and len(keywords(line.leaf)) > 1 else total
        kin[line] = total
    # A balance sheet says "noncurrent" only by where it puts a row.
    is_noncurrent = False
    for line in printed:
        is_noncurrent &= not _SIDE_ENDS.match(line.leaf)
        kin[line] += " noncurrent" * is_noncurrent
        is_noncurrent |= bool(_TOTAL_CURRENT.match(line.leaf))
    return kin


def _clause(fact: Fact, sentence: str) -> str:
    """The words next to a number, as far as the next number either way."""
    start, end = fact.location.span or (0, 0)
    before = _NUMBER.split(sentence[max(start - 90, 0) : start])[-1]
    after = _CLAUSE_END.split(_NUMBER.split(sentence[end : end + 60])[0])[0]
    return " ".join([*before.split()[-10:], *after.split()[:7]])


def _range_ends(report: Report) -> dict[str, str]:
    ends: dict[str, str] = {}
    for low, high in pairwise(report.facts):
        first, second = low.location, high.location
        if (
            first.span
            and second.span
            and first.sentence is not None
            and first.sentence == second.sentence
        ):
            text = report.sentences[first.sentence].text
            link, lead = text[first.span[1] : second.span[0]].strip(), text[: first.span[0]][-14:]
            is_range = (
                "between" in lead
                if link == "and"
                else link in ("to", "-", "–") and "from" not in lead
            )
            ends |= {low.id: "low", high.id: "high"} if is_range else {}
    return ends
