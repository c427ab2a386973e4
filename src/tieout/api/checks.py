"""Checking stated figures against reports."""

from collections.abc import Sequence

from tieout.api.loading import Path
from tieout.api.reports import Document
from tieout.checking.checker import Progress
from tieout.checking.results import Check
from tieout.financials.history import combine
from tieout.readers.named_reports import read_reports
from tieout.readers.transcript import read_transcript
from tieout.report.transcript import Transcript


def check(
    call: Path | Transcript,
    report: Path | Document,
    *more: Path,
    model: Path | None = None,
    glossary: Path | None = None,
    progress: Progress | None = None,
) -> Check:
    """Recompute each figure that management states on a call, or that a draft note states.

    `report` is an open document, or a file, which `more` of the company's reports may follow.
    `progress` is called with the number of figures done and their total.
    """
    if isinstance(report, Document) and (more or model or glossary):
        raise TypeError("An open document has its files, model and glossary. Give them to `open`.")
    transcript = call if isinstance(call, Transcript) else read_transcript(call)
    if not isinstance(report, Document):
        report = open_against(call, [report, *more], model, glossary)
    return report.check(transcript, progress=progress)


def open_against(
    call: Path | Transcript, reports: Sequence[Path], model: Path | None, glossary: Path | None
) -> Document:
    """A note that lies in the reports' folder is not one of them: it would agree with itself."""
    own = [] if isinstance(call, Transcript) else [call]
    return Document(combine(read_reports(reports, but=own)), model=model, glossary=glossary)
