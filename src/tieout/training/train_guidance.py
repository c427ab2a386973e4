"""Training the trees that tell guidance from the other figures of a call."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tieout.answering.trees import Trees
from tieout.errors import InputError
from tieout.guidance.finder import TREES, candidates
from tieout.guidance.signals import DIRECTIONS, read_remarks, signals
from tieout.modelfolder import write_config
from tieout.readers import decode, load
from tieout.readers.transcript import parse_transcript, read_transcript
from tieout.report.transcript import Transcript
from tieout.text.glossary import Glossary
from tieout.training.boosting import fit_trees
from tieout.training.folders import Log, make_folder

_THRESHOLD = 0.5
_FOLDS = 5
_MARKED = re.compile(r"\{(.*?)\}")


@dataclass(frozen=True, slots=True)
class _Example:
    company: str
    features: dict[str, float]
    is_guidance: bool


def train_guidance(labels: Path, data: Path, output: Path, log: Log) -> Path:
    """`labels` is a folder like data/guidance, whose calls are under `data`."""
    make_folder(output)
    glossary = Glossary.load()
    examples = [
        *_spoken(labels / "calls.jsonl", data, glossary),
        *_written(labels / "written.txt", glossary),
    ]
    wanted = np.array([each.is_guidance for each in examples])
    if wanted.all() or not wanted.any():
        raise InputError(f"{labels} must mark some figures as guidance, and leave others.")
    names = list(examples[0].features)
    matrix = np.array([list(each.features.values()) for each in examples], np.float32)
    companies = sorted({each.company for each in examples})
    if len(companies) >= _FOLDS:
        folds = np.array([companies.index(each.company) % _FOLDS for each in examples])
        chosen = np.zeros(len(examples), bool)
        for fold in range(_FOLDS):
            trees = _fit(names, matrix[folds != fold], wanted[folds != fold])
            chosen[folds == fold] = trees.predict(matrix[folds == fold]) >= _THRESHOLD
        is_spoken = np.array([bool(each.company) for each in examples])
        chosen, held = chosen[is_spoken], wanted[is_spoken]
        hits = (chosen & held).sum()
        log(
            f"On companies left out: {hits / max(held.sum(), 1):.1%} of {held.sum()} found, "
            f"{hits / max(chosen.sum(), 1):.1%} precise"
        )
    _fit(names, matrix, wanted).save(output / TREES)
    write_config(output, "guidance", {"threshold": _THRESHOLD})
    return output


def _fit(names: list[str], matrix: NDArray[np.float32], wanted: NDArray[np.bool_]) -> Trees:
    return fit_trees(
        names,
        matrix,
        wanted,
        leaves=6,
        learning_rate=0.05,
        min_leaf=10,
        feature_share=0.3,
        monotone=DIRECTIONS,
    )


def _spoken(labels: Path, data: Path, glossary: Glossary) -> Iterator[_Example]:
    for number, line in enumerate(decode(load(labels), labels.name).splitlines(), 1):
        try:
            row = json.loads(line)
            path, spans = data / row["call"], [(int(a), int(b)) for a, b in row["guidance"]]
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"Line {number} of {labels} needs `call` and `guidance`.") from error
        yield from _examples(read_transcript(path), spans, path.name.split("-")[0], glossary)


def _written(passages: Path, glossary: Glossary) -> Iterator[_Example]:
    for line in decode(load(passages), passages.name).splitlines() if passages.exists() else ():
        marked = line.removeprefix("Q: ")
        # Each figure before it has lost two braces.
        found = enumerate(_MARKED.finditer(marked))
        spans = [(match.start() - 2 * n, match.end() - 2 * n - 2) for n, match in found]
        call = parse_transcript(_MARKED.sub(r"\1", marked), passages.name)
        if marked != line:
            call = replace(call, turns=tuple(replace(turn, section="qa") for turn in call.turns))
        yield from _examples(call, spans, "", glossary)


def _examples(
    call: Transcript, spans: list[tuple[int, int]], company: str, glossary: Glossary
) -> Iterator[_Example]:
    for remarks in read_remarks(call, glossary):
        for at, figure in candidates(remarks):
            start, end = (remarks[at].said.start + place for place in figure.span)
            is_guidance = any(first < end and start < last for first, last in spans)
            yield _Example(company, signals(remarks, at, figure), is_guidance)
