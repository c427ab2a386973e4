"""Checking stated figures against reports."""

from tieout.api.loading import Path
from tieout.api.reports import Document, open
from tieout.checking.checker import Progress
from tieout.checking.results import Check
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
        report = open(report, *more, model=model, glossary=glossary)
    return report.check(transcript, progress=progress)
