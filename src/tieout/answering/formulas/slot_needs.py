"""What a line must say to be the one that a slot names."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tieout.answering.formulas import cues
from tieout.answering.formulas.catalog import Catalog, Floats
from tieout.answering.formulas.spelling import Speller
from tieout.answering.formulas.vocabulary import CONTRASTS, MODIFIERS, is_loose, is_silent
from tieout.text.glossary import Entry, Keywords, keywords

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

    @property
    def is_verb(self) -> bool:
        return self.entry is None and self.text.endswith(("ed", "ing", "ly"))

    @property
    def is_contrast(self) -> bool:
        """Whether it turns one figure into another, as "deferred" does."""
        return self.entry is None and not CONTRASTS.isdisjoint(self.words)


def modifiers(needs: Sequence[Need]) -> list[bool]:
    """For each need, whether it stands before an item. Such words narrow it; verbs come after."""
    last = max((at for at, need in enumerate(needs) if need.entry), default=0)
    return [at < last and not need.entry for at, need in enumerate(needs)]


class Needs:
    """Reads the words of slots against one report."""

    def __init__(self, catalog: Catalog, speller: Speller) -> None:
        self.catalog, self.speller = catalog, speller
        self._keys = np.array([entry.key if entry else "" for entry in catalog.entries.values()])
        self._is_change = np.array([line.first.is_change for line in catalog.lines], np.bool_)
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
        return is_loose(token) or keywords(token) in self.catalog.glossary.named

    def _initials(self, token: str) -> str:
        letters = "".join(word[0] for word in keywords(token))
        if (letters,) in self.catalog.glossary.named:
            return ""
        return letters if len(letters) > 2 and self.speller.abbreviates(letters) else ""

    def _need(self, token: str) -> Need:
        if token in self._of_entries:
            return self._of_entries[token]
        catalog, words = self.catalog, keywords(token)
        entry = catalog.glossary.named.get(words)
        wordings = [
            (wording, strength * catalog.closeness(*wording))
            for wording, strength in self._wordings(token, entry).items()
            if wording and all(word in catalog.postings for word in wording)
        ]
        partly = _PART * np.mean([catalog.closeness(word) for word in words], axis=0)
        closeness = np.maximum.reduce([partly, *(each for _, each in wordings)])
        if entry:
            closeness = np.maximum(closeness, np.float32(_SAME_ENTRY) * (self._keys == entry.key))
        if cues.GROWTH.fullmatch(token) or cues.CHANGE.fullmatch(token):
            closeness = np.maximum(closeness, np.float32(_SYNONYM) * self._is_change)
        may_miss = not entry and (is_loose(token) or self.speller.is_company(token))
        weight = max(catalog.rarity(word) for word in words)
        need = Need(token, words, entry, may_miss, weight, closeness, tuple(wordings))
        if entry:
            self._of_entries[token] = need
        return need

    def _wordings(self, token: str, entry: Entry | None) -> dict[Keywords, float]:
        words, glossary = keywords(token), self.catalog.glossary
        found: dict[Keywords, float] = {}
        if entry:
            found |= {keywords(label): _LABEL for label in entry.labels}
            found |= {keywords(name): 1.0 for name in entry.names}
        elif len(words) == 1 and not token.isupper() and len(token) > 2 + token.istitle():
            found |= {(relative,): _RELATIVE for relative in self.speller.relatives(words[0])}
            found |= {keywords(halves): _SYNONYM for halves in self.speller.halves(token.lower())}
        is_unknown = words not in glossary.synonyms and words[0] not in self.catalog.label_words
        is_initials = token.rstrip("s").isupper() and (
            len(token) > 2 or words not in glossary.synonyms
        )
        if (is_initials or is_unknown) and not (entry and (entry.is_metric or "&" in token)):
            found |= {keywords(name): _SYNONYM for name in self.speller.spelled_out(token)}
        found |= {keywords(other): _SYNONYM for other in glossary.synonyms.get(words, ())}
        return found | {keywords(self._initials(token)): _SYNONYM, words: 1.0}
