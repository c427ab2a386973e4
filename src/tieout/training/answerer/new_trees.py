"""`tieout train trees`: a copy of a model folder with the same networks and new trees."""

import shutil
import tempfile
from pathlib import Path

from tieout.answering.model import CHOOSER_FILE, SLOTS_FILE
from tieout.errors import InputError
from tieout.modelfolder import ModelFolder, write_config
from tieout.training.folders import Log, make_folder


def with_new_trees(
    model: Path | None,
    output: Path,
    data: tuple[Path, Path] | None,
    log: Log,
    run: Path | None = None,
) -> Path:
    """`data` is a recipe and its data folder. Without them the copy takes the shipped trees.

    `run` is a folder that keeps the steps which other networks could reuse.
    """
    old = ModelFolder(model, "answerer")
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise InputError(f"{output} is not empty. Give a new folder.")
    make_folder(output.parent)
    # The output appears only once it is whole.
    with tempfile.TemporaryDirectory(dir=output.parent) as scratch:
        copy = Path(scratch) / "model"
        copy.mkdir()
        for file in (file for file in old.path.iterdir() if file.is_file()):
            shutil.copyfile(file, copy / file.name)
        if data:
            _refit(ModelFolder(copy, "answerer"), *data, run or Path(scratch) / "run", log)
        else:
            _take_shipped(ModelFolder(copy, "answerer"))
            log(
                "Took the shipped trees, whose confidence was calibrated with the shipped "
                "networks. Give --recipe and --data to fit trees to these."
            )
        if output.exists():
            output.rmdir()
        copy.rename(output)
    return output


def _refit(folder: ModelFolder, recipe_file: Path, data: Path, run: Path, log: Log) -> None:
    from tieout.training.answerer.datasets import Corpus
    from tieout.training.answerer.recipe import Recipe
    from tieout.training.answerer.tree_fitting import fit_trees_into

    recipe = Recipe.load(recipe_file)
    if not recipe.held_out_questions:
        raise InputError(f"{recipe_file} has no `held_out_questions`. Add some for the chooser.")
    fit_trees_into(folder, Corpus(data, recipe), run, log)


def _take_shipped(folder: ModelFolder) -> None:
    shipped = ModelFolder(None, "answerer")
    for name in (SLOTS_FILE, CHOOSER_FILE):
        shutil.copyfile(shipped.file(name), folder.path / name)
    taken = {name: shipped.config[name] for name in ("choice", "parts", "trees_version")}
    write_config(folder.path, "answerer", folder.config | taken)
