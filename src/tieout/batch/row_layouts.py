"""A batch's answers as the lines of a spreadsheet, or as a company-by-question grid."""

from collections.abc import Iterable, Iterator
from itertools import count, groupby

from tieout.batch.requests import Row
from tieout.export.answer_entries import Entry
from tieout.export.answer_grids import AnswerGrid, GridCell

_REPORT_HEADS = ("Company", "Report", "Period", "Currency")


def entries_of(rows: Iterable[Row]) -> Iterator[Entry]:
    for row in rows:
        about = {"Id": str(row["id"]), "Report": row["file"], "Question": row["question"]}
        yield from Entry(about, row, row["file"]).lines()


def grid_of(rows: Iterable[Row]) -> AnswerGrid:
    """For the rows of a batch that put one list of questions to every report."""
    reports, questions, positions = [], [], count()
    for file, group in groupby(rows, key=lambda row: row["file"]):
        own = list(group)
        read: Row = next((row for row in own if "error" not in row), {})
        entries = [list(entries_of([row])) for row in own]
        currencies = {entry.record.get("currency") or "" for each in entries for entry in each}
        named = " ".join(sorted(currencies)).strip()
        about = (read.get("company") or file, file, read.get("report_period"), named)
        cells = [[GridCell(next(positions), _note(entry)) for entry in each] for each in entries]
        reports.append((about, cells))
        questions = [row["question"] for row in own]
    return AnswerGrid(_REPORT_HEADS, questions, reports)


def _note(entry: Entry) -> str:
    record, item = entry.record, entry.item or ""
    period = record["period"] if record.get("period_differs") else ""
    notes = (
        f"{item}: {entry.quote}" if entry.quote else item,
        period if period.removeprefix("at ") not in item else None,
        "points" * bool(record.get("in_points")),
        "assistant" * bool(record.get("assistant")),
    )
    return ", ".join(filter(None, notes))
