"""Stated figures with the quantities that they mean: speech, written passages, reports' prose."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile, groupby, islice
from math import isclose
from pathlib import Path
from typing import Any

import numpy as np

from tieout.checking.checker import read_figures
from tieout.checking.rounding import PRECISE
from tieout.checking.shortlists import Candidates, Mask, Shortlist
from tieout.checking.stated_figures import FigureReader, StatedFigure
from tieout.errors import InputError
from tieout.readers.transcript import parse_transcript
from tieout.report.records import Report, last_step
from tieout.report.transcript import Transcript

Label = Mapping[str, Any]

_MARKED = re.compile(r"\{(?P<held>.*?)\}|\[(?P<unsure>.*?)\]")
_RESULTS = re.compile(r"> (?:consolidated )?results of operations", re.IGNORECASE)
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


def own_prose(index: Candidates, report: Report, most: int) -> Passage:
    """A report's own sentences, each against the rest of the report."""
    figures = islice(_figures_of(report), most)
    sentences = np.array([hash(each.source.sentence) for each in index.quantities])
    lists = [
        _without(index, index.shortlist(each, index.hear(each)), sentences == hash(each.sentence))
        for each in figures
    ]
    return Passage(lists, [_confirmed(index, lists, at) for at in range(len(lists))])


def load_written(path: Path) -> dict[str, list[str]]:
    """The marked passages about each report, by its file's name."""
    passages: dict[str, list[str]] = defaultdict(list)
    text = path.read_text(encoding="utf-8") if path.exists() else ""
    for part in re.split(r"^== ", text, flags=re.MULTILINE)[1:]:
        name, _, passage = part.partition("\n")
        passages[name].append(passage)
    return passages


def marked(index: Candidates, passage: str) -> Passage:
    """The report holds a figure in braces, may hold one in brackets, and lacks any other."""
    # Each mark before a figure has lost its two characters.
    marks = [
        (m.start() - 2 * n, m.end() - 2 * n - 2, m) for n, m in enumerate(_MARKED.finditer(passage))
    ]
    text = parse_transcript(_MARKED.sub(lambda mark: mark[0][1:-1], passage), "passage")
    placed = read_figures(text, index.financials.report)
    lists = [index.shortlist(each.figure, index.hear(each.figure)) for each in placed]
    meant: list[frozenset[int] | None] = []
    for at, each in enumerate(placed):
        end = each.sentence.start + each.figure.number.span[1]
        mark = next((mark for first, last, mark in marks if first < end <= last + 1), None)
        found = _confirmed(index, lists, at, is_held=bool(mark))
        # A made-up figure may happen to be the report's.
        is_sure = mark["held"] and found if mark else not found
        meant.append((found or frozenset()) if is_sure else None)
    return Passage(lists, meant)


def _without(index: Candidates, own: Shortlist, gone: Mask) -> Shortlist:
    """As if the report lacked some of its quantities."""
    score = np.where(gone, -np.inf, own.heard.score)
    return index.shortlist(own.figure, replace(own.heard, score=score))


def _figures_of(report: Report) -> Iterator[StatedFigure]:
    """From the discussion of results on, which reads most like a note."""
    reader = FigureReader(report, report.period)
    results = list(dropwhile(lambda each: not _RESULTS.search(each.section), report.sentences))
    for section, sentences in groupby(results or report.sentences, key=lambda each: each.section):
        reader.new_speaker()
        reader.read(last_step(section))
        yield from (figure for sentence in sentences for figure in reader.read(sentence.text))


def _confirmed(
    index: Candidates, lists: Sequence[Shortlist], at: int, is_held: bool = False
) -> frozenset[int] | None:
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
        if is_held:
            return bool(score[equal[0]] - score[place] < leeway / 2)
        return bool(behind < leeway and (overlap[source] > _NAMED or is_borne_out))

    if meant := frozenset(filter(is_meant, equal)):
        return meant
    is_exact = own.figure.allowed.width < _EXACT
    is_open = any(is_exact or overlap[index.source_of[place]] > _UNRELATED for place in equal)
    return None if is_open else frozenset()
