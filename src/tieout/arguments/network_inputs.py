"""What the miner's networks are given. Training and mining both build it here."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

ROLES = ("neither", "premise", "claim")
NEITHER, PREMISE, CLAIM = range(3)

_CONTENT_WORD = re.compile(r"[a-z]{4,}|\d[\d.,]*\d")
_STEM = 5

CUES = 8
"""How many numbers `reader_inputs` gives about each sentence."""


def encoder_inputs(sentences: Sequence[Sequence[int]]) -> dict[str, NDArray[np.int64]]:
    """Sentences' tokens end to end, with each one's position and sentence, all [1, tokens]."""
    columns = {
        "input_ids": [token for tokens in sentences for token in tokens],
        "positions": [position for tokens in sentences for position in range(len(tokens))],
        "owners": [owner for owner, tokens in enumerate(sentences) for _ in tokens],
    }
    return {name: np.array([column], np.int64) for name, column in columns.items()}


def reader_inputs(sentences: Sequence[str]) -> dict[str, NDArray[np.float32]]:
    """Word overlap [n, n], and cues [n, CUES] scaled to be about 1 in size."""
    overlap, total = _word_overlap(sentences), len(sentences)
    places, others = np.arange(total), overlap * (1 - np.eye(total))
    cues = {
        "is first": places == 0,
        "is last": places == total - 1,
        "place": places / total,
        "turn's length": np.full(total, np.log(total) - 2),
        "length": np.log([len(sentence) for sentence in sentences]) - 4.5,
        "shared with all": others.mean(1) * 10,
        "most shared with a later one": np.triu(others).max(1) * 3,
        "most shared with an earlier one": np.tril(others).max(1) * 3,
    }
    return {"overlap": overlap, "cues": np.stack(list(cues.values()), 1).astype(np.float32)}


def even_runs(lengths: Sequence[int], size: int) -> list[slice]:
    """Cuts a sequence into runs whose lengths add up to about the same, near `size` or under."""
    total = sum(lengths)
    middles = np.cumsum(lengths) - np.array(lengths) / 2
    runs = middles * -(-total // size) // total
    cuts = (np.flatnonzero(np.diff(runs)) + 1).tolist()
    return [slice(*ends) for ends in pairwise([0, *cuts, len(lengths)])]


def _word_overlap(sentences: Sequence[str]) -> NDArray[np.float32]:
    """The cosine between each two sentences' sets of word stems, [sentences, sentences]."""
    stems = [{word[:_STEM] for word in _CONTENT_WORD.findall(s.lower())} for s in sentences]
    return np.array(
        [[len(a & b) / max(1, len(a) * len(b)) ** 0.5 for b in stems] for a in stems], np.float32
    )
