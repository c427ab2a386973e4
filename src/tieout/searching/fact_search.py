"""Searching a report: which facts match, in what order, and what comes near when none does."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from typing import TYPE_CHECKING

from tieout.financials import Financials, LineItem
from tieout.report.records import Fact
from tieout.searching.fact_words import FactWords
from tieout.searching.search_terms import SearchTerms, is_of, terms_of
from tieout.searching.value_matches import value_costs
from tieout.text.glossary import Entry, Keywords
from tieout.text.numbers import Number, parse_number
from tieout.text.period import Period

if TYPE_CHECKING:
    from tieout.searching.similar_lines import SimilarLines

Costs = dict[int, float]
"""The positions of the facts that meet one need, and how loosely each does."""

_IN_LABEL, _SYNONYM_IN_LABEL, _AROUND, _SYNONYM_AROUND = range(4)
_MOST_NEAR, _NEAR_PER_LINE = 12, 3


@dataclass(frozen=True, slots=True)
class Found:
    """One page of a search's results."""

    facts: tuple[Fact, ...]
    """Best first."""
    total: int
    more: int
    """How many matches come after this page."""
    near: tuple[Fact, ...] = ()
    """Where nothing matched, what came closest."""

    @classmethod
    def page(cls, facts: Sequence[Fact], limit: int | None, offset: int = 0) -> "Found":
        rest = facts[max(offset, 0) :]
        shown = rest if limit is None else rest[: max(limit, 0)]
        return cls(tuple(shown), len(facts), len(rest) - len(shown))


class FactSearch:
    """Keeps one report's indexes, so that only the first search pays for them."""

    def __init__(self, financials: Financials) -> None:
        self._financials, self._glossary = financials, financials.glossary
        self._report, self._facts = financials.report, financials.report.facts

    def find(
        self, words: str, period: Period | None = None, limit: int | None = None, offset: int = 0
    ) -> Found:
        """A fact must meet every phrase and number in the words, and one of their periods."""
        if words.strip():
            facts = self._matches(SearchTerms.read(words, self._report, self._glossary))
        else:
            facts = list(self._facts)
        facts = [fact for fact in facts if period is None or is_of(fact, period)]
        found = Found.page(facts, limit, offset)
        return found if facts else replace(found, near=self.near(words, period))

    def near(self, words: str, period: Period | None = None) -> tuple[Fact, ...]:
        """A few facts of each line that the words, or a whole question, may be about."""
        terms = SearchTerms.read(words, self._report, self._glossary)
        periods = (period,) if period else terms.periods
        few: dict[str, Fact] = {}
        for line in dict.fromkeys(self._near_lines(terms)):
            wanted = [fact for fact in line.facts if any(is_of(fact, each) for each in periods)]
            few |= {fact.id: fact for fact in (wanted or line.facts)[:_NEAR_PER_LINE]}
        return tuple(islice(few.values(), _MOST_NEAR))

    def _near_lines(self, terms: SearchTerms) -> Iterator[LineItem]:
        """A metric's ingredients, the words in any period or spelling, and then the likest."""
        if not terms.phrases:
            return
        entries = self._entries(terms.phrases)
        keys = [key for entry in entries if entry.is_metric for key in entry.ingredients]
        yield from self._company_lines(keys)
        spelled = (
            phrase if self._phrase_costs(phrase) else map(self._words.respelled, phrase)
            for phrase in terms.phrases
        )
        phrases = tuple(self._glossary.phrases(tuple(chain.from_iterable(spelled))))
        loose = self._matches(SearchTerms((), "", (), phrases, terms.words))
        yield from filter(None, map(self._financials.line_of, loose[:_MOST_NEAR]))
        yield from self._similar.to(terms.words)

    def _matches(self, terms: SearchTerms) -> list[Fact]:
        needs = [*map(self._phrase_costs, terms.phrases), *map(self._number_costs, terms.numbers)]
        if terms.periods:
            needs.append(self._period_costs(terms))
        keys = [entry.key for entry in self._entries(terms.phrases)]
        own = {fact.id for line in self._company_lines(keys) for fact in line.facts}

        def rank(at: int) -> tuple[float, ...]:
            fact = self._facts[at]
            line = self._financials.line_of(fact)
            return (
                fact.id not in own,
                sum(need[at] for need in needs),
                not (line and line.statement),
                fact.location.table is None,
                fact.is_change,
                len(terms_of(line.name if line else fact.label)) if terms.phrases else 0,
                at,
            )

        met = [at for at in min(needs, key=len, default={}) if all(at in need for need in needs)]
        return [self._facts[at] for at in sorted(met, key=rank)]

    def _phrase_costs(self, phrase: Keywords) -> Costs:
        words = self._words
        found = [(_IN_LABEL, words.labelled(phrase)), (_AROUND, words.surrounded(phrase))]
        others = list(map(terms_of, self._glossary.synonyms.get(phrase, ())))
        if entry := self._glossary.named.get(phrase):
            lines = chain(self._company_lines([entry.key]), self._financials.measuring(entry.key))
            found.append((_IN_LABEL, self._places_of(lines)))
            found.append((_SYNONYM_IN_LABEL, words.naming(entry.key)))
            names = set(map(terms_of, (*entry.names, *entry.labels)))
            others += [name for name in names if len(name) > 1]
        for other in others:
            found.append((_SYNONYM_IN_LABEL, words.labelled(other, whole=True)))
            found.append((_SYNONYM_AROUND, words.surrounded(other, whole=True)))
        if phrase[0][0].isdigit() and len(phrase) == 1:
            found.append((_IN_LABEL, set(self._values(parse_number(phrase[0])))))
        found.sort(key=lambda each: -each[0])
        return {at: cost for cost, places in found for at in places}

    def _number_costs(self, number: Number) -> Costs:
        """A number may also be part of a name, as in "4.5% notes"."""
        named = self._words.labelled(terms_of(number.printed), whole=True)
        return self._values(number) | dict.fromkeys(named, _IN_LABEL)

    def _period_costs(self, terms: SearchTerms) -> Costs:
        named = self._words.labelled(terms_of(terms.period_words), whole=True)
        same = self._values(parse_number(terms.period_words))
        costs = dict.fromkeys([*named, *(at for at in same if not same[at])], 0.0)
        facts = enumerate(self._facts)
        return costs | {at: 0.0 for at, f in facts if any(is_of(f, p) for p in terms.periods)}

    def _values(self, number: Number | None) -> Costs:
        return value_costs(number, self._facts) if number else {}

    def _entries(self, phrases: Iterable[Keywords]) -> list[Entry]:
        return list(filter(None, map(self._glossary.named.get, phrases)))

    def _company_lines(self, keys: Iterable[str]) -> Iterator[LineItem]:
        """A total that is not printed stands for its parts."""
        lines = list(filter(None, map(self._financials.item, keys)))
        while lines:
            line = lines.pop(0)
            lines[:0] = line.parts
            if not line.parts:
                yield line

    def _places_of(self, lines: Iterable[LineItem]) -> set[int]:
        ids = (fact.id for line in lines if not line.parts for fact in line.facts)
        return {self._places[each] for each in ids if each in self._places}

    @cached_property
    def _places(self) -> dict[str, int]:
        return {fact.id: at for at, fact in enumerate(self._facts)}

    @cached_property
    def _words(self) -> FactWords:
        return FactWords(self._report, self._glossary)

    @cached_property
    def _similar(self) -> "SimilarLines":
        from tieout.searching.similar_lines import SimilarLines

        return SimilarLines(self._financials)
