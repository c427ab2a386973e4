"""The folder in which a recipe's samples are prepared once, for any number of runs.

Preparing needs the data and a CPU, and training needs only this folder.
"""

import json
import pickle
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from transformers import AutoTokenizer

from tieout.answering.encoder_input import Layout, Speller
from tieout.answering.fact_relations import relations
from tieout.answering.generator import RANKER_FILE
from tieout.answering.retrieve import RETRIEVER_FILE, RETRIEVER_TOKENIZER_FILE, Retriever
from tieout.answering.trees import Trees
from tieout.training.answerer.datasets import Corpus
from tieout.training.answerer.retriever import train_retriever
from tieout.training.answerer.samples import (
    FOLDS,
    Described,
    Sample,
    describe_all,
    fit_ranker,
    sample_of,
)
from tieout.training.folders import Log, make_folder, run_folder, whole

_SETS_WITH_DEV = ("finqa", "convfinqa", "questions")
_NAMES_FILE = "names.json"

Split = tuple[str, str]
"""A data set's name, and "train" or "dev"."""


@dataclass(frozen=True, slots=True)
class Prepared:
    train: dict[str, list[Sample]]
    dev: dict[str, list[Sample]]
    features: Sequence[str]
    relations: Sequence[str]


class SampleFolder:
    """A set that is missing is added. The retrievers stay those of the sets that came first."""

    def __init__(self, path: Path, corpus: Corpus, log: Log) -> None:
        self.corpus, self.recipe, self.log = corpus, corpus.recipe, log
        self.per_report = max(stage.generated_per_report for stage in self.recipe.stages)
        self.path = run_folder(path, self.recipe.settings)

    def prepared(self) -> Prepared:
        names = self.recipe.data_sets
        splits = [(name, "train") for name in names]
        splits += [(name, "dev") for name in names if name in _SETS_WITH_DEV]
        if missing := [split for split in splits if not self._file(split).exists()]:
            self._prepare({split: self._described(split) for split in missing})
        sets: dict[str, dict[str, list[Sample]]] = {"train": {}, "dev": {}}
        for name, part in splits:
            sets[part][name] = pickle.loads(self._file((name, part)).read_bytes())
        described = json.loads((self.path / _NAMES_FILE).read_bytes())
        return Prepared(sets["train"], sets["dev"], **described)

    def copy_retrievers(self, model: Path) -> None:
        for name in (RANKER_FILE, RETRIEVER_FILE, RETRIEVER_TOKENIZER_FILE):
            if (self.path / name).exists():
                shutil.copy(self.path / name, model)

    def _file(self, split: Split) -> Path:
        return self.path / f"{'-'.join(split)}.pickle"

    def _described(self, split: Split) -> list[Described]:
        examples = self.corpus.examples(*split, self.per_report, self.recipe.seed)
        self.log(f"{' '.join(split)}: {len(examples):,} examples")
        return describe_all(examples, self.corpus.glossary)

    def _prepare(self, described: dict[Split, list[Described]]) -> None:
        train, dev = (
            [each for split, some in described.items() if part in split for each in some]
            for part in ("train", "dev")
        )
        first = (train or dev)[0].candidates
        names = {"features": first.names, "relations": tuple(relations(first.traits))}
        (self.path / _NAMES_FILE).write_text(json.dumps(names), encoding="utf-8")
        retrievers = self._retrievers(train, dev)
        tokenizer = AutoTokenizer.from_pretrained(self.recipe.encoder).backend_tokenizer
        layout = Layout(Speller(tokenizer), self.recipe.settings, first.names)
        for split, some in described.items():
            training = "train" in split
            samples = [
                sample_of(
                    each, retrievers[each.fold if training else FOLDS], layout, training=training
                )
                for each in some
            ]
            usable = [sample for sample in samples if sample.targets]
            share = 100 * len(usable) / max(len(samples), 1)
            self.log(f"{' '.join(split)}: the evidence holds {share:.1f}% of the programs")
            with whole(self._file(split)) as partial:
                partial.write_bytes(pickle.dumps(usable if training else samples))

    def _retrievers(self, train: Sequence[Described], dev: Sequence[Described]) -> list[Retriever]:
        """One for each fold, whose trees never saw it, and last the one that users get."""
        line_scorer = None
        if self.recipe.settings.cross_encoder:
            make_folder(self.path / "retriever")
            reader = train_retriever(self.recipe, train, dev, self.path / "retriever", self.log)
            reader.export(self.path)
            line_scorer = reader.score
        return [Retriever(self._ranker(train, fold), line_scorer) for fold in range(FOLDS + 1)]

    def _ranker(self, train: Sequence[Described], fold: int) -> Trees | None:
        if not self.recipe.settings.tree_ranker:
            return None
        path = self.path / (RANKER_FILE if fold == FOLDS else f"fold-{fold}.onnx")
        if not path.exists():
            self.log(f"Fitting tree ranker {fold + 1} of {FOLDS + 1}")
            others = [each for each in train if each.fold != fold]
            with whole(path) as partial:
                fit_ranker(others, self.recipe.seed).save(partial)
        return Trees.load(path)
