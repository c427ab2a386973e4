"""The tools. Their docstrings are what the assistant reads."""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import Annotated, Any, Literal, TypeVar

from pydantic import Field

import tieout
from tieout.assistant import report_tools
from tieout.errors import showable
from tieout.export.answer_records import Record, fact_record, shown_answer
from tieout.mcp.shelf import Shelf

_MOST_FILES = 500

File = Annotated[str, Field(description="A path from list_files.")]
Others = Annotated[
    Sequence[str], Field(description="More reports of the same company, read with it as one.")
]
Limit = Annotated[int, Field(ge=1, le=200, description="How many to return.")]
Offset = Annotated[int, Field(ge=0, description=report_tools.OFFSET)]


_Tool = TypeVar("_Tool")


def _described_as(shared: Callable[..., Record]) -> Callable[[_Tool], _Tool]:
    def describe(tool: _Tool) -> _Tool:
        tool.__doc__ = shared.__doc__
        return tool

    return describe


class Tools:
    def __init__(self, shelf: Shelf) -> None:
        self.shelf = shelf

    def list_files(self, containing: str = "") -> dict[str, Any]:
        """List the files that can be read, or those whose path contains some text."""
        paths = (showable(str(path)) for path in self.shelf.files())
        found = list(islice((p for p in paths if containing.lower() in p.lower()), _MOST_FILES + 1))
        return {"files": found[:_MOST_FILES], "more": len(found) > _MOST_FILES}

    def ask(
        self,
        file: File,
        question: str,
        history: Annotated[
            Sequence[str], Field(description="For a follow-up: earlier questions, oldest first.")
        ] = (),
        with_files: Others = (),
    ) -> dict[str, Any]:
        """Answer a question about a financial report, such as "Gross margin in FY24?".

        Gives the answer in full units (12.5% is 0.125), its formula, the cells to cite, and the
        `reading` that was taken. A series, breakdown, ranking or range is in `items`, and "why" is
        in `quotes`. `alternatives` are other answers that may be meant. Where there is a `reason`,
        it was declined: do not guess, but try search_facts and calculate.
        """
        document = self.shelf.document([file, *with_files])
        return shown_answer(document.ask(question, after=history), document.report)

    @_described_as(report_tools.search_facts)
    def search_facts(
        self,
        file: File,
        words: Annotated[str, Field(description=report_tools.WORDS)] = "",
        period: Annotated[str | None, Field(description=report_tools.PERIOD)] = None,
        limit: Limit = 20,
        offset: Offset = 0,
        with_files: Others = (),
    ) -> dict[str, Any]:
        document = self.shelf.document([file, *with_files])
        return report_tools.search_facts(document, words, period, limit, offset)

    @_described_as(report_tools.calculate)
    def calculate(self, file: File, program: str, with_files: Others = ()) -> dict[str, Any]:
        return report_tools.calculate(self.shelf.document([file, *with_files]), program)

    def financials(
        self,
        files: Annotated[Sequence[str], Field(description="One company's reports.", min_length=1)],
        statement: Literal["income", "balance", "cash_flow", "segments"] = "income",
        by: Literal["year", "quarter"] | None = None,
        standard: Annotated[bool, Field(description="Standard lines, costs positive.")] = False,
    ) -> dict[str, Any]:
        """Give one of a company's statements, with a value for each period, in full units.

        Quarters are derived where need be. Each value lists the fact ids that calculate accepts.
        """
        grid = self.shelf.document(files).financials.grid(statement, by=by, standard=standard)
        lines = [
            {"label": row.label, "key": row.key, "depth": row.depth, "unit": row.unit}
            | {
                "values": {
                    grid.periods[period]: {
                        "value": each.value,
                        "facts": [fact.id for fact in each.program.facts],
                    }
                    for period, each in row.values.items()
                }
            }
            for row in grid.rows
        ]
        return {"currency": grid.money[0], "periods": list(grid.periods.values()), "lines": lines}

    def foot(
        self,
        file: File,
        earlier: Annotated[
            Sequence[str], Field(description="Earlier filings, to check its comparatives against.")
        ] = (),
        limit: Limit = 20,
        offset: Offset = 0,
    ) -> dict[str, Any]:
        """Check that a report's totals add up, and that its figures agree wherever printed.

        Gives the differences, each with the likeliest wrong cell where one stands out, and how
        many figures were tested. An untested figure may still be wrong.
        """
        footing = self.shelf.document([file, *earlier]).foot()
        found = footing.differences
        differences = [
            each.to_dict(lambda fact: fact_record(fact, footing.report))
            for each in found[offset : offset + limit]
        ]
        return footing.summary() | {"total": len(found), "differences": differences}

    def mine(self, call: File, limit: Limit = 100, offset: Offset = 0) -> dict[str, Any]:
        """List an earnings call's guidance, and management's claims with their evidence."""
        found = tieout.mine(self.shelf.find(call))
        claims = [
            {
                "text": claim.text,
                "start": claim.start,
                "end": claim.end,
                "speaker": claim.speaker,
                "forward_looking": claim.forward_looking,
                "confidence": claim.confidence,
                "evidence": [
                    {"text": premise.text, "relation": link.relation, "confidence": link.confidence}
                    for premise, link in found.evidence(claim)
                ],
            }
            for claim in found.claims[offset : offset + limit]
        ]
        return {
            "total": len(found.claims),
            "speakers_labelled": found.speakers_labelled,
            "claims": claims,
            "guidance": [] if offset else [item.to_dict() for item in found.guidance],
        }

    def check(
        self, call: File, reports: Sequence[File], limit: Limit = 25, offset: Offset = 0
    ) -> dict[str, Any]:
        """Check the figures stated on an earnings call against that company's reports.

        Disagreements come first. The verdict not_found says only that the reports do not hold the
        figure: it is no sign that the speaker was wrong.
        """
        document = self.shelf.document(reports)
        found = tieout.check(self.shelf.find(call), document)
        order = ("disagrees", "agrees", "not_found")
        ranked = sorted(found.statements, key=lambda each: order.index(each.verdict))
        statements: list[Record] = [
            each.to_dict(lambda answer: shown_answer(answer, document.report))
            for each in ranked[offset : offset + limit]
        ]
        return {"counts": found.counts, "warning": found.warning, "statements": statements}
