"""A batch's answers as the lines of a spreadsheet, or as a company-by-question grid."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from tieout.batch.requests import Row
from tieout.export.answer_entries import Entry, Grid

REPORT_HEADS = ("Company", "Report", "Period", "Currency")


def entries_of(rows: Iterable[Row]) -> Iterator[Entry]:
    for row in rows:
        about = {"Id": str(row["id"]), "Report": row["file"], "Question": row["question"]}
        yield Entry(about, row, row["file"])


def grid_of(rows: Iterable[Row]) -> Grid:
    """For the rows of a batch that put one list of questions to every report."""
    lines, questions = [], []
    for file, group in groupby(enumerate(rows), key=lambda pair: pair[1]["file"]):
        positions, own = zip(*group, strict=True)
        read: Row = next((row for row in own if "error" not in row), {})
        currencies = " ".join(sorted({row["currency"] for row in own if row.get("currency")}))
        about = (read.get("company") or file, file, read.get("report_period"), currencies)
        lines.append((about, positions))
        questions = [row["question"] for row in own]
    return Grid([*REPORT_HEADS, *questions], lines)
