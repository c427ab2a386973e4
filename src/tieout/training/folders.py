"""Finding out before a long run, not after it, that its results cannot be written."""

from pathlib import Path

from tieout.errors import InputError


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make {path}: {error.strerror}. Choose another.") from error
