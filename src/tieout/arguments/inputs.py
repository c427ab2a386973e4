"""What the miner's networks are given. Training and mining both build it here."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

ROLES = ("neither", "premise", "claim")
NEITHER, PREMISE, CLAIM = range(3)

_CONTENT_WORD = re.compile(r"[a-z]{4,}|\d[\d.,]*\d")
_STEM = 5


def word_overlap(sentences: Sequence[str]) -> NDArray[np.float32]:
    """The cosine between each two sentences' sets of word stems, [sentences, sentences]."""
    stems = [{word[:_STEM] for word in _CONTENT_WORD.findall(s.lower())} for s in sentences]
    return np.array(
        [[len(a & b) / max(1, len(a) * len(b)) ** 0.5 for b in stems] for a in stems], np.float32
    )
