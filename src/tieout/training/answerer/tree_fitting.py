"""Fitting what comes after the generator: the reranker, the slot scorer and the chooser."""

import gc
import pickle
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby
from pathlib import Path
from typing import TypeVar

from tieout.answering.choose import Chooser
from tieout.answering.generator import Generator
from tieout.answering.matcher import Matcher
from tieout.answering.matching.candidates import Describer
from tieout.answering.model import CHOOSER_FILE, SLOTS_FILE, TREES_VERSION, Answerer, Model
from tieout.answering.trees import Trees
from tieout.evaluation.question_scores import Example, Label
from tieout.evaluation.reranker import RERANKER_FILE
from tieout.modelfolder import ModelFolder, write_config
from tieout.report.records import Report
from tieout.training.answerer.beam_lessons import beams_of, fit_reranker
from tieout.training.answerer.choice import Trial, calibrate, fit_chooser, trial
from tieout.training.answerer.datasets import Corpus
from tieout.training.answerer.part_choice import Judged, fit_part_weights, judged_groups
from tieout.training.folders import Log, run_folder, whole
from tieout.training.slot_scorer import fit_slot_scorer
from tieout.training.slots import Lesson, Teacher

FOLDS = 2
Course = tuple[Report, list[Label]]
_Made = TypeVar("_Made")


@dataclass(frozen=True)
class TreeFitting:
    """The chooser learns from slot scorers that have not seen the company in hand."""

    corpus: Corpus
    generator: Generator
    matcher: Matcher

    def slot_scorers(self) -> list[bytes]:
        """One without each fold, and last one that learns from every question."""
        lessons: list[tuple[int, Lesson]] = []
        for report, labels in self._all_courses():
            describer = Describer.of(report, self.corpus.glossary, self.matcher)
            teachers = (Teacher(describer, label) for label in labels if not label.items)
            lessons += ((fold_of(report), each) for one in teachers for each in one.lessons())
        everything = [lesson for _, lesson in lessons]
        others = ([each for fold, each in lessons if fold != n] for n in range(FOLDS + 1))
        return [fit_slot_scorer(own or everything, self.corpus.recipe.seed).onnx for own in others]

    def formula_trials(self, scorers: Sequence[Trees]) -> tuple[list[Trial], list[Judged]]:
        """Every question, answered as a built query or an item of a list is: by formulas alone."""
        trials: list[Trial] = []
        groups: list[Judged] = []
        for answerer, labels in self._answerers(self._all_courses(), scorers):
            for label in labels:
                if label.items:
                    groups += judged_groups(answerer.single.formulas, label)
                else:
                    trials.append(trial(answerer, label, with_generator=False))
        return trials, groups

    def held_out_trials(self, scorers: Sequence[Trees]) -> list[Trial]:
        """The generator's programs teach only where it has not seen the question."""
        held_out = self.corpus.questions_in(*self.corpus.recipe.held_out_questions)
        return self._with_generator(_courses(_single(held_out), strips_tags=True), scorers)

    def dev_trials(self, scorer: Trees) -> list[Trial]:
        corpus, files = self.corpus, self.corpus.recipe.dev_questions
        asked = corpus.questions_in(*files) if files else corpus.questions("dev")
        return self._with_generator(_courses(_single(asked)), [scorer] * FOLDS)

    def _all_courses(self) -> Iterator[Course]:
        held_out = self.corpus.questions_in(*self.corpus.recipe.held_out_questions)
        return _courses(chain(self.corpus.questions("train"), held_out), strips_tags=True)

    def _with_generator(self, courses: Iterable[Course], scorers: Sequence[Trees]) -> list[Trial]:
        asked = self._answerers(courses, scorers)
        return [trial(each, label, with_generator=True) for each, own in asked for label in own]

    def _answerers(
        self, courses: Iterable[Course], scorers: Sequence[Trees]
    ) -> Iterator[tuple[Answerer, list[Label]]]:
        for report, labels in courses:
            scorer = scorers[fold_of(report)]
            model = Model(self.generator, self.matcher, scorer, Chooser(scorer, 1), {})
            yield Answerer(report, model, self.corpus.glossary), labels


def fit_trees_into(folder: ModelFolder, corpus: Corpus, run: Path, log: Log) -> None:
    """`run` keeps the steps that a later run can reuse, even with other networks."""
    recipe, fitting = corpus.recipe, TreeFitting(corpus, Generator.load(folder), Matcher.load())
    files = (*recipe.more_questions, *recipe.held_out_questions)
    run_folder(run, (TREES_VERSION, recipe.seed, sorted(file.name for file in files)))
    log("Fitting the reranker")
    _add_reranker(folder, fitting, run)
    log("Fitting the slot scorer")
    scorers = [Trees(onnx) for onnx in _kept(run / "slot-scorers.pickle", fitting.slot_scorers)]
    log("Trying the formulas")
    taught, groups = _kept(run / "formula-trials.pickle", lambda: fitting.formula_trials(scorers))
    log("Trying the generator")
    taught += fitting.held_out_trials(scorers)
    log("Fitting the chooser")
    dev = fitting.dev_trials(scorers[FOLDS])
    chooser = calibrate(fit_chooser(taught, recipe.seed), dev, recipe.most_wrong)
    save_trees(folder, scorers[FOLDS], chooser, fit_part_weights(groups))
    log(f"Declining below a confidence of {chooser.threshold:.2f}")


def _add_reranker(folder: ModelFolder, fitting: TreeFitting, run: Path) -> None:
    corpus = fitting.corpus
    if beams := _kept(run / "beams.pickle", lambda: list(beams_of(fitting.generator, corpus))):
        trees = fit_reranker(beams, folder.config["features"], corpus.recipe.seed)
        trees.save(folder.path / RERANKER_FILE)


def save_trees(
    folder: ModelFolder, slot_scorer: Trees, chooser: Chooser, parts: dict[str, float]
) -> None:
    slot_scorer.save(folder.path / SLOTS_FILE)
    chooser.trees.save(folder.path / CHOOSER_FILE)
    choice = {name: getattr(chooser, name) for name in ("threshold", "slope", "intercept")}
    settings = folder.config | {"choice": choice, "parts": parts, "trees_version": TREES_VERSION}
    write_config(folder.path, "answerer", settings)


def fold_of(report: Report) -> int:
    """One company's reports share their wording, so they share a fold."""
    return zlib.crc32((report.company or report.name).lower()[:6].encode()) % FOLDS


def _kept(path: Path, make: Callable[[], _Made]) -> _Made:
    if not path.exists():
        with whole(path) as partial:
            partial.write_bytes(pickle.dumps(make()))
    made: _Made = pickle.loads(path.read_bytes())
    return made


def _courses(examples: Iterable[Example], *, strips_tags: bool = False) -> Iterator[Course]:
    """Most reports to learn from carry XBRL tags, and PDFs, releases and older filings do not."""
    ordered = sorted(examples, key=lambda example: example.label.file)
    # The reports stay for the whole run, and the collector would walk them again and again.
    gc.freeze()
    for report, own in groupby(ordered, lambda example: example.report):
        labels = [example.label for example in own]
        is_stripped = strips_tags and zlib.crc32(labels[0].file.encode()) % 7 < 3
        yield _untagged(report) if is_stripped else report, labels
    gc.unfreeze()


def _single(examples: Iterable[Example]) -> Iterator[Example]:
    return (example for example in examples if not example.label.items)


def _untagged(report: Report) -> Report:
    facts = tuple(replace(fact, concept=None, members=(), axes=()) for fact in report.facts)
    return replace(report, facts=facts)
