"""`tieout train checker`: from labelled calls and reports' own prose to a model folder."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from random import Random

import numpy as np

from tieout.answering.matcher import Matcher
from tieout.checking.candidates import Candidates
from tieout.checking.evidence import MONOTONE
from tieout.checking.judge import TREES
from tieout.errors import InputError
from tieout.financials import Financials
from tieout.modelfolder import write_config
from tieout.readers import read
from tieout.readers.files import load
from tieout.readers.transcript import read_transcript
from tieout.text.glossary import Glossary
from tieout.training.boosting import fit_trees
from tieout.training.checker.labelled_figures import drafted, load_labels, spoken, written
from tieout.training.checker.slips import Example, examples
from tieout.training.folders import Log, make_folder


@dataclass(frozen=True, slots=True)
class CheckerRecipe:
    seed: int = 0
    spoken_slips: int = 4
    """Altered copies of each spoken figure that the report holds."""
    written_figures: int = 80
    """Of each report's prose."""
    plain_sentences: int = 8
    rounds: int = 400
    leaves: int = 12
    min_leaf: int = 60
    feature_share: float = 0.15
    agrees: float = 0.4
    """This and the next are the chances that a verdict needs."""
    disagrees: float = 0.7


def train_checker(
    labels: Path, data: Path, reports: Sequence[Path], output: Path, recipe: CheckerRecipe, log: Log
) -> Path:
    make_folder(output)
    names: list[str] = []
    blocks, is_meant = [], []
    for example in _examples(labels, data, reports, recipe, log):
        meant = [place in example.meant for place in example.own.places]
        # Where the right line is no candidate, no choice among them is right.
        if example.rows and any(meant) == bool(example.meant):
            names = names or list(example.rows[0])
            blocks.append(np.array([[row[n] for n in names] for row in example.rows], np.float32))
            is_meant += meant
    if not any(is_meant):
        raise InputError(f"No figure of {labels} was found in its report. Check --data.")
    log(f"Fitting to {len(blocks):,} figures and {len(is_meant):,} candidates")
    trees = fit_trees(
        names,
        np.vstack(blocks),
        is_meant,
        groups=np.repeat(np.arange(len(blocks)), [len(block) for block in blocks]),
        monotone=MONOTONE,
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
    for path in dict.fromkeys((*calls, *reports)):
        log(path.name)
        report, chance = read(path), Random(f"{recipe.seed} {path.name}")
        index = Candidates(Financials(report, glossary), matcher)
        if call := calls.get(path):
            speech = spoken(index, read_transcript(data / call), labelled[call])
            yield from examples(index, speech, recipe.spoken_slips, chance)
        yield from examples(index, written(index, report, recipe.written_figures), 1, chance)
        yield from examples(index, drafted(index, recipe.plain_sentences, chance), 2, chance)
