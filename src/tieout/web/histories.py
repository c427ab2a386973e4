"""A file as it was opened, and one company's files as one report."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeVar

import tieout
from tieout.errors import InputError
from tieout.financials.footing import Footing
from tieout.financials.history import Combined
from tieout.financials.statement_grids import By, Grid
from tieout.readers import read_bytes
from tieout.readers.containers.members import members
from tieout.readers.files import is_pdf, suffix_of
from tieout.readers.report_or_call import DRAFT_SUFFIXES, is_draft, read_report_or_call
from tieout.readers.transcript import read_transcript_bytes
from tieout.report.records import Fact, Location, Report
from tieout.report.transcript import Transcript

Kind = Literal["report", "call"]
"""A call stands for any text that is checked, a draft too."""

_Thing = TypeVar("_Thing")


def new_id() -> str:
    return secrets.token_hex(8)


def found(thing: _Thing | None) -> _Thing:
    if thing is None:
        raise InputError("That is no longer open. Reload the page.")
    return thing


def nth(things: Sequence[_Thing], number: int) -> _Thing:
    return found(things[number] if 0 <= number < len(things) else None)


def read_as(data: bytes, name: str, kind: Kind | None) -> Report | Transcript:
    """Without a `kind`, the file's name and content decide."""
    if kind:
        return (read_bytes if kind == "report" else read_transcript_bytes)(data, name)
    if suffix_of(name) not in DRAFT_SUFFIXES:
        return read_report_or_call(data, name)
    with suppress(InputError):
        if not is_draft(report := read_bytes(data, name)):
            return report
    return read_transcript_bytes(data, name)


def is_prose(report: Report) -> bool:
    return 2 * sum(fact.location.table is None for fact in report.facts) > len(report.facts)


@dataclass(frozen=True, eq=False)
class ReportFile:
    report: Report
    data: bytes = field(repr=False)

    @cached_property
    def pdf(self) -> bytes | None:
        content = members(self.data, self.report.name)[0].data
        return content if is_pdf(content) else None


@dataclass(frozen=True, eq=False)
class History:
    """It never changes. An answer or a check keeps its own, so that its sources outlive a file."""

    files: tuple[ReportFile, ...]
    document: "tieout.Document"
    id: str = field(default_factory=new_id)
    _grids: dict[tuple[By | None, bool], list[Grid]] = field(default_factory=dict)

    @property
    def report(self) -> Report:
        return self.document.report

    @property
    def title(self) -> str:
        return self.report.company or self.report.name

    @cached_property
    def facts(self) -> dict[str, Fact]:
        """With those that were restated, which still stand in their own tables."""
        restated = self.report.restated if isinstance(self.report, Combined) else ()
        return {f.id: f for f in (*self.report.facts, *(each.earlier for each in restated))}

    @cached_property
    def footing(self) -> Footing:
        return self.document.foot()

    def fact(self, fact_id: str) -> Fact:
        return found(self.facts.get(fact_id))

    def file_number(self, place: Location) -> int:
        """A history numbers files that share a name: "annual.pdf (2)"."""
        names = [file.report.name for file in self.files]
        spellings = ((name, f"{name} ({at})") for at, name in enumerate(names, 1))
        return next((at for at, each in enumerate(spellings) if place.file in each), 0)

    def grids(self, by: By | None, standard: bool) -> list[Grid]:
        if (by, standard) not in self._grids:
            self._grids[by, standard] = self.document.financials.grids(by=by, standard=standard)
        return self._grids[by, standard]
