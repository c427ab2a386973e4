"""The file of answers, which is also the record that an interrupted run resumes from."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from tieout.batch.requests import Request, Row, key_of
from tieout.batch.work import Settings
from tieout.errors import InputError
from tieout.export.safe_writing import replacing, writing
from tieout.readers import load

_ROW_OPENING = b'{"id": '


def resume(path: Path, requests: Sequence[Request], settings: Settings) -> set[str]:
    """The keys of the requests that the file has answered. Those that failed are asked again.

    The file is refused, untouched, if it holds anything that this batch would not have written.
    """

    @cache
    def fingerprint(report: str) -> str | None:
        try:
            return settings.fingerprint(load(report))
        except InputError:
            return None

    reports = {request.key: request.path for request in requests}
    answered, end = set(), 0
    for start, line in _lines(path):
        row = _parsed(line)
        if row is None and _is_torn(line):
            break
        if row is None or not ("error" in row or key_of(row) in reports):
            raise _refusal(path, "lines that are not answers to these questions")
        if "error" not in row:
            if row["fingerprint"] != fingerprint(reports[key_of(row)]):
                raise _refusal(path, f"answers from another {row['file']}, model or glossary")
            answered.add(key_of(row))
        end = start + len(line)
    with writing(path), path.open("rb+") as file:
        file.truncate(end)
        file.seek(max(end - 1, 0))
        if file.read() not in (b"", b"\n"):
            file.write(b"\n")
    return answered


def append(path: Path, row: Row) -> None:
    with writing(path), path.open("ab") as file:
        file.write(json.dumps(row).encode() + b"\n")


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
        key_of(row)
    except (ValueError, KeyError, TypeError, RecursionError):
        return None
    return row if "fingerprint" in row else None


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
