"""The segments, products and regions that a report breaks its figures down by."""

import re
from collections.abc import Sequence

from tieout.checking import idioms
from tieout.financials.counterparts import plain_words
from tieout.report.records import PATH_SEPARATOR, Fact, Report, last_step
from tieout.text.glossary import Glossary, keywords

_BROKEN_DOWN = idioms.pattern(r"revenue|sales|segment|premiums|operating (?:income|profit)")
_TRIMMINGS = idioms.pattern(r"\(.*?\)|\b(?:total|net|segments?|revenues?|sales)\b|[:*–—]")
_HEADING = idioms.pattern(r"""\b(?:by|per|balances?|deferred|statements?|proceeds|results|during
    |activities|additions)\b|^\d\.|\b\d\d|^(?-i:[a-z])+ """)
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NICKNAME = re.compile(r"\b[A-Z][a-z]{2}[A-Z][a-z](?=[a-z]{0,3}\b)")
_LONGEST_NAME = 4
_NO_PART = frozenset(
    keywords("""
    total net our company consolidated overall reported gaap segment business group amount percent
    other all change increase decrease growth volume price pricing mix rate currency foreign
    exchange organic daily cost expense income loss profit margin operating operation adjusted non
    nongaap actual average elimination corporate intersegment acquisition impact tax interest item
    result million billion thousand dollar period year quarter gain share per earnings reportable
    customer external end beginning plus less numerator denominator month ended three six nine high
    low adjustment reconciling material
    """)
)


class Parts:
    def __init__(self, report: Report, glossary: Glossary, company: frozenset[str]) -> None:
        self._report, self._glossary, self._idle = report, glossary, _NO_PART | company
        names = dict.fromkeys(name for fact in _broken_down(report) for name in _own_names(fact))
        self._names = {keywords(name): name for name in reversed(names) if self._is_one(name)}
        pairs = (name.split() for name in self._names.values() if name.count(" ") == 1)
        self._nicknames = {a[:3].title() + b[:2].title(): f"{a} {b}" for a, b in pairs}

    def __contains__(self, name: str) -> bool:
        return keywords(name) in self._names

    def named_in(self, text: str) -> list[str]:
        """As the report spells them. Failing any, those with a nickname such as "LatAm"."""
        said, found, start = keywords(text), [], 0
        while start < len(said):
            runs = (said[start : start + size] for size in range(_LONGEST_NAME, 0, -1))
            run = next((run for run in runs if run in self._names), ())
            found += [self._names[run]] if run else []
            start += len(run) or 1
        return found or list(filter(None, map(self._nicknames.get, _NICKNAME.findall(text))))

    def of(self, fact: Fact) -> list[str]:
        """Those that a figure is confined to."""
        if fact.location.table is None:
            return self.named_in(fact.label)
        table = self._report.tables[fact.location.table]
        headings = map(trimmed, (table.title, last_step(table.section)))
        names = (self._names.get(keywords(name)) for name in (*_own_names(fact), *headings))
        return list(dict.fromkeys(name for name in names if name))

    def are_other(self, said: str, facts: Sequence[Fact]) -> bool:
        """Whether cells are of some part of the company, when none of their parts was named."""
        words = set(keywords(" ".join([said, *self._glossary.expand(said), *self.named_in(said)])))
        parts = [self.of(fact) if fact.location.table is not None else [] for fact in facts]
        return all(own and not any(words & set(keywords(part)) for part in own) for own in parts)

    def _is_one(self, name: str) -> bool:
        words, glossary = keywords(name), self._glossary
        if len(words) > _LONGEST_NAME or self._idle.issuperset(words):
            return False
        is_measure = any(phrase in glossary.named for phrase in glossary.phrases(words))
        return not is_measure and not any(
            c.search(name) for c in (_HEADING, idioms.PROFIT, idioms.COST)
        )


def trimmed(name: str) -> str:
    return " ".join(_TRIMMINGS.sub(" ", name).split())


def members(fact: Fact) -> list[str]:
    return [_CAMEL.sub(" ", m.rpartition(":")[2].removesuffix("Member")) for m in fact.members]


def _broken_down(report: Report) -> list[Fact]:
    """One amount for each row and column of the tables of sales and profits."""
    cells = {
        f"{fact.label} {fact.column} {report.tables[fact.location.table].title}": fact
        for fact in report.facts
        if fact.unit == "money" and fact.location.table is not None and not fact.is_change
    }
    return [fact for words, fact in cells.items() if _BROKEN_DOWN.search(words)]


def _own_names(fact: Fact) -> list[str]:
    columns = (step for step in fact.column.split(PATH_SEPARATOR) if plain_words(step))
    return [trimmed(n) for n in (*fact.label.split(PATH_SEPARATOR), *columns, *members(fact))]
