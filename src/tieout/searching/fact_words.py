"""An index of the words in and around each fact of a report."""

from collections import defaultdict
from collections.abc import Iterable
from difflib import get_close_matches

from tieout.report.records import Fact, Report
from tieout.searching.search_terms import terms_of
from tieout.text.glossary import Glossary, Keywords

_SHORTEST_OPENING = 4
"""A shorter word that the report has is taken whole: "tax" is not the start of "taxi"."""


class FactWords:
    """A fact is known by its position in the report."""

    def __init__(self, report: Report, glossary: Glossary) -> None:
        labels: dict[str, list[int]] = defaultdict(list)
        contexts: dict[str, list[int]] = defaultdict(list)
        for at, fact in enumerate(report.facts):
            labels[fact.label].append(at)
            contexts[fact.column].append(at)
            contexts[_context(report, fact)].append(at)
        self._labels, self._contexts = _by_term(labels), _by_term(contexts)
        self._terms = sorted({*self._labels, *self._contexts})
        self._named: dict[str, set[int]] = defaultdict(set)
        for label, places in labels.items():
            for entry in filter(None, map(glossary.named.get, glossary.phrases(terms_of(label)))):
                self._named[entry.key].update(places)

    def labelled(self, terms: Keywords, *, whole: bool = False) -> set[int]:
        """The facts whose label has every term, or unless `whole` a word that it begins."""
        return _common(_having(self._labels, forms) for forms in self._forms(terms, whole))

    def surrounded(self, terms: Keywords, *, whole: bool = False) -> set[int]:
        """The same for the label, column, and table title or sentence together."""
        forms = self._forms(terms, whole)
        return _common(_having(self._labels, f) | _having(self._contexts, f) for f in forms)

    def naming(self, key: str) -> set[int]:
        """The facts whose label names an entry. "UK sales" names revenue; "cost of sales" not."""
        return self._named.get(key, set())

    def respelled(self, term: str) -> str:
        """The term, or the report's nearest if it has none like it."""
        if self._begun_by(term):
            return term
        return next(iter(get_close_matches(term, self._terms, 1, 0.75)), term)

    def _forms(self, terms: Keywords, whole: bool) -> list[list[str]]:
        return [[term] if whole else self._begun_by(term) for term in terms]

    def _begun_by(self, term: str) -> list[str]:
        is_whole = len(term) < _SHORTEST_OPENING and (
            term in self._labels or term in self._contexts
        )
        if is_whole or term[0].isdigit():
            return [term]
        if not term.isascii():
            # Some scripts leave no space between words.
            return [each for each in self._terms if term in each]
        return [each for each in self._terms if each.startswith(term)]


def _context(report: Report, fact: Fact) -> str:
    place = fact.location
    if place.table is not None:
        return report.tables[place.table].title
    return "" if place.sentence is None else report.sentences[place.sentence].text


def _by_term(texts: dict[str, list[int]]) -> dict[str, list[list[int]]]:
    """A text's positions are shared by its terms, so a long title over a long table is cheap."""
    found: dict[str, list[list[int]]] = defaultdict(list)
    for text, places in texts.items():
        for term in set(terms_of(text)):
            found[term].append(places)
    return dict(found)


def _having(index: dict[str, list[list[int]]], terms: list[str]) -> set[int]:
    return set().union(*(places for term in terms for places in index.get(term, ())))


def _common(groups: Iterable[set[int]]) -> set[int]:
    found = list(groups)
    return set.intersection(*found) if found else set()
