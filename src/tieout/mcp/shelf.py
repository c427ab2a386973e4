"""The files that an assistant may read: those under the folders it was given."""

import os
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import tieout
from tieout.errors import InputError, showable

_KEPT_OPEN = 8


class Shelf:
    def __init__(
        self, folders: Sequence[Path], model: Path | None = None, glossary: Path | None = None
    ) -> None:
        for folder in folders:
            if not folder.is_dir():
                raise InputError(f"{folder} is not a folder. Name the folders that may be read.")
        self.folders = [folder.resolve() for folder in folders]
        self._model, self._glossary = model, glossary
        self._open = lru_cache(_KEPT_OPEN)(self._read)

    def find(self, name: str) -> Path:
        """A file by its full path, or its path from one of the folders, escaped as listed.

        Every refusal is the same, so that none tells what exists elsewhere.
        """
        for folder in self.folders:
            if path := self._allowed(folder / name):
                return path
        if "\\" in name:
            listed = {str(folder / name) for folder in self.folders}
            for path in self.files():
                if showable(str(path)) in listed:
                    return path.resolve()
        raise InputError(
            f"{name!r} is not a file under {', '.join(map(str, self.folders))}. "
            "Call list_files to see what can be read."
        )

    def document(self, names: Sequence[str]) -> "tieout.Document":
        """Reports of one company, as one. They are read again when one of them has changed."""
        if not names:
            raise InputError("No report was named. Call list_files to see what can be read.")
        paths = tuple(dict.fromkeys(map(self.find, names)))
        return self._open(paths, tuple((s.st_mtime_ns, s.st_size) for s in map(Path.stat, paths)))

    def files(self) -> Iterator[Path]:
        for folder in self.folders:
            for parent, children, names in os.walk(folder):
                children[:] = sorted(child for child in children if not child.startswith("."))
                paths = (Path(parent, name) for name in sorted(names))
                yield from filter(self._allowed, paths)

    def _allowed(self, path: Path) -> Path | None:
        """Links are followed first, and hidden files are left alone."""
        # Windows would sign in to another machine to resolve a network path.
        if not any(path.drive.lower() == folder.drive.lower() for folder in self.folders):
            return None
        try:
            real = path.resolve()
            inside = [real.relative_to(f) for f in self.folders if real.is_relative_to(f)]
            is_seen = any(all(part[0] != "." for part in each.parts) for each in inside)
            return real if is_seen and real.is_file() else None
        except (OSError, RuntimeError, ValueError):
            return None

    def _read(self, paths: tuple[Path, ...], versions: object) -> "tieout.Document":
        return tieout.open(*paths, model=self._model, glossary=self._glossary)
