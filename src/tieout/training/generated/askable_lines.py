"""The words by which a line item can be asked for, and whether they pick out that one alone."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from tieout.financials import Financials, LineItem
from tieout.report.records import PATH_SEPARATOR, Fact, Report
from tieout.text.glossary import keywords
from tieout.text.period_parser import find_periods
from tieout.training.generated.phrasings import WORDING, pattern
from tieout.training.generated.quarter_spans import Span, span_of

Bag = frozenset[str]

BASIS_WORDS = {"reported": "", "adjusted": "adjusted", "pro_forma": "pro forma"}
BASIS_WORDS |= {"guidance": "guidance"}
_EMPTY = frozenset(keywords(WORDING["labels"]["empty"]))
_ASIDE = re.compile(
    r"\s*/?\s*\([^()]*(?:\)|$)/?|[¹²³®™*†“”\"$]|\bin (?:[mb]illions|thousands)\b.*", re.I
)
_LEAD = re.compile(r"^(?:less|add|plus|add back|deduct)\b:?\s*|^[^\w%]+", re.I)
_TAIL = re.compile(r"(?:[\s,:;–—-]|\b(?:at|as of|for the|for|the|ended|ending|of|and)\b)+$", re.I)
_TIMED = re.compile(r"\d|year|quarter|month|period|week", re.I)
_NON_GAAP = re.compile(r"non.?gaap", re.I)
_CAMEL = re.compile(r"[A-Z]+(?![a-z])|[A-Z][a-z]+|\d+")
_LONGEST_HEADING = 6


@lru_cache(maxsize=1 << 16)
def bag(text: str) -> Bag:
    """The terms that tell one line from another."""
    return frozenset(keywords(_NON_GAAP.sub("adjusted", text))) - _EMPTY


@lru_cache(maxsize=1 << 16)
def plain(text: str) -> str:
    """A label or head without its periods, asides and marks."""
    text = _ASIDE.sub(" ", text)
    for mention in reversed(find_periods(text)) if _TIMED.search(text) else ():
        text = f"{text[: mention.span[0]]} {text[mention.span[1] :]}"
    text = " ".join(text.split()).replace(" ,", ",")
    return _LEAD.sub("", _TAIL.sub("", text))


def tag_words(tag: str) -> str:
    """ "us-gaap:AdvertisingExpense" is "advertising expense"."""
    return " ".join(_CAMEL.findall(tag.rpartition(":")[2].removesuffix("Member"))).lower()


def agree(first: Fact, second: Fact) -> bool:
    return math.isclose(abs(first.value), abs(second.value), rel_tol=5e-4)


@dataclass(slots=True, eq=False)
class Line:
    """A table's row under one kind of column, or a figure that a sentence names."""

    item: LineItem
    leaf: str
    parent: str
    column: str
    """The column's words apart from its period."""
    heading: str
    """The table's title, if it is short enough to be a name."""
    core: Bag
    """What a question has to say to mean this line."""
    context: Bag
    """Everything that a question might say about it."""
    facts: dict[Span, Fact]

    @property
    def first(self) -> Fact:
        return self.item.first

    @property
    def table(self) -> int | None:
        return self.first.location.table

    @property
    def concept(self) -> str:
        return (self.first.concept or "").rpartition(":")[2]

    @property
    def is_balance(self) -> bool:
        return not next(iter(self.facts)).months

    @property
    def is_consolidated(self) -> bool:
        return bool(self.first.concept) and not self.first.members


def new_line(item: LineItem, name: str, report: Report) -> Line:
    fact, leaf = item.first, plain(name)
    in_table = item.table is not None
    title = report.tables[item.table or 0].title if in_table else ""
    parents = map(plain, item.parents.split(PATH_SEPARATOR)) if in_table else ()
    named = [parent for parent in parents if bag(parent)]
    column = plain(item.column) if bag(plain(item.column)) else ""
    is_short = len(title.split()) <= _LONGEST_HEADING
    heading = pattern("labels", "filler").sub("", plain(title)) if is_short else ""
    core = bag(leaf) | bag(column) | bag(BASIS_WORDS[fact.basis])
    context = core.union(*map(bag, named), bag(title), bag(tag_words(fact.concept or "")))
    facts = {span: f for f in item.facts if (span := span_of(f.period, report.calendar))}
    return Line(item, leaf, named[-1] if named else "", column, heading, core, context, facts)


def table_lines(financials: Financials) -> list[Line]:
    rows = (x for x in financials.items if x.table is not None and not x.parts)
    amounts = (x for x in rows if not (x.first.location.span or x.first.is_change))
    return [line for x in amounts if (line := new_line(x, x.leaf, financials.report)).facts]


def merged(lines: Iterable[Line]) -> dict[Span, Fact]:
    """The facts of lines that should say the same. Empty if they do not."""
    facts: dict[Span, Fact] = {}
    for line in lines:
        for span, fact in line.facts.items():
            if not agree(facts.setdefault(span, fact), fact):
                return {}
    return facts


class Ledger:
    def __init__(self, lines: list[Line]) -> None:
        self.lines = lines
        self._holding: dict[str, list[Line]] = defaultdict(list)
        for line in lines:
            for term in line.context:
                self._holding[term].append(line)

    def about(self, terms: Bag) -> Iterator[Line]:
        """The lines of which all the terms might be said."""
        fewest = min((self._holding.get(term, []) for term in sorted(terms)), key=len, default=[])
        return (line for line in fewest if terms <= line.context)

    def is_clear(self, line: Line, wording: str) -> bool:
        """Whether no other figure answers to the wording as well as the line does."""
        terms = bag(wording)
        is_whole = line.core <= terms
        return bool(terms) and not any(
            _rivals(other, line)
            for other in self.about(terms)
            if other is not line and (other.core <= terms or not is_whole)
        )


def _rivals(other: Line, line: Line) -> bool:
    if other.table is None and line.table is not None:
        return False
    if line.is_consolidated and line.table is not None and other.first.members:
        return False
    if other.first.unit == "fraction" != line.first.unit:
        return False
    for span, fact in line.facts.items():
        # "Inventories in 2023" is the balance, and not the cash flow line of the same name.
        rival = other.facts.get(span) or other.facts.get(span.lasting(0))
        if rival and not agree(rival, fact):
            return True
    return False
