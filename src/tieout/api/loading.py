"""Models and glossaries, loaded once and shared between documents."""

import os
import pathlib
import threading
from collections.abc import Hashable
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tieout.answering.model import Model
    from tieout.text.glossary import Glossary

Path = str | os.PathLike[str]

_LOADING = threading.Lock()


def model_at(path: Path | None) -> "Model":
    # Documents that are first asked at the same time would each load it.
    with _LOADING:
        return _model(*_version(path))


def glossary_at(path: Path | None) -> "Glossary":
    return _glossary(*_version(path))


def _version(path: Path | None) -> tuple[str | None, Hashable]:
    """A key that changes when a file is edited or a model is trained again."""
    if path is None:
        return None, None
    stamps = []
    # Loading says what is wrong with a path that cannot be read.
    with suppress(OSError):
        place = pathlib.Path(path).absolute()
        files = sorted(place.iterdir()) if place.is_dir() else [place]
        stamps = [(file, file.stat().st_mtime_ns, file.stat().st_size) for file in files]
    return os.fspath(path), tuple(stamps)


@lru_cache(maxsize=2)
def _model(path: str | None, _stamps: Hashable) -> "Model":
    from tieout.answering.model import Model

    return Model.load(path)


@lru_cache(maxsize=4)
def _glossary(path: str | None, _stamps: Hashable) -> "Glossary":
    from tieout.text.glossary import Glossary

    return Glossary.load(*filter(None, [path]))
