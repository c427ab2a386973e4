"""Opening reports in a process that is about to answer, and has not yet loaded its model.

Nothing heavy is imported before the helper starts.
"""

import os
from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import TYPE_CHECKING

from tieout.api.loading import Path, model_at
from tieout.errors import InputError
from tieout.helper_process import helping, spare_cores

if TYPE_CHECKING:
    from tieout.api.reports import Document
    from tieout.assistant.endpoint import Assistant
    from tieout.report.records import Report

_WORTH_A_HELPER = 50_000
"""Bytes. A gzipped 10-K has twice as many."""


def open_to_ask(
    files: Sequence[Path], model: Path | None, glossary: Path | None, assistant: "Assistant | None"
) -> "Document":
    """As `tieout.open`, but another core reads the files while this one loads the model."""
    read: list[list[Report] | InputError] = []
    # A pipe can be read only once, and by this process.
    sizes = [os.path.getsize(file) for file in files if os.path.isfile(file)]  # noqa: PTH113, PTH202
    if spare_cores() and len(sizes) == len(files) and sum(sizes) > _WORTH_A_HELPER:
        with helping(read.append, _read, files) as wait:
            import_module("tieout.api.reports")
            model_at(model)
            if not read:
                _rehearse(model, glossary)
            wait()
    from tieout.api.reports import document_of

    if isinstance(reports := read[0] if read else next(_read(files)), InputError):
        raise reports
    return document_of(reports, model, glossary, assistant)


def _rehearse(model: Path | None, glossary: Path | None) -> None:
    """A question about a report of one figure builds the tables that all reports share."""
    from tieout.api.reports import Document
    from tieout.report.records import Fact, Location, Report, Sentence
    from tieout.text.fiscal_calendar import FiscalCalendar

    calendar = FiscalCalendar()
    year, place = calendar.year(2024), Location(sentence=0, span=(12, 14))
    fact = Fact("s0n0", "$5", 5.0, 1.0, "money", "USD", "Revenue", "", year, place)
    report = Report("", (fact,), (), (Sentence("Revenue was $5.", ""),), calendar, year)
    Document(report, model=model, glossary=glossary).ask("Revenue growth last year?")


def _read(files: Sequence[Path]) -> Iterator["list[Report] | InputError"]:
    from tieout.readers.named_reports import read_reports

    try:
        yield read_reports(files)
    except InputError as error:
        yield error
