"""Long lists printed in halves side by side: "State | Stores | State | Stores"."""

from dataclasses import replace

from tieout.readers.blocks import Cell, Grid
from tieout.text.numbers import parse_number

_MOST_FOLDS = 4


def unfolded(grid: Grid) -> Grid:
    """The halves one under the other, so that each number stands beside its own label."""
    rows = [row for row in grid.rows if row]
    starts = _starts(rows[0]) if len(rows) > 2 else []
    if not starts or not all(_holds_labels(rows[1:], start) for start in starts):
        return grid
    ends = [*starts[1:], None]
    body = [_part(row, *bounds) for bounds in zip(starts, ends, strict=True) for row in rows[1:]]
    return replace(grid, rows=[_part(rows[0], starts[0], starts[1]), *filter(None, body)])


def _starts(heads: list[Cell]) -> list[int]:
    """Where each repeat of the heads begins."""
    texts = [cell.text for cell in heads]
    for folds in range(_MOST_FOLDS, 1, -1):
        size = len(texts) // folds
        if size > 1 and heads[0].column == 0 and texts == texts[:size] * folds:
            return [cell.column for cell in heads[::size]]
    return []


def _holds_labels(rows: list[list[Cell]], column: int) -> bool:
    texts = [cell.text for row in rows for cell in row if cell.column == column]
    return len(texts) > 1 and all(text[:1].isalpha() and not parse_number(text) for text in texts)


def _part(row: list[Cell], start: int, end: int | None) -> list[Cell]:
    inside = (c for c in row if c.column >= start and (end is None or c.column < end))
    return [replace(cell, column=cell.column - start) for cell in inside]
