"""Amounts whose size is known, and what they say of the scale of a table that prints them again."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from tieout.report.records import Fact
from tieout.text.characters import singular
from tieout.text.numbers import digits_of

Votes = Counter[float]
"""For each scale, the weight of the figures that speak for it."""

CLEAR_MATCH = 3
"""The weight of one figure that agrees in three digits or more. Two digits weigh 1."""

_SCALES = (1.0, 1e3, 1e6, 1e9)
_UNMISTAKABLE_DIGITS = 5
_MOST_ALIKE = 12
_WORD = re.compile(r"[a-z]{4,}")
_FILLER = frozenset({"total", "other", "from", "with", "were", "year", "that", "current", "ended"})


class Witnesses:
    """Amounts in tables of a stated scale, and in prose that says "million" or every digit."""

    def __init__(self, amounts: Iterable[Fact]) -> None:
        self._by_digits: dict[str, list[Fact]] = defaultdict(list)
        for fact in amounts:
            alike = self._by_digits[_significant(fact)]
            if len(alike) < _MOST_ALIKE:
                alike.append(fact)

    def votes(self, figures: Iterable[Fact]) -> Votes:
        """Each distinct figure votes once, for the scale of its best match."""
        best: dict[float, tuple[int, float]] = {}
        for figure in figures:
            if match := max(self._matches(figure), default=None):
                best[abs(figure.number)] = match
        votes: Votes = Counter()
        for digits, scale in best.values():
            votes[scale] += CLEAR_MATCH if digits > 2 else 1
        return votes

    def _matches(self, figure: Fact) -> Iterator[tuple[int, float]]:
        """The digits that agree, and the scale. Only prose rounds what a table prints."""
        printed, size = _significant(figure), abs(figure.number)
        rounded = (digits_of(f"{size:.{n - 1}e}"[: n + 1]) for n in (2, 3, 4) if n < len(printed))
        for digits in (printed, *rounded):
            for witness in self._by_digits.get(digits, ()) if len(digits) > 1 else ():
                if witness.location.table is not None and (digits != printed or len(digits) < 3):
                    continue
                scale = 10.0 ** round(math.log10(abs(witness.value) / size))
                is_long = len(digits.rstrip("0")) >= _UNMISTAKABLE_DIGITS
                if scale in _SCALES and (is_long or share_a_word(figure, witness)):
                    yield len(digits.rstrip("0")), scale


def winner(votes: Votes, least: int) -> float | None:
    """The scale with at least that weight, and three times that of all the others."""
    for scale, weight in votes.most_common(1):
        if weight >= least and weight >= 3 * (votes.total() - weight):
            return scale
    return None


def share_a_word(first: Fact, second: Fact) -> bool:
    return not _words(first.label).isdisjoint(_words(second.label))


def _significant(fact: Fact) -> str:
    return digits_of(fact.printed).lstrip("0")


@lru_cache(maxsize=1 << 12)
def _words(label: str) -> frozenset[str]:
    return frozenset(singular(word) for word in _WORD.findall(label.lower())) - _FILLER
