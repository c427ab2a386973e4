"""Minus signs that are set in a narrow column of their own, before their figures."""

from dataclasses import replace
from itertools import pairwise

from tieout.readers.blocks import Cell

_MINUS = frozenset("-−–")


def with_signs_joined(rows: list[list[Cell]]) -> list[list[Cell]]:
    """A dash is a sign, not a nil, where its column has no figure and shares a head."""
    columns = {
        cell.column
        for row in rows
        for cell, after in pairwise(row)
        if cell.text in _MINUS and _is_signed_by(cell, after)
    }
    for row in rows if columns else ():
        for cell, after in zip(row, (*row[1:], None), strict=False):
            is_sign = cell.text in _MINUS and after is not None and _is_signed_by(cell, after)
            if cell.text and cell.span == 1 and not is_sign:
                columns.discard(cell.column)
    # A PDF's columns are found from its figures, so its heads say nothing of a column of dashes.
    heads = (cell for row in rows if columns for cell in row if cell.span == 2 and not cell.box)
    columns &= {head.column for head in heads}
    return [_joined(row, columns) for row in rows] if columns else rows


def _is_signed_by(dash: Cell, after: Cell) -> bool:
    return dash.span == 1 and after.column == dash.column + 1 and after.text[:1].isdigit()


def _joined(row: list[Cell], columns: set[int]) -> list[Cell]:
    signed = {cell.column + 1 for cell in row if cell.column in columns and cell.text in _MINUS}
    return [
        replace(cell, text=f"-{cell.text}") if cell.column in signed else cell
        for cell in row
        if cell.column + 1 not in signed or cell.text not in _MINUS
    ]
