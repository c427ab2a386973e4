"""Reading a file that nobody has said is a report or a call."""

from contextlib import suppress

from tieout.errors import InputError
from tieout.readers import read_bytes
from tieout.readers.files import suffix_of
from tieout.readers.transcript import read_transcript_bytes
from tieout.report.records import Report
from tieout.report.transcript import Transcript

DRAFT_SUFFIXES = (".md", ".docx", ".pptx")
_MOST_DRAFT_CELLS = 300
_MOST_DRAFT_SHARE = 0.75
"""Of a note's figures, that stand in tables. A page of statements has hardly any in prose."""


def read_report_or_call(data: bytes, name: str) -> Report | Transcript:
    try:
        report = read_bytes(data, name)
    except InputError:
        if call := _as_call(data, name):
            return call
        raise
    in_tables = sum(fact.location.table is not None for fact in report.facts)
    return (_as_call(data, name) if in_tables < len(report.facts) / 2 else None) or report


def is_draft(report: Report) -> bool:
    """Somebody's note or deck has few tables, and a writer's format or many figures in prose."""
    in_tables = sum(fact.location.table is not None for fact in report.facts)
    if in_tables > _MOST_DRAFT_CELLS:
        return False
    is_filed = report.cik or any(fact.concept or fact.location.sheet for fact in report.facts)
    is_written = not is_filed and in_tables <= _MOST_DRAFT_SHARE * len(report.facts)
    return suffix_of(report.name) in DRAFT_SUFFIXES or is_written


def _as_call(data: bytes, name: str) -> Transcript | None:
    """A release quotes management too, but only a call has an operator or analysts."""
    with suppress(InputError):
        transcript = read_transcript_bytes(data, name)
        sides = {turn.side for turn in transcript.turns}
        # Without names, sides are inferred from stock phrases, of which other prose may have one.
        if len(sides) > (1 if transcript.labelled else 2):
            return transcript
    return None
