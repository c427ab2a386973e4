"""A report's lines (table rows and sentences), indexed by their words."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from heapq import nlargest

from tieout.answering.totals import Totals
from tieout.report.records import Fact, Report, last_step
from tieout.text.words import terms

_SHORTLIST_ROWS = 40
_SHORTLIST_NAMED = 36
_SHORTLIST_SENTENCES = 16
_CONTEXT_WEIGHT = 0.5
_GENERIC = frozenset(terms("total net consolidated loss"))


@dataclass(frozen=True, slots=True, eq=False)
class Line:
    """The unit of retrieval."""

    number: int
    facts: tuple[Fact, ...]
    text: str
    """A row's label path, or the sentence."""
    title: str
    section: str

    @property
    def table(self) -> int | None:
        return self.facts[0].location.table

    @property
    def leaf(self) -> str:
        return last_step(self.text)


class Index:
    def __init__(self, report: Report) -> None:
        self.report = report
        self.lines = _lines_of(report)
        self.repeats = Counter(abs(fact.value) for fact in report.facts)
        self._numbers = {fact.id: line.number for line in self.lines for fact in line.facts}
        self.totals = cache(self._totals)
        self._cells: dict[int | None, list[Fact]] = defaultdict(list)
        self._company = terms(f"{report.company or ''} {report.ticker or ''}")
        self._own: dict[str, list[int]] = defaultdict(list)
        self._around: dict[str, list[int]] = defaultdict(list)
        for line in self.lines:
            self._cells[line.table] += line.facts
            own = set(terms(line.text))
            around = {term for fact in line.facts for term in terms(fact.column)}
            around.update(terms(line.title), terms(line.section))
            for term in own:
                self._own[term].append(line.number)
            for term in around - own:
                self._around[term].append(line.number)

    def _totals(self, table: int | None) -> Totals:
        return Totals.of(() if table is None else self._cells[table])

    def holds(self, term: str) -> bool:
        return term in self._own or term in self._around or term in self._company

    def idf(self, term: str) -> float:
        return math.log((len(self.lines) + 1) / (len(self._own.get(term, ())) + 0.5))

    def shortlist(self, weights: Mapping[str, float], cited: Iterable[Fact] = ()) -> list[Line]:
        """The lines worth ranking for these weighted terms, and those of the cited facts."""
        if len(self.lines) <= _SHORTLIST_ROWS + _SHORTLIST_NAMED + _SHORTLIST_SENTENCES:
            return self.lines
        hits: dict[int, float] = defaultdict(float)
        for term, weight in weights.items():
            mass = weight * self.idf(term)
            for number in self._own.get(term, ()):
                hits[number] += mass
            for number in self._around.get(term, ()):
                hits[number] += mass * _CONTEXT_WEIGHT
        rows, sentences = {}, {}
        named: dict[frozenset[str], list[int]] = defaultdict(list)
        for number, hit in hits.items():
            line = self.lines[number]
            if line.table is None:
                sentences[number] = hit
                continue
            leaf = frozenset(terms(line.leaf)) - _GENERIC
            asked = sum(term in weights for term in leaf)
            rows[number] = hit * (1 + asked) / (2 + len(leaf))
            if asked == len(leaf):
                named[leaf].append(number)
        chosen = {
            *(self._numbers[fact.id] for fact in cited if fact.id in self._numbers),
            *nlargest(_SHORTLIST_ROWS, rows, key=rows.__getitem__),
            *nlargest(_SHORTLIST_SENTENCES, sentences, key=sentences.__getitem__),
        }
        # A common operand such as "Revenue" scores low, so each fully named label gets its turn.
        turns = [
            (turn, -rows[number], number)
            for numbers in named.values()
            for turn, number in enumerate(sorted(numbers, key=lambda n: (-round(rows[n], 1), n)))
            if number not in chosen
        ]
        chosen.update(number for *_, number in sorted(turns)[:_SHORTLIST_NAMED])
        return [self.lines[number] for number in sorted(chosen)]


def _lines_of(report: Report) -> list[Line]:
    groups: dict[tuple[int | None, ...], list[Fact]] = defaultdict(list)
    for fact in report.facts:
        groups[fact.location.table, fact.location.row, fact.location.sentence].append(fact)
    lines = []
    for number, ((table, _, sentence), facts) in enumerate(groups.items()):
        if table is not None:
            heads = facts[0].label, report.tables[table].title, report.tables[table].section
        else:
            said = report.sentences[sentence or 0]
            heads = said.text, "", said.section
        lines.append(Line(number, tuple(facts), *heads))
    return lines
