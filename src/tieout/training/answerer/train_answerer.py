"""`tieout train answerer`, from a recipe and the data to a model folder."""

from dataclasses import replace
from pathlib import Path

from tieout.modelfolder import ModelFolder
from tieout.training.answerer.datasets import Corpus
from tieout.training.answerer.recipe import Recipe
from tieout.training.answerer.sample_folder import SampleFolder
from tieout.training.answerer.stages import Run
from tieout.training.answerer.tree_fitting import fit_trees_into
from tieout.training.folders import Log, make_folder


def train_answerer(
    recipe_file: Path,
    data: Path,
    output: Path,
    seed: int | None,
    log: Log,
    *,
    samples: Path | None = None,
    until: str | None = None,
) -> Path:
    """Gives the folder that was written last. `until` is "samples" or "generator"."""
    recipe = Recipe.load(recipe_file)
    recipe = recipe if seed is None else replace(recipe, seed=seed)
    corpus, model = Corpus(data, recipe), output / "model"
    make_folder(model)
    sample_folder = SampleFolder(samples or output / "samples", corpus, log)
    run = Run(recipe, sample_folder.prepared(), output, log)
    if until == "samples":
        return sample_folder.path
    sample_folder.copy_retrievers(model)
    run.export(run.trained(), model)
    if recipe.held_out_questions and until != "generator":
        fit_trees_into(ModelFolder(model, "answerer"), corpus, output / "trees", log)
    return model
