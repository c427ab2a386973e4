"""Scale words that wrapped onto a line of their own: "$8.70 - $8.72" over "Billion"."""

from dataclasses import replace

from tieout.readers.blocks import Cell
from tieout.text.number_words import CURRENCY_SIGNS, SCALE_WORDS


def with_scales_joined(rows: list[list[Cell]]) -> list[list[Cell]]:
    """Only under amounts with a currency sign, since "2024" over "million" is a column's head."""
    joined: list[list[Cell]] = []
    for row in rows:
        is_scales = joined and row and all(cell.text.lower() in SCALE_WORDS for cell in row)
        words = {cell.column: cell.text for cell in row} if is_scales else {}
        if words and words.keys() <= {cell.column for cell in joined[-1] if _is_amount(cell.text)}:
            joined[-1] = [
                replace(cell, text=f"{cell.text} {words[cell.column]}")
                if cell.column in words
                else cell
                for cell in joined[-1]
            ]
        else:
            joined.append(row)
    return joined


def _is_amount(text: str) -> bool:
    return text[-1:].isdigit() and text[:1] in CURRENCY_SIGNS and not text.endswith("000")
