"""What a line must say to be the one that a phrase names."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from tieout.answering.matching.line_index import Floats, LineIndex
from tieout.answering.matching.line_places import Place
from tieout.answering.matching.report_spelling import ReportSpelling
from tieout.questions.tokens import Token, tokenize
from tieout.questions.wording import phrases_of
from tieout.text.glossary import Entry, Keywords, keywords

_LABEL, _SYNONYM, _SAME_ENTRY, _RELATIVE, _PART = 0.97, 0.95, 0.9, 0.8, 0.5
_MODIFIERS = frozenset(phrases_of("modifier"))


@dataclass(frozen=True, slots=True, eq=False)
class Need:
    """A word or a known phrase of the question, and how near each line comes to it."""

    token: Token
    words: Keywords
    is_loose: bool
    weight: float
    closeness: Floats
    wordings: tuple[tuple[Keywords, Floats], ...]
    """Each way to say it that the report uses, with its own closeness."""

    @property
    def text(self) -> str:
        return self.token.text

    @property
    def entry(self) -> Entry | None:
        return self.token.entry

    @property
    def is_name(self) -> bool:
        return self.entry is None and any(map(str.isupper, self.text[:2]))


class Needs:
    """Reads phrases against one report."""

    def __init__(self, index: LineIndex, spelling: ReportSpelling) -> None:
        self.index, self.spelling = index, spelling
        self._measures = np.array([line.measure or "" for line in index.lines])
        self._is_change = np.array([line.first.is_change for line in index.lines], np.bool_)
        self._need = lru_cache(maxsize=512)(self._read)

    def of(self, text: str) -> list[Need]:
        tokens = map(self._as_a_name, tokenize(text, self.index.glossary))
        said = {t.word: replace(t, span=(0, 0)) for t in tokens if not t.is_silent}
        needs = [self._need(token) for token in said.values()]
        for at, need in enumerate(needs):
            is_last = all(later.is_loose for later in needs[at + 1 :])
            if need.token.plays("modifier") and is_last and "per" not in said:
                # Not where a line has those very words: "Assets on platform".
                name = (*needs[at - 1].words, *need.words) if at and needs[at - 1].entry else ()
                is_named = bool(name) and self.index.where(*name)[:, Place.HEAD].any()
                needs[at] = replace(need, is_loose=need.is_loose or not is_named)
        return needs

    def of_key(self, key: str) -> Need:
        entry = self.index.glossary.entries[key]
        return self._need(Token(entry.name, entry=entry))

    def _as_a_name(self, token: Token) -> Token:
        """A report may have a segment that is called "Business"."""
        first = token.text.split()[0]
        may_be = token.plays("segment") and first.istitle() and first.lower() in _MODIFIERS
        is_own = may_be and self.index.segment_words.issuperset(keywords(first))
        return Token(first) if is_own else token

    def _read(self, token: Token) -> Need:
        index, words = self.index, keywords(token.text)
        wordings = [
            (wording, strength * index.closeness(*wording))
            for wording, strength in self.wordings(token).items()
            if wording and all(word in index.postings for word in wording)
        ]
        partly = _PART * np.mean([index.closeness(word) for word in words], axis=0)
        closeness = np.maximum.reduce([partly, *(each for _, each in wordings)])
        if token.entry:
            is_same = self._measures == token.entry.key
            closeness = np.maximum(closeness, np.float32(_SAME_ENTRY) * is_same)
        elif token.plays("change", "growth"):
            closeness = np.maximum(closeness, np.float32(_SYNONYM) * self._is_change)
        may_miss = not token.entry and (
            not token.is_content or self.spelling.is_company(token.text)
        )
        weight = max(index.rarity(word) for word in words)
        return Need(token, words, may_miss, weight, closeness, tuple(wordings))

    def wordings(self, token: Token) -> dict[Keywords, float]:
        text, entry, spelling = token.text, token.entry, self.spelling
        words, synonyms = keywords(text), self.index.glossary.synonyms
        found: dict[Keywords, float] = {}
        if entry:
            found |= {keywords(label): _LABEL for label in entry.labels}
            found |= {keywords(name): 1.0 for name in entry.names}
        elif len(words) == 1 and not text.isupper() and len(text) > 2 + text.istitle():
            found |= {(relative,): _RELATIVE for relative in spelling.relatives(words[0])}
        is_unknown = words not in synonyms and words[0] not in self.index.label_words
        is_initials = text.rstrip("s'").isupper() and (len(text) > 2 or words not in synonyms)
        if (is_initials or is_unknown) and not (entry and (entry.is_metric or "&" in text)):
            found |= {keywords(name): _SYNONYM for name in spelling.spelled_out(text)}
        found |= {keywords(other): _SYNONYM for other in synonyms.get(words, ())}
        return found | {words: 1.0}
