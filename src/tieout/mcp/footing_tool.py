"""The tool that foots a report. Its docstring is what the assistant reads."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field

from tieout.export.answer_records import fact_record
from tieout.mcp.shelf import Shelf
from tieout.mcp.tools import File, Limit, Offset


class FootingTool:
    def __init__(self, shelf: Shelf) -> None:
        self.shelf = shelf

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
