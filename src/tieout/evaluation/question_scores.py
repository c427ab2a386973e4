"""Labelled questions about whole reports, and when an answer to one is right."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from tieout.answering.question import Question
from tieout.errors import InputError
from tieout.report.records import Report

ABSOLUTE_TOLERANCES = {"fraction": 0.0006, "ratio": 0.005, "per_share": 0.005, "days": 0.05}
RELATIVE_TOLERANCE = 0.001

Value = float | str | None


@dataclass(frozen=True, slots=True)
class Cited:
    """Where an operand is printed: in a row and column, or in a quoted sentence."""

    printed: str
    row: str = ""
    column: str = ""
    quote: str = ""


@dataclass(frozen=True, slots=True)
class Label:
    """The right answer to a question: a number, "yes", "no", or None where the report lacks it."""

    id: str
    file: str
    question: Question
    answer: Value
    unit: str | None = None
    kind: str = ""
    either_sign: bool = False
    formula: str = ""
    evidence: tuple[Cited, ...] = ()
    items: tuple["Label", ...] = ()
    """The values of a list, or those that a ranking compares. Each has its name for an id."""

    @property
    def operands(self) -> frozenset[float]:
        """The unsigned numbers of the formula, as printed."""
        return frozenset(map(float, re.findall(r"\d+(?:\.\d+)?(?:e\d+)?", self.formula)))

    def accepts(self, value: Value) -> bool:
        """Whether a value is right. A bool counts as its yes or no."""
        if isinstance(value, bool):
            value = "yes" if value else "no"
        if not isinstance(self.answer, int | float) or not isinstance(value, int | float):
            return value == self.answer
        expected, given = (
            (abs(self.answer), abs(value)) if self.either_sign else (self.answer, value)
        )
        tolerance = ABSOLUTE_TOLERANCES.get(self.unit or "", abs(expected) * RELATIVE_TOLERANCE)
        return abs(given - expected) <= tolerance


@dataclass(frozen=True, slots=True)
class Example:
    report: Report
    label: Label

    @property
    def question(self) -> Question:
        return self.label.question


def load_labels(*paths: Path) -> list[Label]:
    """The questions of JSON Lines files, each with `id`, `file`, `question` and `answer`."""
    labels = []
    for path in paths:
        try:
            lines = path.read_text(encoding="utf-8-sig").split("\n")
            labels += [_label(json.loads(line)) for line in lines if line.strip()]
        except OSError as error:
            raise InputError(
                f"{path} cannot be read ({error.strerror}). Check the path."
            ) from error
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(
                f"{path} is not a file of labelled questions ({error!r}). "
                "Give JSON Lines with id, file, question and answer."
            ) from error
    return labels


def _label(row: dict[str, Any]) -> Label:
    question = Question(row["question"], tuple(row.get("history") or ()))
    evidence = (
        Cited(*(each.get(name) or "" for name in ("printed", "row", "column", "quote")))
        for each in row.get("evidence") or ()
    )
    listed = row.get("items") or row.get("compared") or ()
    asked = {name: row[name] for name in ("file", "question")}
    return Label(
        row["id"],
        row["file"],
        question,
        None if listed else row["answer"],
        unit=row.get("unit"),
        kind=row.get("kind", ""),
        either_sign=bool(row.get("either_sign")),
        formula=row.get("formula") or "",
        evidence=tuple(evidence),
        items=tuple(_label({**asked, "id": each["name"], **each}) for each in listed),
    )


def with_reports(labels: Iterable[Label], read: Callable[[str], Report]) -> Iterator[Example]:
    """The examples in order of file, each of which is read once."""
    for file, own in groupby(sorted(labels, key=lambda each: each.file), lambda each: each.file):
        report = read(file)
        yield from (Example(report, label) for label in own)
