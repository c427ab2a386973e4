"""What is timed: reports, calls, drafts and questions, and copies at ten times the size."""

import re
from pathlib import Path
from typing import NamedTuple

GROWTH = 10
FIRST_QUESTION, *FURTHER_QUESTIONS = QUESTIONS = (
    "Revenue growth last year?",
    "What was operating income?",
    "gross margin",
    "free cash flow",
    "How many employees are there?",
    "R&D as a percentage of sales",
    "Did net income rise compared with a year earlier?",
    "What was revenue in Antarctica in 1998?",
    "Using the balance sheet, what is total debt less cash and cash equivalents?",
    "diluted EPS, change from the prior year",
)
LISTS = (
    "Revenue for the last three years",
    "Revenue by segment",
    "Which segment had the highest revenue?",
)
_DRAFT_LINES = 20


class Case(NamedTuple):
    """One column of the table. Its files lie in a scratch folder of their own."""

    report: Path
    draft: Path
    call: Path | None = None


def copy(source: str, target: str, times: str) -> None:
    """Unpack a file, and repeat its content."""
    from tieout.readers.files import is_pdf, load, unpack

    data, count = unpack(load(source), source), int(times)
    if count > 1 and is_pdf(data):
        _repeat_pages(data, count, target)
    elif count > 1:
        Path(target).write_bytes(_repeated_text(data, count))
    else:
        Path(target).write_bytes(data)


def write_draft(report: str, target: str, times: str) -> None:
    """A note in Markdown that gives the report's first amounts, in sentences and in a table."""
    from tieout.readers import read
    from tieout.report.records import last_step

    found = read(report)
    amounts = {
        last_step(fact.label): f"${fact.value / 1e6:,.1f} million"
        for fact in found.facts
        if fact.unit == "money" and fact.column and fact.period == found.period and fact.value > 0
    }
    lines, when = list(amounts.items())[: 2 * _DRAFT_LINES], found.period_name
    prose = [f"{name} was {amount} in {when}.\n" for name, amount in lines[::2]]
    table = [
        f"| | {when} |",
        "|---|---|",
        *(f"| {name} | {amount} |" for name, amount in lines[1::2]),
    ]
    note = "\n".join(["# Results\n", *prose, *table, "\n"])
    Path(target).write_text(note * int(times), encoding="utf-8")


def _repeated_text(data: bytes, times: int) -> bytes:
    body = re.search(rb"(?is)<body[^>]*>(.*)</body>", data)
    start, end = body.span(1) if body else (0, len(data))
    return data[:start] + b"\n".join([data[start:end]] * times) + data[end:]


def _repeat_pages(data: bytes, times: int, target: str) -> None:
    import pypdfium2 as pdfium

    source, large = pdfium.PdfDocument(data), pdfium.PdfDocument.new()
    for _ in range(times):
        large.import_pages(source)
    large.save(target)
