"""The report's own sentences on why a figure moved."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tieout.answering.answer import Quote
from tieout.answering.matching.needs import Need, Needs
from tieout.answering.planning.timings import is_ahead
from tieout.financials.history import Combined
from tieout.questions.query import Query, said_in
from tieout.questions.wording import stems
from tieout.report.records import last_step
from tieout.text.glossary import Keywords, keywords
from tieout.text.period import Period
from tieout.text.sentences import split_sentences

MOST_QUOTES = 3
LONGEST_QUOTE = 1200
_LEAST_COVER, _LEAST_SCORE = 0.55, 0.4
_CHANCES = (0.6, 0.95, 1.2), (0.1, 0.55, 0.85)
"""Scores, and how often the first quote was the cause at each, among 81 model-labelled answers."""
_CAUSES = frozenset(stems("causes"))
_DOUBTS = frozenset(stems("doubts"))
_FALLS = frozenset(stems("falls"))
_MOVES = _FALLS | frozenset(stems("rises"))
_OPENING_WORDS = 12

_Wanted = tuple[float, list[Keywords]]
"""A word's weight, and the ways in which the report may say it."""


@dataclass(frozen=True, slots=True)
class _Passage:
    file: str | None
    paragraph: int
    start: int
    words: Keywords
    around: frozenset[str]
    """The words of its headings, and of its paragraph up to it."""
    causes: int
    """The words of cause in it and in the sentences right after it."""
    moved: float
    """1 if it says that something moved, and less if only the next sentence does, or neither."""


class Causes:
    """A sentence explains a figure if it names it early, says that it moved, and gives a cause."""

    def __init__(self, needs: Needs) -> None:
        self.report, self.needs = needs.index.report, needs

    def quotes(self, query: Query) -> tuple[tuple[Quote, ...], float]:
        """Best first, and the chance that the first gives the cause."""
        said = f"{query.segment} {said_in(query.subject)}"
        asked = self.needs.of(said)
        needs = [self._weighed(need) for need in [n for n in asked if not n.is_loose] or asked]
        if not needs:
            return (), 0.0
        period = next(iter(query.when.periods), self.report.period)
        year = str(self.report.calendar.fiscal_year(period.end)) if period else ""
        file = self._filing_for(period)
        own = (each for each in self._passages if file in (None, each.file))
        rated = ((self._score(each, needs, year, query.downward), each) for each in own)
        scores = sorted((pair for pair in rated if pair[0] >= _LEAST_SCORE), key=lambda p: -p[0])
        quotes: dict[int, Quote] = {}
        for _, passage in scores:
            if len(quotes) == MOST_QUOTES:
                break
            quote = self._quote(passage)
            if all(quote.text[:80] not in other.text for other in quotes.values()):
                quotes.setdefault(passage.paragraph, quote)
        return tuple(quotes.values()), float(np.interp(scores[0][0], *_CHANCES)) if scores else 0

    def _filing_for(self, period: Period | None) -> str | None:
        """Of several, the first to report on a period is the one that explains it."""
        filings = self.report.bases.filings if isinstance(self.report, Combined) else ()
        own = (each.report for each in filings if not is_ahead(period, each.report))
        return next((report.name for report in own), filings[-1].report.name if filings else None)

    def _weighed(self, need: Need) -> _Wanted:
        """A word that the report never uses is the asker's own, unless it is a name."""
        wordings = [words for words in self.needs.wordings(need.token) if words]
        is_used = any(all(self._counts[word] for word in wording) for wording in wordings)
        rarity = max(1 / math.log(8 + self._counts[word]) for word in need.words)
        return rarity * (1 if is_used or need.is_name or need.entry else 0.3), wordings

    def _score(self, passage: _Passage, needs: list[_Wanted], year: str, fell: bool) -> float:
        words, cover, total = passage.words, 0.0, 0.0
        for weight, wordings in needs:
            places = [at for wording in wordings if (at := _place(words, wording)) is not None]
            is_around = any(passage.around.issuperset(wording) for wording in wordings)
            near = max(0.7, 1 - min(places) / (4 * _OPENING_WORDS)) if places else 0.65 * is_around
            cover, total = cover + weight * near, total + weight
        if cover < _LEAST_COVER * total:
            return 0
        moves = [word for word in words if word in _MOVES]
        is_opposite = bool(moves) and fell and moves[0] not in _FALLS
        years = {word for word in words if len(word) == 4 and word.startswith("20")}
        lead = next((at for at, word in enumerate(words) if word in _MOVES), len(words))
        asked = {word for _, wordings in needs for wording in wordings for word in wording}
        unasked = sum(word not in asked and not word[0].isdigit() for word in words[:lead])
        return (
            (cover / total) ** 2
            * passage.moved
            * (0.75 if is_opposite else 1)
            * (0.7 if years and year and year not in years else 1)
            * (0.4 if _DOUBTS.intersection(words) else 1)
            * (1 + 0.1 * min(passage.causes, 3))
            / (1 + 0.04 * min(unasked, 8))
        )

    def _quote(self, passage: _Passage) -> Quote:
        """From the sentence to its paragraph's end, and on through a list that it introduces."""
        first, *later = self.report.paragraphs[passage.paragraph : passage.paragraph + 8]
        text = first.text[passage.start :]
        if text.rstrip().endswith(":"):
            text = " ".join([text, *(each.text for each in later if each.section == first.section)])
        if len(text) > LONGEST_QUOTE:
            ends = [end for _, end in split_sentences(text) if end <= LONGEST_QUOTE]
            text = text[: ends[-1] if ends else LONGEST_QUOTE]
        return Quote(text, first.location, first.section)

    @cached_property
    def _passages(self) -> list[_Passage]:
        return list(self._with_causes())

    def _with_causes(self) -> Iterator[_Passage]:
        for number, paragraph in enumerate(self.report.paragraphs):
            section = paragraph.section
            around = {*keywords(last_step(section)), *keywords(section[-120:])}
            spans = split_sentences(paragraph.text)
            sentences = [keywords(paragraph.text[start:end]) for start, end in spans]
            for at, words in enumerate(sentences):
                own, *later = (set(each) for each in sentences[at : at + 3])
                moved = 1 if own & _MOVES else 0.8 if later and later[0] & _MOVES else 0.4
                if causes := len(_CAUSES & own.union(*later * (moved > 0.5))):
                    place = paragraph.location.file, number, spans[at][0]
                    yield _Passage(*place, words, frozenset(around), causes, moved)
                around.update(words[:_OPENING_WORDS])

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter(word for passage in self._passages for word in set(passage.words))


def _place(words: Keywords, wording: Keywords) -> int | None:
    if wording[0] not in words:
        return None
    return next((at for at in range(len(words)) if words[at : at + len(wording)] == wording), None)
