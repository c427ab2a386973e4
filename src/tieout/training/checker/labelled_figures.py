"""Stated figures with the quantities that they mean: labelled speech, and reports' own prose."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from math import isclose
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from tieout.checking.candidates import Candidates, Mask, Shortlist
from tieout.checking.checker import read_figures
from tieout.checking.rounding import PRECISE
from tieout.checking.stated_figures import FigureReader, StatedFigure
from tieout.errors import InputError
from tieout.report.records import Report, last_step
from tieout.report.transcript import Transcript
from tieout.training.checker.plain_sentences import plain_sentences

Label = Mapping[str, Any]

_EXACT = 0.004
_NAMED, _UNRELATED = 0.3, 0.25


@dataclass(frozen=True, slots=True)
class Passage:
    """Figures in the order stated."""

    lists: list[Shortlist]
    meant: list[frozenset[int] | None]
    """For each, the quantities that it is: none if the report lacks it, and None if unsure."""


def load_labels(path: Path) -> dict[str, dict[int, Label]]:
    """By call, and by where each figure ends."""
    labels: dict[str, dict[int, Label]] = defaultdict(dict)
    try:
        for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            labels[row["call"]][row["end"]] = row
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is no file of labelled figures. See data/figures.") from error
    return labels


def spoken(index: Candidates, call: Transcript, labels: Mapping[int, Label]) -> Passage:
    """A figure with no label is one that the report lacks."""
    placed = [p for p in read_figures(call, index.financials.report) if p.turn.side == "management"]
    lists = [index.shortlist(each.figure, index.hear(each.figure)) for each in placed]
    ends = (each.sentence.start + each.figure.number.span[1] for each in placed)
    found = zip(lists, map(labels.get, ends), strict=True)
    return Passage(lists, [_labelled(index, *each) for each in found])


def _labelled(index: Candidates, own: Shortlist, label: Label | None) -> frozenset[int] | None:
    if label is None:
        return frozenset()

    def is_source(place: int, source: Label) -> bool:
        quantity = index[place]
        if not isclose(abs(quantity.worked.value), source["value"], rel_tol=1e-4):
            return False
        is_named = own.heard.nearness["overlap"][index.source_of[place]] > _UNRELATED
        return bool(is_named or not quantity.source.sentence or source["prose"])

    sources = label.get("sources", ())
    equal = np.flatnonzero(own.equal).tolist()
    named = [place for place in equal if any(is_source(place, each) for each in sources)]
    if not named:
        return None
    # Other printings of a figure stand near it in their words.
    floor = max(own.heard.score[named]) - (1.0 if own.figure.allowed.width < PRECISE else 0.25)
    is_round = own.figure.allowed.width >= PRECISE
    alike = [at for at in equal if own.heard.score[at] > floor and at in own.places]
    kinds = {index[at].kind for at in named}
    named = [at for at in named if own.heard.score[at] > floor - 1]
    return frozenset((*named, *(at for at in alike if not is_round and index[at].kind in kinds)))


def written(index: Candidates, report: Report, most: int) -> Passage:
    """A report's own sentences, each against the rest of the report."""
    figures = [f for section in _sections(report) for f in section]
    # The discussion of results opens about a third of the way in, and reads most like a note.
    start = max(0, min(len(figures) // 6, len(figures) - most))
    sentences = np.array([hash(each.source.sentence) for each in index.quantities])
    lists = [
        _without(index, index.shortlist(each, index.hear(each)), sentences == hash(each.sentence))
        for each in figures[start : start + most]
    ]
    return Passage(lists, [_confirmed(index, lists, at) for at in range(len(lists))])


def drafted(index: Candidates, most: int, chance: Random) -> Passage:
    """Plain sentences about the main lines, as a note has them and real speech seldom does."""
    report, figures = index.financials.report, []
    reader = FigureReader(report, report.period)
    for sentence in plain_sentences(index, most, chance):
        reader.new_speaker()
        reader.at += chance.choice((0, 10))
        figures += reader.read(sentence)
    lists = [index.shortlist(figure, index.hear(figure)) for figure in figures]
    return Passage(lists, [_confirmed(index, lists, at) or None for at in range(len(lists))])


def _without(index: Candidates, own: Shortlist, gone: Mask) -> Shortlist:
    """As if the report lacked some of its quantities."""
    score = np.where(gone, -np.inf, own.heard.score)
    return index.shortlist(own.figure, replace(own.heard, score=score))


def _sections(report: Report) -> Iterator[list[StatedFigure]]:
    reader = FigureReader(report, report.period)
    for section, sentences in groupby(report.sentences, key=lambda sentence: sentence.section):
        reader.new_speaker()
        reader.read(last_step(section))
        yield [figure for sentence in sentences for figure in reader.read(sentence.text)]


def _confirmed(index: Candidates, lists: Sequence[Shortlist], at: int) -> frozenset[int] | None:
    """By many equal digits and a shared name, or by a neighbour's on the same line."""
    own = lists[at]
    near = lists[max(at - 3, 0) : at + 4]
    kin = [each for each in near if each is not own and each.figure.place == own.figure.place]
    overlap, score = own.heard.nearness["overlap"], own.heard.score
    equal = [place for place in own.places if own.equal[place]]

    def is_meant(place: int) -> bool:
        source, width = int(index.source_of[place]), own.figure.allowed.width
        is_borne_out = any(
            source in each.equal_sources and min(width, each.figure.allowed.width) < PRECISE
            for each in kin
        )
        behind = score[own.places[0]] - score[place]
        leeway = 1.5 if width < _EXACT or is_borne_out else 0.6 if width < PRECISE else 0.1
        return bool(behind < leeway and (overlap[source] > _NAMED or is_borne_out))

    if meant := frozenset(filter(is_meant, equal)):
        return meant
    is_exact = own.figure.allowed.width < _EXACT
    is_open = any(is_exact or overlap[index.source_of[place]] > _UNRELATED for place in equal)
    return None if is_open else frozenset()
