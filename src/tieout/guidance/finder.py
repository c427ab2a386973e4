"""The guidance table of a call or a release."""

import math
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from tieout.answering.trees import Trees
from tieout.guidance.describing import describe
from tieout.guidance.items import Guidance
from tieout.guidance.ranges import Range
from tieout.guidance.signals import Remark, is_ruled_out, read_remarks, signals
from tieout.guidance.tabled import tabled_guidance
from tieout.modelfolder import ModelFolder
from tieout.report.transcript import Transcript
from tieout.text.glossary import Glossary, keywords

TREES = "trees.onnx"
# Where speakers are not named, all the prepared remarks are one turn.
_APART = 4000
_OF_THE_WHOLE = re.compile(
    r"\b(?:total|company|consolidated|adjusted|(?:non-?)?gaap|as a share of \w+)\b", re.IGNORECASE
)


class GuidanceFinder:
    """Loads the shipped model, or the folder that `tieout train guidance` wrote."""

    def __init__(self, glossary: Glossary, model: str | os.PathLike[str] | None = None) -> None:
        folder = ModelFolder(model, "guidance")
        with folder.loading():
            self._trees = Trees.load(folder.file(TREES))
            self._threshold: float = folder.config["threshold"]
        self._glossary = glossary

    def find(self, call: Transcript) -> list[Guidance]:
        """Each item once, in the order spoken."""
        turns = [self._of_turn(remarks) for remarks in read_remarks(call, self._glossary)]
        turns += [list(tabled_guidance(call))] if call.tables else []
        # Prepared remarks say it first and fully, and answers say it again in fewer words.
        kept: dict[frozenset[str], list[tuple[int, Guidance]]] = {}
        for turn, items in enumerate(turns):
            for item in items:
                alike = kept.setdefault(_sizes(item), [])
                same = [x for x in alike if _repeats(item, x[1], turn == x[0])]
                best = max([*same, (turn, item)], key=lambda each: _fullness(each[1]))
                alike[:] = [*(each for each in alike if each not in same), best]
        found = sorted((x for alike in kept.values() for _, x in alike), key=_place)
        ranges = [item for item in found if item.low != item.high]
        return [
            replace(item, is_headline=self._is_known(item.change_of or item.metric))
            for item in found
            if not _is_midpoint(item, ranges)
        ]

    def _is_known(self, metric: str) -> bool:
        words = keywords(_OF_THE_WHOLE.sub("", metric))
        return words in self._glossary.named or keywords(metric) in self._glossary.named

    def _of_turn(self, remarks: Sequence[Remark]) -> list[Guidance]:
        figures = list(candidates(remarks))
        if not figures:
            return []
        rows = [signals(remarks, at, figure) for at, figure in figures]
        matrix = np.array([[row[name] for name in self._trees.names] for row in rows], np.float32)
        items: list[Guidance] = []
        chances = self._trees.predict(matrix)
        for (at, figure), row, chance in zip(figures, rows, chances, strict=True):
            # "This represents growth of 6%" is as much guidance as the sentence before it.
            follows = at and items and items[-1].start == remarks[at - 1].said.start
            if follows and row["refers_back"] > 0 and row["tense"] >= 0 and figure.unit:
                chance = max(chance, items[-1].confidence)
            if chance >= self._threshold:
                items += describe(remarks, at, figure, items, float(chance))
        return items


def find_guidance(call: Transcript) -> list[Guidance]:
    return _shipped_finder().find(call)


@cache
def _shipped_finder() -> GuidanceFinder:
    return GuidanceFinder(Glossary.load())


def candidates(remarks: Sequence[Remark]) -> Iterator[tuple[int, Range]]:
    """The figures that may be guidance, each with the number of its sentence."""
    for at, remark in enumerate(remarks):
        yield from ((at, each) for each in remark.ranges if not is_ruled_out(remark, each))


def _place(item: Guidance) -> tuple[int, int]:
    return item.start, item.span[0]


def _sizes(item: Guidance) -> frozenset[str]:
    """An answer may drop the "at least" or the "down" of the remarks."""
    return frozenset(f"{abs(end):.6g}" for end in (item.low, item.high) if end)


def _repeats(item: Guidance, earlier: Guidance, in_one_turn: bool) -> bool:
    is_apart = not in_one_turn or abs(item.start - earlier.start) > _APART
    if (item.unit == "fraction") != (earlier.unit == "fraction"):
        return False
    if item.start == earlier.start:
        return (item.metric, item.period, item.basis) == (
            earlier.metric,
            earlier.period,
            earlier.basis,
        )
    if is_apart and (item.unit != "fraction" or item.low != item.high):
        return True
    if item.period and earlier.period and item.period != earlier.period:
        return False
    own, theirs = set(keywords(item.metric)), set(keywords(earlier.metric))
    if is_apart or own == theirs:
        return True
    # Two segments may well have the same growth, but a bare "margin" is the one just given.
    is_loose = item.unit != "fraction" or min(len(own), len(theirs)) == 1
    return is_loose and (own <= theirs or theirs <= own)


def _fullness(item: Guidance) -> float:
    """A repeat takes the first one's place only if it is plainly better."""
    return (
        bool(item.period) + bool(item.change_of or " " in item.metric) / 2 + (item.confidence > 0.8)
    )


def _is_midpoint(item: Guidance, ranges: Sequence[Guidance]) -> bool:
    if item.low is None or item.low != item.high or "midpoint" not in item.text:
        return False
    middles = (
        (each.low + each.high) / 2
        for each in ranges
        if each.unit == item.unit and each.low is not None and each.high is not None
    )
    return any(math.isclose(item.low, middle, rel_tol=0.012) for middle in middles)
