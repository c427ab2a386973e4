"""The folders that long runs write to, and that let them resume."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tieout.errors import InputError

Log = Callable[[str], None]


def make_folder(path: Path) -> None:
    """Called before a long run, so that an unwritable folder is not found out after it."""
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make {path}: {error.strerror}. Choose another.") from error


def run_folder(path: Path, recipe: object) -> Path:
    """An empty folder, or one that was begun with the same recipe."""
    make_folder(path)
    begun = path / "recipe.txt"
    is_ours = begun.exists() and begun.read_text(encoding="utf-8") == repr(recipe)
    if not is_ours and any(path.iterdir()):
        raise InputError(f"{path} holds something other than this run. Give a new folder.")
    with whole(begun) as partial:
        partial.write_text(repr(recipe), encoding="utf-8")
    return path


@contextmanager
def unfinished(output: Path, recipe: object) -> Iterator[Path]:
    """A folder for checkpoints within a model's, which is removed once the model is written."""
    folder = run_folder(output / "unfinished", recipe)
    yield folder
    shutil.rmtree(folder)


@contextmanager
def whole(path: Path) -> Iterator[Path]:
    """Where to write, so that an interruption leaves the last good file in place."""
    partial = path.with_suffix(".partial")
    yield partial
    partial.replace(path)
