"""What analysts call the lines that reports print: the files of names, and the glossary."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tieout.answering.matcher_input import words_of
from tieout.errors import InputError
from tieout.report.records import PATH_SEPARATOR
from tieout.text.glossary import Glossary

Words = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Naming:
    """One thing, as reports print it and as analysts say it."""

    labels: tuple[str, ...]
    names: tuple[str, ...]


def read_namings(folder: Path) -> list[Naming]:
    """Each line of a folder's text files is `label | label = name; name`."""
    namings = []
    for path in sorted(folder.glob("*.txt")):
        for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1):
            labels, _, names = line.partition(" = ")
            if names.strip():
                namings.append(Naming(_split(labels, "|"), _split(names, ";")))
            elif line.strip():
                raise InputError(f"{path}, line {number}: write `label | label = name; name`.")
    if not namings:
        raise InputError(f"{folder} has no .txt file of names. Give a folder such as data/names.")
    return namings


def _split(text: str, separator: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(separator))))


def glossary_namings(glossary: Glossary) -> Iterator[Naming]:
    for entry in glossary.entries.values():
        spelled_out = [name for name in entry.names[1:] if len(words_of(name)) > 2]
        yield Naming((entry.name, *spelled_out, *entry.labels), entry.names)
    for word, wordings in glossary.wordings.items():
        yield Naming(wordings, (word,))


@cache
def plain(step: str) -> Words:
    """A step of a label without its footnote marks, and without an opening "total" or "less"."""
    words = words_of(re.sub(r"\((?:\w|note [^)]*)\)", "", step, flags=re.I))
    return tuple(words[1:] if words[:1] in (["total"], ["less"]) else words)


class NamingIndex:
    def __init__(self, namings: Iterable[Naming]) -> None:
        self._by_step: dict[Words, list[tuple[set[str], Naming]]] = defaultdict(list)
        for naming in namings:
            for label in naming.labels:
                parent, _, step = label.rpartition(PATH_SEPARATOR)
                self._by_step[plain(step)].append((set(plain(parent)), naming))

    def find(self, step: str, above: str = "") -> Naming | None:
        """The naming of a step. One that asks for the words `above` it beats one that does not."""
        known = self._by_step.get(plain(step), ())
        fitting = [each for each in known if each[0].issubset(plain(above))]
        return max(fitting, key=lambda each: len(each[0]))[1] if fitting else None
