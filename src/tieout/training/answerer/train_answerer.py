"""`tieout train answerer`, from a recipe and the data to a model folder."""

from dataclasses import replace
from pathlib import Path

from tieout.modelfolder import ModelFolder
from tieout.training.answerer.datasets import Corpus
from tieout.training.answerer.recipe import Recipe
from tieout.training.answerer.stages import Run
from tieout.training.answerer.tree_fitting import fit_trees_into
from tieout.training.folders import Log


def train_answerer(recipe_file: Path, data: Path, output: Path, seed: int | None, log: Log) -> Path:
    recipe = Recipe.load(recipe_file)
    recipe = recipe if seed is None else replace(recipe, seed=seed)
    run = Run(recipe, Corpus(data, recipe), output, log)
    run.train_generator()
    if recipe.held_out_questions:
        fit_trees_into(ModelFolder(run.model_folder, "answerer"), run.corpus, log)
    return run.model_folder
