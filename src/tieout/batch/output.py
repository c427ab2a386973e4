"""The file of answers, which is also the record that an interrupted run resumes from."""

import json
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from tieout.batch.question_list import bare
from tieout.batch.requests import Request, Row, key_of
from tieout.batch.work import Settings
from tieout.errors import InputError
from tieout.export.answer_records import is_declined
from tieout.export.safe_writing import replacing, writing
from tieout.readers import load

_ROW_OPENING = b'{"id": '


def resume(path: Path, requests: Sequence[Request], settings: Settings) -> set[str]:
    """Leave in the file only the answers that these requests can use, and give their keys.

    The file is refused, untouched, if it holds anything that this batch would not have written.
    """
    starts = _reusable(path, requests, settings)
    with replacing(path) as kept, path.open("rb") as file:
        for request, start in starts.items():
            file.seek(start)
            kept.write(_line(json.loads(file.readline()) | request.row()))
    return {request.key for request in starts}


def _reusable(path: Path, requests: Sequence[Request], settings: Settings) -> dict[Request, int]:
    """Where each request's answer starts. Its id and its report's folder may have changed."""

    @cache
    def fingerprints(report: str) -> set[str]:
        try:
            return settings.fingerprints(load(report))
        except InputError:
            return set()

    by_subject: dict[Hashable, list[Request]] = {}
    for request in requests:
        by_subject.setdefault(_subject(request.row()), []).append(request)
    starts: dict[Request, int] = {}
    for start, line in _lines(path):
        row = _parsed(line)
        if row is None and _is_torn(line):
            break
        if row is None or not ("error" in row or _subject(row) in by_subject):
            raise _refusal(path, "lines that are not answers to these questions")
        if "error" in row:
            continue
        alike = [r for r in by_subject[_subject(row)] if row["fingerprint"] in fingerprints(r.path)]
        if not alike:
            raise _refusal(path, f"answers from another {row['file']}, model or glossary")
        if row.get("assistant") not in (None, settings.assistant and settings.assistant.model):
            raise _refusal(path, f"answers by the assistant {row['assistant']}, which is not given")
        if settings.assistant and is_declined(row):
            continue
        # An answer to "Q2. Sales?" that took the number for a word is asked again.
        asked = row["question"], tuple(row["history"])
        starts |= {each: start for each in alike if (each.question, each.history) == asked}
    return starts


def _subject(row: Row) -> Hashable:
    return Path(row["file"]).name, *map(bare, (*row["history"], row["question"]))


def _line(row: Row) -> bytes:
    return json.dumps(row).encode() + b"\n"


def append(path: Path, row: Row) -> None:
    with writing(path), path.open("ab") as file:
        file.write(_line(row))


def put_in_order(path: Path, requests: Iterable[Request]) -> None:
    """Leave one row for each request, the latest, in the order asked."""
    starts = {key_of(row): start for start, line in _lines(path) if (row := _parsed(line))}
    with replacing(path) as ordered, path.open("rb") as file:
        for request in requests:
            file.seek(starts[request.key])
            ordered.write(file.readline())


def read_rows(path: Path) -> Iterator[Row]:
    return (json.loads(line) for _, line in _lines(path))


def _lines(path: Path) -> Iterator[tuple[int, bytes]]:
    start = 0
    with writing(path), path.open("rb") as file:
        for line in file:
            yield start, line
            start += len(line)


def _parsed(line: bytes) -> Row | None:
    try:
        row: Row = json.loads(line)
        key_of(row), _subject(row)
    except (AttributeError, ValueError, KeyError, TypeError, RecursionError):
        return None
    return row if isinstance(row.get("fingerprint", 0), str | None) else None


def _is_torn(line: bytes) -> bool:
    """Whether it is the start of a row, left by a run that was killed as it wrote."""
    if line.endswith(b"\n") or not _ROW_OPENING.startswith(line[: len(_ROW_OPENING)]):
        return False
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return True
    return False


def _refusal(path: Path, content: str) -> InputError:
    return InputError(f"{path} holds {content}. Name another file, or add --overwrite.")
