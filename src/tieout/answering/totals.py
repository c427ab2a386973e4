"""Which numbers add up to which, found from their values and not from the word "total"."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tieout.report.records import Fact

_ROUNDING = 2e-3
_MOST_TERMS = 60


def total_places(values: Sequence[float]) -> dict[int, int]:
    """From the place of each term to that of its total, which may be a term of a later total."""
    totals: dict[int, int] = {}
    unspent: list[int] = []
    for place, value in enumerate(values):
        running = 0.0
        for count, term in enumerate(reversed(unspent[-_MOST_TERMS:]), 1):
            running += values[term]
            if count > 1 and value and math.isclose(running, value, rel_tol=_ROUNDING):
                totals |= dict.fromkeys(unspent[-count:], place)
                del unspent[-count:]
                break
        unspent.append(place)
    return totals


class Totals(NamedTuple):
    """From a cell's id to the cell that it is a term of, in its column and in its row."""

    down: dict[str, Fact]
    across: dict[str, Fact]

    @classmethod
    def of(cls, cells: Iterable[Fact]) -> "Totals":
        """The cells are one table's, in reading order. A total may stand first or last."""
        columns, rows = defaultdict(list), defaultdict(list)
        for cell in (cell for cell in cells if cell.value):
            columns[cell.location.column].append(cell)
            rows[cell.location.row].append(cell)
        down, across = (
            {
                run[term].id: run[total]
                for each in runs.values()
                for run in (each[::-1], each)
                for term, total in total_places([cell.value for cell in run]).items()
            }
            for runs in (columns, rows)
        )
        return cls(down, across)
