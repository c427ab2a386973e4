"""Fitting the parts that only whole reports need: the slot scorer and the chooser."""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, groupby

from tieout.answering.choose import Chooser
from tieout.answering.generator import Generator
from tieout.answering.matcher import Matcher
from tieout.answering.matching.candidates import Describer
from tieout.answering.model import CHOOSER_FILE, SLOTS_FILE, TREES_VERSION, Answerer, Model
from tieout.answering.trees import Trees
from tieout.evaluation.question_scores import Example, Label
from tieout.modelfolder import ModelFolder, write_config
from tieout.report.records import Report
from tieout.training.answerer.choice import Trial, calibrate, fit_chooser, trials
from tieout.training.answerer.datasets import Corpus
from tieout.training.folders import Log
from tieout.training.slots import Lesson, Teacher, fit_slot_scorer

FOLDS = 2


def fit_trees_into(folder: ModelFolder, corpus: Corpus, log: Log) -> None:
    """The chooser learns from a slot scorer that has not seen the report in hand."""
    recipe, glossary, matcher = corpus.recipe, corpus.glossary, Matcher.load()
    seen = list(corpus.questions("train"))
    held_out = list(corpus.questions_in(*recipe.held_out_questions))
    known = {example.label for example in seen}
    courses = list(_by_report([*seen, *held_out], strips_tags=True))

    log("Fitting the slot scorer")
    lessons: list[Lesson] = []
    for report, labels in courses:
        describer = Describer.of(report, glossary, matcher)
        lessons += chain.from_iterable(Teacher(describer, label).lessons() for label in labels)
    slot_scorer = fit_slot_scorer(lessons, recipe.seed)
    others = ([each for each in lessons if fold_of(each.file) != n] for n in range(FOLDS))
    fold_scorers = [fit_slot_scorer(each or lessons, recipe.seed) for each in others]

    log("Fitting the chooser")
    generator = Generator.load(folder)

    def tried(report: Report, labels: list[Label], scorer: Trees) -> Iterator[Trial]:
        answerer = Answerer(report, Model(generator, matcher, scorer, Chooser(scorer, 1)), glossary)
        for label in labels:
            yield from trials(answerer, label, is_new_to_generator=label not in known)

    taught = [t for r, own in courses for t in tried(r, own, fold_scorers[fold_of(own[0].file)])]
    known.clear()  # Dev is tried as a user's question is, with the generator.
    asked = chain(corpus.questions("dev"), corpus.questions_in(*recipe.dev_questions))
    dev = [t for each in _by_report(asked) for t in tried(*each, slot_scorer) if t.has_generator]
    chooser = calibrate(fit_chooser(taught, recipe.seed), dev, recipe.most_wrong)
    save_trees(folder, slot_scorer, chooser)
    log(f"Declining below a confidence of {chooser.threshold:.2f}")


def save_trees(folder: ModelFolder, slot_scorer: Trees, chooser: Chooser) -> None:
    slot_scorer.save(folder.path / SLOTS_FILE)
    chooser.trees.save(folder.path / CHOOSER_FILE)
    choice = {name: getattr(chooser, name) for name in ("threshold", "slope", "intercept")}
    settings = folder.config | {"choice": choice, "trees_version": TREES_VERSION}
    write_config(folder.path, "answerer", settings)


def fold_of(file: str) -> int:
    return zlib.crc32(file.encode()) % FOLDS


def is_stripped(file: str) -> bool:
    """Most reports to learn from carry XBRL tags, and PDFs, releases and older filings do not."""
    return zlib.crc32(file.encode()) % 7 < 3


def untagged(report: Report) -> Report:
    facts = tuple(replace(fact, concept=None, members=(), axes=()) for fact in report.facts)
    return replace(report, facts=facts)


def _by_report(
    examples: Iterable[Example], *, strips_tags: bool = False
) -> Iterator[tuple[Report, list[Label]]]:
    ordered = sorted(examples, key=lambda example: example.label.file)
    for report, own in groupby(ordered, lambda example: example.report):
        labels = [example.label for example in own]
        yield untagged(report) if strips_tags and is_stripped(labels[0].file) else report, labels
