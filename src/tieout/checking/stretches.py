"""The stretches of a turn that are read one at a time."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from tieout.report.transcript import Transcript, Turn, Utterance

_LONGEST = 2000
_NEW_POINT = re.compile(r"\n(?=\r?\n|[ \t]{0,8}(?:[-*•▪#]+ |[A-Z][\w &/-]{0,40}: ))")


def sentences_of(turn: Turn, call: Transcript) -> Iterator[Utterance]:
    for sentence in turn.sentences:
        for point in _points(sentence, call.text[sentence.start : sentence.end]):
            yield from _bounded(point)


def _points(sentence: Utterance, written: str) -> Iterator[Utterance]:
    """A note's bullets and headings end with their line, and not with a full stop."""
    breaks = [found.start() for found in _NEW_POINT.finditer(written)]
    if not breaks or written.split() != sentence.text.split():
        yield sentence
        return
    for first, last in pairwise([0, *breaks, len(written)]):
        if point := written[first:last].strip():
            start = sentence.start + written.index(point, first)
            yield Utterance(start, start + len(point), " ".join(point.split()))


def _bounded(sentence: Utterance) -> Iterator[Utterance]:
    """Speech with no full stops is cut, so that the work on each figure stays bounded."""
    text, start = sentence.text, 0
    while len(text) - start > _LONGEST:
        limit = start + _LONGEST
        cut = text.rfind(" ", start + _LONGEST // 2, limit) + 1 or limit
        yield replace(sentence, text=text[start:cut])
        start = cut
    yield replace(sentence, text=text[start:])
