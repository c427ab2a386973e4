"""What a batch is asked: a file of questions, or a list of them over many reports."""

import io
import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tieout.batch.question_list import conversations
from tieout.errors import InputError
from tieout.readers import decode, load, unpack

Row = dict[str, Any]
"""A line of the output."""

_EXAMPLE = '{"id": "1", "file": "10k.html", "question": "Revenue in 2024?"}'


@dataclass(frozen=True, slots=True)
class Request:
    id: str | int | float
    file: str
    question: str
    history: tuple[str, ...] = ()
    path: str = ""
    """Where `file` is, whatever a worker's own folder."""
    problem: str | None = None
    """Why the line cannot be asked."""

    def row(self, **outcome: Any) -> Row:
        asked = {"file": self.file, "question": self.question, "history": list(self.history)}
        return {"id": self.id, **asked, **outcome}

    def failed(self, error: object) -> Row:
        return self.row(error=str(error), fingerprint=None)

    @property
    def key(self) -> str:
        return key_of(self.row())


def key_of(row: Mapping[str, Any]) -> str:
    """What a request and the row that answers it have in common."""
    return json.dumps([row[name] for name in ("id", "file", "question", "history")])


def read_requests(path: Path) -> list[Request]:
    """One for each line of JSON. A bad line becomes a request with a `problem`."""
    lines = _lines(path)
    requests = [_request(line, number, path.parent) for number, line in lines]
    if all(request.problem for request in requests) and not lines[0][1].startswith("{"):
        raise InputError(
            f"{path} is not JSON Lines like {_EXAMPLE}. For a plain list of questions, "
            "name the reports or their folder after it."
        )
    return requests


def cross(path: Path, reports: Sequence[Path]) -> list[Request]:
    """Every question of a list, one a line, for every report."""
    lines = _lines(path)
    for number, line in lines:
        if line.startswith("{"):
            raise InputError(
                f"Line {number} of {path} is JSON. Write one plain question a line, "
                "or name no reports after a file of JSON Lines."
            )
    if not (asked := conversations(lines)):
        raise InputError(f"{path} holds only comments. Write one question a line.")
    return [
        Request(f"{report}#{at}", str(report), turns[-1], turns[:-1], str(report.absolute()))
        for report in reports
        for at, turns in enumerate(asked, 1)
    ]


def _lines(path: Path) -> list[tuple[int, str]]:
    text = decode(unpack(load(path), path.name), path.name)
    numbered = enumerate(io.StringIO(text, newline=None), 1)
    lines = [(at, line.strip()) for at, line in numbered if line.strip()]
    if not lines:
        raise InputError(f"{path} is empty. Write one question a line.")
    return lines


def _request(line: str, number: int, folder: Path) -> Request:
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        fields = None
    match fields:
        case {"id": str() | int() | float() as name}:
            pass
        case _:
            name = f"line {number}"
    match fields:
        case {"file": str(file), "question": str(question)} if file:
            history = fields.get("history") or []
            if isinstance(history, list) and all(isinstance(each, str) for each in history):
                return Request(name, file, question, tuple(history), _locate(file, folder))
            problem = "has a history that is not a list of questions. Write them oldest first."
        case dict():
            problem = f"lacks the text of `file` or `question`. Write it like {_EXAMPLE}."
        case _:
            problem = f"is not a JSON object. Write it like {_EXAMPLE}."
    return Request(name, "", "", problem=f"Line {number} {problem}")


def _locate(file: str, folder: Path) -> str:
    """From the current folder, or else from the folder of the questions."""
    # Unlike Path.exists, this one is false for a name that the system rejects.
    found = next(filter(os.path.exists, (Path(file), folder / file)), Path(file))
    return str(found.absolute())
