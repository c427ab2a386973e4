"""Training the generator, stage by stage, after its teacher if it has one."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from statistics import fmean

import torch

from tieout.answering.beam_search import Network
from tieout.answering.generator import OnnxNetwork
from tieout.modelfolder import ModelFolder, write_config
from tieout.training.answerer.batches import by_length, collate, schedule
from tieout.training.answerer.learner import Learner, accuracy
from tieout.training.answerer.pupil import Pupil
from tieout.training.answerer.recipe import QUESTION_FILES, Recipe, Stage
from tieout.training.answerer.sample_folder import Prepared
from tieout.training.answerer.samples import Sample
from tieout.training.folders import Log, make_folder, run_folder
from tieout.training.loop import Loop

_PARITY_SAMPLES = 300


@dataclass(frozen=True)
class Run:
    recipe: Recipe
    prepared: Prepared
    folder: Path
    log: Log

    def trained(self) -> Learner:
        recipe, names = self.recipe, (self.prepared.features, self.prepared.relations)
        folders = [self._stage_folder(number + 1) for number in range(len(recipe.stages))]
        teacher = None
        if recipe.teacher:
            self.log("The teacher")
            teacher = replace(self, recipe=recipe.teacher, folder=self.folder / "teacher").trained()
        torch.manual_seed(recipe.seed)
        learner = Pupil(recipe, *names, teacher) if teacher else Learner(recipe, *names)
        sets = {name: learner.spell(samples) for name, samples in self.prepared.train.items()}
        learner.expect_again(
            sample for name in sets if recipe.passes_of(name) >= 2 for sample in sets[name]
        )
        for number, (stage, folder) in enumerate(zip(recipe.stages, folders, strict=True), 1):
            self.log(f"Stage {number} of {len(recipe.stages)}")
            self._train(learner, sets, stage, folder, recipe.seed * 100 + number)
        learner.expect_again(())
        return learner

    def export(self, learner: Learner, model: Path) -> None:
        """Writes the networks, and scores them in both runtimes on the start of each dev set."""
        make_folder(model)
        learner.export(next(iter(self.prepared.train.values()))[0], model)
        config = {
            "encoder": self.recipe.encoder,
            "settings": asdict(self.recipe.settings),
            "features": self.prepared.features,
            "relations": self.prepared.relations,
        }
        write_config(model, "answerer", config)
        self.log(f"The networks are in {model}")
        self._decode_dev(learner, learner, "torch")
        self._decode_dev(learner, OnnxNetwork(ModelFolder(model, "answerer")), "int8")

    def _stage_folder(self, number: int) -> Path:
        """Refuses to resume under another recipe. Stages may be added at the end."""
        recipe = replace(self.recipe, stages=self.recipe.stages[:number], most_wrong=0)
        fields = {key: value for key, value in asdict(recipe).items() if key not in QUESTION_FILES}
        return run_folder(self.folder / f"stage-{number}", fields | {"teacher": None})

    def _train(
        self, learner: Learner, sets: dict[str, list[Sample]], stage: Stage, folder: Path, seed: int
    ) -> None:
        size, relations = self.recipe.batch_size, self.prepared.relations
        dev = {
            name: [
                collate(learner.spell(some), relations)
                for some in by_length([each for each in samples if each.targets], size)
            ]
            for name, samples in self.prepared.dev.items()
            if name in stage.passes
        }

        def score() -> float:
            scores = {
                name: 100 * sum(map(learner.count_right, batches)) / len(self.prepared.dev[name])
                for name, batches in dev.items()
            }
            self._report("programs, after gold earlier turns", scores)
            return fmean(scores.values()) if scores else 0

        lots = schedule(sets, stage.passes, size, seed)
        self.log(f"{sum(len(lot.samples) for lot in lots):,} samples in {len(lots):,} steps")
        groups = learner.parameter_groups()
        optimizer = torch.optim.AdamW(groups, weight_decay=self.recipe.weight_decay, fused=True)
        loop = Loop(learner.network, optimizer, stage, folder, seed, self.log)
        loop.run(lots, learner.loss, score, prepare=learner.prepare)

    def _decode_dev(self, learner: Learner, network: Network, runtime: str) -> None:
        relations, beam = self.prepared.relations, self.recipe.settings.beam
        scores = {
            name: accuracy(network, learner.spell(samples[:_PARITY_SAMPLES]), relations, beam)
            for name, samples in self.prepared.dev.items()
        }
        self._report(runtime, scores)

    def _report(self, measure: str, scores: dict[str, float]) -> None:
        figures = ", ".join(f"{name} {score:.1f}" for name, score in scores.items())
        self.log(f"dev ({measure}): {figures}")
