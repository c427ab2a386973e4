"""Whether a sheet's "1.250" is a thousand and a quarter, settled once for all its cells."""

import re
from collections import Counter

from tieout.errors import InputError
from tieout.readers.blocks import Cell
from tieout.readers.sheets.cell_text import Row, is_amount
from tieout.text.numbers import parse_number, shows_decimal_comma

_EITHER_WAY = re.compile(r"\D*[1-9]\d{0,2}([.,])\d{3}\D*")
_SMALL = re.compile(r"\D*[1-9]\d{1,2}\)?")
_REFERENCES = re.compile(r"notes?|ref\w*\.?", re.IGNORECASE)


def with_numbers(rows: list[Row], name: str, separator: str | None = None) -> list[Row]:
    """Gives each number that was typed as text its value. `separator` is that of a CSV file."""
    noted = {c.column for row in rows[:20] for c in row[1:] if _REFERENCES.fullmatch(c.text)}
    typed = [
        [cell for cell in row[1:] if cell.number is None and cell.column not in noted]
        for row in rows
    ]
    texts = {cell.text for row in typed for cell in row if "," in cell.text or "." in cell.text}
    votes = Counter(shows_decimal_comma(text) for text in texts if parse_number(text))
    decimal_comma = votes[True] > votes[False]
    if votes[True] == votes[False]:
        decimal_comma = _settled_by_shape(typed, name, separator)
    for row in rows:
        for cell in row:
            cell.number = cell.number or parse_number(cell.text, decimal_comma)
    return rows


def _settled_by_shape(rows: list[list[Cell]], name: str, separator: str | None) -> bool:
    """No number shows its notation: each has three digits after its one mark, or has no mark."""
    rows = [list(filter(is_amount, row)) for row in rows]
    open_cells = [(m, row) for row in rows for c in row if (m := _EITHER_WAY.fullmatch(c.text))]
    if not open_cells:
        return False
    marks = {match[1] for match, _ in open_cells}
    if marks == {","} and separator != ";":
        return False
    # "950" beside "1.250" has lost no decimals, or the other would have lost its last zero.
    has_small = any(_SMALL.fullmatch(c.text) for row in rows for c in row)
    has_zero = any(match[0].rstrip(") ").endswith("0") for match, _ in open_cells)
    beside_small = any(_SMALL.fullmatch(c.text) for _, row in open_cells for c in row)
    if len(marks) == 1 and has_zero and (beside_small or (has_small and separator == ";")):
        return marks == {"."}
    if separator == "," or (separator != ";" and len(marks) == 2):
        return False
    text = open_cells[0][0][0]
    raise InputError(
        f"{name} does not show whether the mark in {text!r} parts thousands or decimals. "
        "Save the numbers without thousands separators, or as numbers in a workbook."
    )
