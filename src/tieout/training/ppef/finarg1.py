"""The files that PPEF learns from: FinArg-1, Financial PhraseBank and a teacher's explanations."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tieout.errors import InputError

Task = Literal["units", "relations"]
LABELS: dict[Task, tuple[str, ...]] = {
    "units": ("premise", "claim"),
    "relations": ("none", "support", "attack"),
}
_SENTIMENTS = ("positive", "neutral", "negative")


@dataclass(frozen=True, slots=True)
class Example:
    texts: tuple[str, ...]
    label: str

    @property
    def task(self) -> Task:
        return "units" if len(self.texts) == 1 else "relations"


def read_finarg1(path: Path) -> list[Example]:
    """Rows of [sentence, label] are units, and rows of [sentence, sentence, label] relations."""
    try:
        examples = [_example(row) for row in json.loads(_read(path))]
    except (ValueError, TypeError, KeyError):
        examples = []
    if len({example.task for example in examples}) != 1:
        raise InputError(
            f"{path} is not a FinArg-1 file. Give a JSON list whose rows are all "
            "[sentence, 0 or 1] or all [sentence, sentence, 0, 1 or 2]."
        )
    return examples


def _example(row: list[object]) -> Example:
    *texts, label = row
    if len(texts) not in (1, 2) or not all(isinstance(text, str) for text in texts):
        raise ValueError(row)
    names: dict[object, str] = dict(enumerate(LABELS["units" if len(texts) == 1 else "relations"]))
    return Example(tuple(map(str, texts)), names[label])


def read_phrasebank(path: Path) -> list[Example]:
    """Lines of `sentence@sentiment`, in Latin-1 as they are published."""
    rows = [line.strip().rpartition("@") for line in _read(path).decode("latin-1").split("\n")]
    examples = [Example((text,), label) for text, _, label in rows if label]
    if not examples or any(example.label not in _SENTIMENTS for example in examples):
        raise InputError(f"{path} is not Financial PhraseBank. Give its Sentences_50Agree.txt.")
    return examples


def read_explanations(path: Path) -> dict[str, str]:
    """Each sentence's explanation, from JSON Lines with `text` and `explanation`."""
    try:
        rows = [json.loads(line) for line in _read(path).splitlines() if line.strip()]
        return {row["text"]: row["explanation"].strip() for row in rows}
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise InputError(
            f"{path} does not hold explanations. Give a file that `tieout train teacher` wrote."
        ) from error


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
