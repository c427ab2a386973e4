"""Writing an output without harm to what is already there."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from tieout.errors import InputError


def check_output(path: Path, *, may_exist: bool, inputs: Iterable[Path] = ()) -> None:
    """Call it before the work starts, so that a refusal costs the user no time."""
    with writing(path):
        if not path.absolute().parent.is_dir():
            raise InputError(f"The folder {path.parent} does not exist. Make it first.")
        if not path.exists():
            return
        if not path.is_file():
            raise InputError(f"{path} is not an ordinary file. Name a file to write.")
        if any(os.path.isfile(each) and path.samefile(each) for each in inputs):  # noqa: PTH113
            raise InputError(f"{path} is also an input. Name another file to write.")
    if not may_exist:
        raise InputError(f"{path} already exists. Name another file, or add --overwrite.")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the path's place only once it is whole."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".tieout-{secrets.token_hex(8)}")
    with writing(path):
        try:
            with draft.open("xb") as file:
                # First, so that a private file's content is never open to others.
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"{path} cannot be written ({error.strerror}). "
            "Check its rights and the free space, and close it in other programs."
        ) from error
