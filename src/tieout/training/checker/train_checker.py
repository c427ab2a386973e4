"""`tieout train checker`: from labelled calls, written passages and reports' prose to a model."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray

from tieout.answering.matcher import Matcher
from tieout.checking.judge import TREES
from tieout.checking.shortlists import Candidates
from tieout.errors import InputError
from tieout.financials import Financials
from tieout.modelfolder import write_config
from tieout.readers import read
from tieout.readers.files import load
from tieout.readers.transcript import read_transcript
from tieout.text.glossary import Glossary
from tieout.training.boosting import fit_trees
from tieout.training.checker.directions import direction
from tieout.training.checker.labelled_figures import (
    load_labels,
    load_written,
    marked,
    own_prose,
    spoken,
)
from tieout.training.checker.patterned_passages import patterned_passages
from tieout.training.checker.slips import Example, examples
from tieout.training.folders import Log, make_folder

_LIKELY, _SAMPLED = 6, 4
"""Past the likeliest candidates, one wrong one in so many is enough to learn from."""


@dataclass(frozen=True, slots=True)
class CheckerRecipe:
    seed: int = 0
    slips: int = 2
    """Altered copies of each labelled figure that the report holds."""
    prose_figures: int = 15
    """Of each report's own prose."""
    passages: int = 12
    """Written from patterns for each report."""
    rounds: int = 400
    leaves: int = 12
    min_leaf: int = 60
    feature_share: float = 0.15
    agrees: float = 0.55
    """This and the next are the chances that a verdict needs."""
    disagrees: float = 0.9


def train_checker(
    labels: Path, data: Path, reports: Sequence[Path], output: Path, recipe: CheckerRecipe, log: Log
) -> Path:
    """`labels` is a file like data/figures/spoken.jsonl, and may have a written.txt beside it."""
    make_folder(output)
    names: list[str] = []
    blocks: list[NDArray[np.float32]] = []
    is_meant: list[bool] = []
    for example in _examples(labels, data, reports, recipe, log):
        kept = [
            (row, place in example.meant)
            for at, (row, place) in enumerate(zip(example.rows, example.own.places, strict=True))
            if at < _LIKELY or row["equal"] or place in example.meant or place % _SAMPLED == 0
        ]
        # Where the right line is no candidate, no choice among them is right.
        if kept and any(meant for _, meant in kept) == bool(example.meant):
            names = names or list(kept[0][0])
            blocks.append(np.array([[row[n] for n in names] for row, _ in kept], np.float32))
            is_meant += [meant for _, meant in kept]
    if not any(is_meant):
        raise InputError(f"No figure of {labels} was found in its report. Check --data.")
    log(f"Fitting to {len(blocks):,} figures and {len(is_meant):,} candidates")
    trees = fit_trees(
        names,
        np.vstack(blocks),
        is_meant,
        groups=np.repeat(np.arange(len(blocks)), [len(block) for block in blocks]),
        monotone={name: direction(name) for name in names},
        rounds=recipe.rounds,
        leaves=recipe.leaves,
        min_leaf=recipe.min_leaf,
        feature_share=recipe.feature_share,
        seed=recipe.seed,
    )
    trees.save(output / TREES)
    write_config(output, "checker", asdict(recipe))
    return output


def _examples(
    labels: Path, data: Path, reports: Sequence[Path], recipe: CheckerRecipe, log: Log
) -> Iterator[Example]:
    labelled, glossary, matcher = load_labels(labels), Glossary.load(), Matcher.load()
    pairs = map(json.loads, load(data / "calls" / "pairs.jsonl").splitlines())
    calls = {data / pair["report"]: pair["call"] for pair in pairs if pair["call"] in labelled}
    passages = load_written(labels.with_name("written.txt"))
    written = {data / "reports" / "train" / name: texts for name, texts in passages.items()}
    for path in dict.fromkeys((*calls, *written, *reports)):
        log(path.name)
        report, chance = read(path), Random(f"{recipe.seed} {path.name}")
        index = Candidates(Financials(report, glossary), matcher)
        if call := calls.get(path):
            speech = spoken(index, read_transcript(data / call), labelled[call])
            yield from examples(index, speech, recipe.slips, chance)
        for text in written.get(path, ()):
            yield from examples(index, marked(index, text), recipe.slips, chance)
        yield from examples(index, own_prose(index, report, recipe.prose_figures), 1, chance)
        for text in patterned_passages(index, recipe.passages, chance):
            yield from examples(index, marked(index, text), recipe.slips, chance)
