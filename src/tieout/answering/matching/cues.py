"""The particular words that speak for or against a line, for which the scorer has weights.

Counts cannot tell that a line may lack the question's "spent" but not its "deferred", or that an
unasked "net" is harmless and an unasked "received" is not.
"""

import zlib

import numpy as np
from numpy.typing import NDArray

from tieout.answering.matching.line_index import NEAR, OWN, LineIndex, Rows
from tieout.answering.matching.line_places import Place
from tieout.answering.matching.needs import Need

Cues = NDArray[np.int32]
"""For each line, the numbers of its cues, filled up with zeros."""

CUE_COUNT, _MOST_OF_A_LINE = 1 << 17, 40
_PLACES = (Place.HEAD, Place.COLUMN, Place.MARKS, Place.PARENTS)


def cues_of(index: LineIndex, needs: list[Need], rows: Rows) -> Cues:
    said = {word for n in needs for words in (n.words, *dict(n.wordings)) for word in words}
    names = [need.entry.key if need.entry else " ".join(need.words) for need in needs]
    nearness = np.digitize([need.closeness[rows] for need in needs], (NEAR, OWN)).T.tolist()
    cues = np.zeros((len(rows), _MOST_OF_A_LINE), np.int32)
    for at, row in enumerate(rows):
        line, texts = index.lines[row], index.places[row].tolist()
        form = "prose" if line.table is None else "table"
        found: list[str] = []
        for name, near in zip(names, nearness[at], strict=True):
            found += (f"{name}:{each}" for each in (near, line.first.unit, line.statement or form))
        for place in _PLACES:
            unasked = (word for word in index.texts[texts[place]] if word not in said)
            found += (f"{form}:{place:d}:{word}" for word in unasked if not word[0].isdigit())
        own = list(dict.fromkeys(found))[:_MOST_OF_A_LINE]
        cues[at, : len(own)] = [1 + zlib.crc32(cue.encode()) % (CUE_COUNT - 1) for cue in own]
    return cues
