"""Training the retriever and the generator, stage by stage."""

import pickle
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from statistics import fmean

import torch
from transformers import AutoTokenizer

from tieout.answering.encoder_input import Layout, Speller
from tieout.answering.fact_relations import relations
from tieout.answering.generator import RANKER_FILE, OnnxNetwork
from tieout.answering.retrieve import Retriever
from tieout.answering.trees import Trees
from tieout.modelfolder import ModelFolder, write_config
from tieout.training.answerer.batches import schedule
from tieout.training.answerer.datasets import Corpus
from tieout.training.answerer.learner import Learner, accuracy
from tieout.training.answerer.recipe import Recipe, Stage
from tieout.training.answerer.retriever import train_retriever
from tieout.training.answerer.samples import FOLDS, Sample, describe_all, fit_ranker, sample_of
from tieout.training.folders import Log, make_folder, run_folder, whole
from tieout.training.loop import Loop

_SETS_WITH_DEV = ("finqa", "convfinqa", "questions")


@dataclass(frozen=True, slots=True)
class Prepared:
    """A stage's samples. They are kept in the run's folder, and never enter a model folder."""

    train: dict[str, list[Sample]]
    dev: dict[str, list[Sample]]
    features: tuple[str, ...]
    relations: tuple[str, ...]


@dataclass(frozen=True)
class Run:
    recipe: Recipe
    corpus: Corpus
    folder: Path
    log: Log

    @property
    def model_folder(self) -> Path:
        return self.folder / "model"

    def train_generator(self) -> None:
        make_folder(self.model_folder)
        learner = None
        for number, stage in enumerate(self.recipe.stages, 1):
            self.log(f"Stage {number} of {len(self.recipe.stages)}")
            folder = self._stage_folder(number)
            seed = self.recipe.seed * 100 + number
            prepared = self._prepared(stage, folder, seed)
            torch.manual_seed(seed)
            learner = learner or Learner(self.recipe, prepared.features, prepared.relations)
            self._train(learner, prepared, stage, folder, seed)
        if learner:
            self._export(learner, prepared)

    def _stage_folder(self, number: int) -> Path:
        """Refuses to resume under another recipe. Stages may be added at the end."""
        recipe = replace(
            self.recipe,
            stages=self.recipe.stages[:number],
            more_questions=(),
            page_questions=(),
            held_out_questions=(),
            dev_questions=(),
            most_wrong=0,
        )
        return run_folder(self.folder / f"stage-{number}", recipe)

    def _prepared(self, stage: Stage, folder: Path, seed: int) -> Prepared:
        kept = folder / "samples.pickle"
        if not kept.exists():
            with whole(kept) as partial:
                partial.write_bytes(pickle.dumps(self._prepare(stage, seed)))
        prepared: Prepared = pickle.loads(kept.read_bytes())
        return prepared

    def _prepare(self, stage: Stage, seed: int) -> Prepared:
        corpus, settings = self.corpus, self.recipe.settings
        train, dev = {}, {}
        for name in stage.passes:
            examples = corpus.examples(name, "train", stage.generated_per_report, seed)
            train[name] = describe_all(examples, corpus.glossary)
            self.log(f"{name}: {len(examples):,} examples")
        for name in (name for name in _SETS_WITH_DEV if name in stage.passes):
            # Later turns are left out, because they would be shown the gold earlier programs.
            openers = [each for each in corpus.examples(name, "dev") if not each.question.history]
            dev[name] = describe_all(openers, corpus.glossary)
        everything = [each for some in train.values() for each in some]

        line_scorer = None
        if settings.cross_encoder:
            (self.folder / "retriever").mkdir(exist_ok=True)
            checks = [each for some in dev.values() for each in some]
            reader = train_retriever(
                self.recipe, everything, checks, self.folder / "retriever", self.log
            )
            reader.export(self.model_folder)
            line_scorer = reader.score
        rankers: Sequence[Trees | None] = [None] * (FOLDS + 1)
        if settings.tree_ranker:
            self.log("Fitting the tree ranker")
            # Training samples are ranked by trees that never saw them, as a user's question is.
            rankers = [
                fit_ranker([each for each in everything if each.fold != fold], seed)
                for fold in range(FOLDS + 1)
            ]
            rankers[FOLDS].save(self.model_folder / RANKER_FILE)

        self.log("Laying out the evidence")
        retrievers = [Retriever(ranker, line_scorer) for ranker in rankers]
        first = everything[0].candidates
        tokenizer = AutoTokenizer.from_pretrained(self.recipe.encoder).backend_tokenizer
        tokenizer.save(str(self.model_folder / "tokenizer.json"))
        layout = Layout(Speller(tokenizer), settings, first.names)
        return Prepared(
            {
                name: [
                    sample
                    for each in some
                    if (
                        sample := sample_of(each, retrievers[each.fold], layout, training=True)
                    ).targets
                ]
                for name, some in train.items()
            },
            {
                name: [sample_of(each, retrievers[FOLDS], layout, training=False) for each in some]
                for name, some in dev.items()
            },
            first.names,
            tuple(relations(first.traits)),
        )

    def _train(
        self, learner: Learner, prepared: Prepared, stage: Stage, folder: Path, seed: int
    ) -> None:
        for name, samples in prepared.train.items():
            tokens = fmean(len(sample.evidence.ids) for sample in samples)
            self.log(f"{name}: {len(samples):,} samples of {tokens:.0f} tokens")

        def score() -> float:
            scores = self._scores(learner, prepared, "torch")
            return fmean(scores) if scores else 0

        batches = schedule(prepared.train, stage.passes, self.recipe.batch_size, seed)
        groups = learner.parameter_groups()
        optimizer = torch.optim.AdamW(groups, weight_decay=self.recipe.weight_decay, fused=True)
        Loop(learner.network, optimizer, stage, folder, seed, self.log).run(
            batches, learner.loss, score
        )

    def _scores(
        self, network: Learner | OnnxNetwork, prepared: Prepared, runtime: str
    ) -> list[float]:
        scores = {
            name: accuracy(network, samples, prepared.relations, self.recipe.settings.beam)
            for name, samples in prepared.dev.items()
        }
        self.log(
            f"dev ({runtime}): " + ", ".join(f"{n} {score:.1f}" for n, score in scores.items())
        )
        return list(scores.values())

    def _export(self, learner: Learner, prepared: Prepared) -> None:
        learner.export(next(iter(prepared.train.values()))[0], self.model_folder)
        config = {
            "encoder": self.recipe.encoder,
            "settings": asdict(self.recipe.settings),
            "features": prepared.features,
            "relations": prepared.relations,
        }
        write_config(self.model_folder, "answerer", config)
        self._scores(OnnxNetwork(ModelFolder(self.model_folder, "answerer")), prepared, "int8")
