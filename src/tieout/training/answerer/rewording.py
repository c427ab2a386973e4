"""Evidence in other words, and in another encoder's tokens."""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from tieout.answering.encoder_input import MAX_TOKENS, Evidence, Speller
from tieout.answering.question_terms import YEAR

MASK = "\3"
_JOINT = "\0"
"""Between several words that stand in the place of one."""
_MAX_YEAR_SHIFT = 4
_OPENING_WORDS = range(3, 8)
_SHARE_BORROWED = 0.1


def spelled(evidence: Evidence, words: Sequence[str], speller: Speller) -> Evidence:
    """With `words` in the places of its own. Every pointer stays on its word."""
    pieces = [
        [token for each in word.split(_JOINT) if each for token in speller.spell(each)]
        for word in words
    ]
    lengths = np.array([len(each) for each in pieces])
    starts = np.cumsum(lengths) - lengths
    word = np.searchsorted(evidence.starts, evidence.spans, "right") - 1
    return replace(
        evidence,
        ids=np.array(list(chain.from_iterable(pieces)))[:MAX_TOKENS],
        segments=np.repeat(evidence.segments[evidence.starts], lengths)[:MAX_TOKENS],
        spans=starts[word] + np.minimum(evidence.spans - evidence.starts[word], lengths[word]),
        words=tuple(words),
        starts=starts,
    )


def blurred(evidence: Evidence, share: float, draw: random.Random) -> list[str]:
    """The words with some hidden and the years shifted, so that pages cannot be memorised."""
    if not share:
        return list(evidence.words)
    shift = draw.randint(-_MAX_YEAR_SHIFT, _MAX_YEAR_SHIFT)
    words = [str(int(word) + shift) if YEAR.fullmatch(word) else word for word in evidence.words]
    return [MASK if _is_plain(word) and draw.random() < share else word for word in words]


def crossed(evidence: Evidence, other: Evidence, draw: random.Random) -> list[str]:
    """The words, with another question's opening or some of its page's words.

    "What was the change in rent" becomes "what was the average rent". The label no longer holds,
    so only a teacher can say what it asks.
    """
    words = list(evidence.words)
    if draw.random() < 0.5:
        opening = _asking(evidence)[: draw.choice(_OPENING_WORDS)]
        borrowed = [other.words[at] for at in _asking(other)[: draw.choice(_OPENING_WORDS)]]
        for count, at in enumerate(opening):
            words[at] = "" if count else _JOINT.join(borrowed)
        return words
    # A word is replaced wherever it stands, so that what matched still matches.
    theirs = [word for word in other.words if word.isalpha()] or [MASK]
    own = dict.fromkeys(word for word in words if word.isalpha())
    swaps = {word: draw.choice(theirs) for word in own if draw.random() < _SHARE_BORROWED}
    return [swaps.get(word, word) for word in words]


def _is_plain(word: str) -> bool:
    return word.isalnum()


def _asking(evidence: Evidence) -> list[int]:
    return [at for at in evidence.asking() if _is_plain(evidence.words[at])]
