"""What a line must say to be the one that a slot names."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from tieout.answering.formulas.index import Floats, Index
from tieout.answering.formulas.spelling import Speller
from tieout.answering.formulas.vocabulary import MODIFIERS, is_loose, is_silent
from tieout.answering.glossary import Entry, Keywords, keywords

_LABEL, _SYNONYM, _SAME_ENTRY, _RELATIVE, _PART = 0.97, 0.95, 0.9, 0.8, 0.5


@dataclass(frozen=True, slots=True, eq=False)
class Need:
    """A word or a known phrase of the question, and how near each line comes to it."""

    text: str
    words: Keywords
    entry: Entry | None
    is_loose: bool
    weight: float
    closeness: Floats
    wordings: tuple[tuple[Keywords, Floats], ...]
    """Each way to say it that the report uses, with its own closeness."""

    @property
    def is_name(self) -> bool:
        return self.entry is None and self.text[0].isupper()


class Needs:
    """Reads the words of slots against one report."""

    def __init__(self, index: Index, speller: Speller) -> None:
        self.index, self.speller = index, speller
        self._keys = np.array([entry.key if entry else "" for entry in index.entries.values()])
        self._of_entries: dict[str, Need] = {}

    def of(self, text: str) -> list[Need]:
        tokens = [token for token in dict.fromkeys(text.split()) if not is_silent(token)]
        needs = [self._need(token) for token in self._with_abbreviations(tokens)]
        for at, need in enumerate(needs):
            is_last = all(later.is_loose for later in needs[at + 1 :])
            if need.text in MODIFIERS and is_last and "per" not in tokens:
                needs[at] = replace(need, is_loose=True)
        return needs

    def _with_abbreviations(self, tokens: list[str]) -> Iterator[str]:
        """Joins words that the report gives by their initials."""
        start = 0
        while start < len(tokens):
            runs = (tokens[start : start + size] for size in (4, 3))
            plain = (run for run in runs if not any(map(self._is_known, run)))
            run = next((run for run in plain if self._initials("_".join(run))), [tokens[start]])
            yield "_".join(run)
            start += len(run)

    def _is_known(self, token: str) -> bool:
        return is_loose(token) or keywords(token) in self.index.glossary.named

    def _initials(self, token: str) -> str:
        letters = "".join(word[0] for word in keywords(token))
        if (letters,) in self.index.glossary.named:
            return ""
        return letters if len(letters) > 2 and self.speller.abbreviates(letters) else ""

    def _need(self, token: str) -> Need:
        if token in self._of_entries:
            return self._of_entries[token]
        index, words = self.index, keywords(token)
        entry = index.glossary.named.get(words)
        wordings = [
            (wording, strength * index.closeness(*wording))
            for wording, strength in self._wordings(token, entry).items()
            if wording and all(word in index.postings for word in wording)
        ]
        partly = _PART * np.mean([index.closeness(word) for word in words], axis=0)
        closeness = np.maximum.reduce([partly, *(each for _, each in wordings)])
        if entry:
            closeness = np.maximum(closeness, np.float32(_SAME_ENTRY) * (self._keys == entry.key))
        may_miss = not entry and (is_loose(token) or self.speller.is_company(token))
        weight = max(index.rarity(word) for word in words)
        need = Need(token, words, entry, may_miss, weight, closeness, tuple(wordings))
        if entry:
            self._of_entries[token] = need
        return need

    def _wordings(self, token: str, entry: Entry | None) -> dict[Keywords, float]:
        words, glossary = keywords(token), self.index.glossary
        found: dict[Keywords, float] = {}
        if entry:
            found |= {keywords(label): _LABEL for label in entry.labels}
            found |= {keywords(name): 1.0 for name in entry.names}
        elif len(words) == 1 and not token.isupper() and len(token) > 2:
            found |= {(relative,): _RELATIVE for relative in self.speller.relatives(words[0])}
            found |= {keywords(halves): _SYNONYM for halves in self.speller.halves(token.lower())}
        is_unknown = words not in glossary.synonyms and words[0] not in self.index.label_words
        is_initials = token.rstrip("s").isupper() and (
            len(token) > 2 or words not in glossary.synonyms
        )
        if (is_initials or is_unknown) and not (entry and entry.is_metric):
            found |= {keywords(name): _SYNONYM for name in self.speller.spelled_out(token)}
        found |= {keywords(other): _SYNONYM for other in glossary.synonyms.get(words, ())}
        return found | {keywords(self._initials(token)): _SYNONYM, words: 1.0}
