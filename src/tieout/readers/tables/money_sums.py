"""Which rows add up with amounts of money, and so are money whatever their labels suggest."""

from collections.abc import Sequence

from tieout.readers.tables.grid_shape import Row
from tieout.readers.tables.row_labels import Path
from tieout.readers.tables.unit_clues import names_an_amount

_LONGEST_SUM = 30
_LEAST_TOTAL = 20
"""Smaller numbers add up by chance."""


def rows_in_sums(body: Sequence[tuple[Row, Path]]) -> set[int]:
    """The `id` of each row in a run that, in the first column, sums to the row under it."""
    first = min(
        (column for row, _ in body for column, e in row.values.items() if e.number), default=0
    )
    cells = [
        (row, number, path)
        for row, path in body
        if first in row.values and (number := row.values[first].number) and number.scale is None
    ]
    found: set[int] = set()
    for end, (_, total, _) in enumerate(cells):
        rest = total.number
        if abs(rest) < _LEAST_TOTAL:
            continue
        for start in range(end - 1, max(end - _LONGEST_SUM, 0) - 1, -1):
            rest -= cells[start][1].number
            if abs(rest) < 1e-6 and end - start > 1:
                run = cells[start : end + 1]
                if any(n.currency or names_an_amount(" ".join(p[-1:]).lower()) for _, n, p in run):
                    found.update(id(row) for row, _, _ in run)
                break
    return found
