"""The lines that the learned matcher takes some words to be about."""

from functools import cache

import numpy as np

from tieout.answering.matcher import Matcher
from tieout.answering.matcher_input import LineText
from tieout.financials import Financials, LineItem

_MOST_LINES = 6
_LEAST_LIKENESS = 0.3

_matcher = cache(Matcher.load)


class SimilarLines:
    def __init__(self, financials: Financials) -> None:
        self._lines = [line for line in financials.items if not (line.parts or line.repeats)]
        texts = (LineText.of(line.first, financials.report) for line in self._lines)
        self._vectors = _matcher().encode_lines(texts)

    def to(self, words: str) -> list[LineItem]:
        """Likest first."""
        likeness = self._vectors @ _matcher().encode([words])[0]
        best = np.argsort(-likeness, kind="stable")[:_MOST_LINES]
        return [self._lines[at] for at in best if likeness[at] >= _LEAST_LIKENESS]
