"""The tools. Their docstrings are what the assistant reads."""

from collections.abc import Sequence
from itertools import islice
from typing import Annotated, Any, Literal

from pydantic import Field

import tieout
from tieout.errors import showable
from tieout.export.answer_records import Record, fact_record, shown_answer
from tieout.mcp.shelf import Shelf
from tieout.report.search import one_period, search

_MOST_FILES = 500

File = Annotated[str, Field(description="A path from list_files.")]
Others = Annotated[
    Sequence[str], Field(description="More reports of the same company, read with it as one.")
]
Limit = Annotated[int, Field(ge=1, le=200, description="How many to return.")]
Offset = Annotated[int, Field(ge=0, description="How many to skip, for the next page.")]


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
        """Answer one numerical question about a financial report, such as "Gross margin in FY24?".

        Gives the answer in full units (12.5% is 0.125), its formula, and the cells to cite. A null
        answer comes with a reason: do not guess, but try search_facts and calculate.
        """
        document = self.shelf.document([file, *with_files])
        return shown_answer(document.ask(question, after=history), document.report)

    def search_facts(
        self,
        file: File,
        words: Annotated[str, Field(description="All must be in the label, column or title.")] = "",
        period: Annotated[str | None, Field(description="Like FY24, Q2 2023, 2024-06-30.")] = None,
        limit: Limit = 20,
        offset: Offset = 0,
        with_files: Others = (),
    ) -> dict[str, Any]:
        """Find numbers in a report, best match first, with their period, scale and place.

        Each has an id that calculate accepts. Check the period, basis and heading before using one.
        """
        report = self.shelf.document([file, *with_files]).report
        found = search(report, words, one_period(period, report) if period else None)
        facts = [fact_record(fact, report) for fact in found[offset : offset + limit]]
        return {"total": len(found), "facts": facts}

    def calculate(self, file: File, program: str, with_files: Others = ()) -> dict[str, Any]:
        """Run a program over fact ids, such as `divide(subtract(t3r1c1, t3r1c2), t3r1c2)`.

        add, subtract, multiply, divide, exp and greater take two operands: a fact id, a number or
        another operation. table_sum, table_average, table_max and table_min take the id of any
        cell, and work over its row. Scales are applied for you, and signs are as printed.
        """
        document = self.shelf.document([file, *with_files])
        return shown_answer(document.calculate(program), document.report)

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

    def mine(self, call: File, limit: Limit = 100, offset: Offset = 0) -> dict[str, Any]:
        """List management's claims on an earnings call, each with the evidence given for it."""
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
        labelled = found.speakers_labelled
        return {"total": len(found.claims), "speakers_labelled": labelled, "claims": claims}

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
