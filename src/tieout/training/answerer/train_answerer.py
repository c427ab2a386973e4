"""`tieout train answerer`, from a recipe and the data to a model folder."""

from dataclasses import replace
from itertools import chain
from pathlib import Path

from tieout.answering.generator import Generator
from tieout.answering.model import CHOOSER_FILE, SLOTS_FILE
from tieout.modelfolder import ModelFolder, write_config
from tieout.training.answerer.choice import calibrate, fit_chooser, trials
from tieout.training.answerer.datasets import Corpus
from tieout.training.answerer.recipe import Recipe
from tieout.training.answerer.stages import Run
from tieout.training.folders import Log
from tieout.training.slots import train_slot_scorer


def train_answerer(recipe_file: Path, data: Path, output: Path, seed: int | None, log: Log) -> Path:
    recipe = Recipe.load(recipe_file)
    recipe = recipe if seed is None else replace(recipe, seed=seed)
    run = Run(recipe, Corpus(data, recipe), output, log)
    run.train_generator()
    if recipe.held_out_questions:
        train_choice(run)
    return run.model_folder


def train_choice(run: Run) -> None:
    """The parts that only whole reports need: the formulas' slot scorer and the chooser."""
    corpus, recipe, folder = run.corpus, run.recipe, ModelFolder(run.model_folder, "answerer")
    run.log("Fitting the slot scorer")
    slot_scorer = train_slot_scorer(corpus.questions("train"), corpus.glossary)
    slot_scorer.save(folder.path / SLOTS_FILE)
    run.log("Fitting the chooser")
    proposers = Generator.load(folder), slot_scorer, corpus.glossary
    held_out = trials(corpus.questions_in(*recipe.held_out_questions), *proposers)
    dev = trials(
        chain(corpus.questions("dev"), corpus.questions_in(*recipe.dev_questions)), *proposers
    )
    chooser = calibrate(fit_chooser(held_out, recipe.seed), dev, recipe.most_wrong)
    chooser.trees.save(folder.path / CHOOSER_FILE)
    choice = {
        "threshold": chooser.threshold,
        "slope": chooser.slope,
        "intercept": chooser.intercept,
    }
    write_config(folder.path, "answerer", folder.config | {"choice": choice})
    run.log(f"Declining below a confidence of {chooser.threshold:.2f}")
