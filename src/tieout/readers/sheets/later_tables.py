"""Whether the scale of one table holds for a later table of the sheet, which states none."""

import re
from collections import defaultdict
from collections.abc import Sequence

from tieout.readers.blocks import Text
from tieout.readers.outline.headings import names_a_statement
from tieout.readers.sheets.cell_text import Row, has_amounts, is_amount, number_of
from tieout.readers.tables.unit_clues import names_an_amount

_FOR_ONE = re.compile(r"\b(?:salary|wage|price|average|median|hourly|per)\b", re.IGNORECASE)
_FOR_ALL = re.compile(r"\ball\b|\bunless\b|throughout", re.IGNORECASE)
_TELLING_DIGITS = 3
_MOST_TIMES_APART = 100


def lists_pay_or_prices(rows: list[Row]) -> bool:
    """A statement's scale does not reach these."""
    labels = [row[0].text for row in rows if has_amounts(row)]
    return 2 * sum(_FOR_ONE.search(label) is not None for label in labels) > len(labels)


def shares_scale(
    rows: list[Row], titles: Sequence[Text], scaled: list[Row], notes: Sequence[Text]
) -> bool:
    """The note is for all, a figure ties, or the table is of accounts and in proportion."""
    own, known = _figures(rows), _figures(scaled)
    if not (own and known) or max(own) > _MOST_TIMES_APART * max(known):
        return False
    if any(_FOR_ALL.search(note.text) for note in notes) or any(map(_is_telling, own & known)):
        return True
    labels = [row[0].text.lower() for row in rows if has_amounts(row)]
    are_accounts = 3 * sum(map(names_an_amount, labels)) > len(labels)
    is_part = max(own) <= max(known) and any(names_an_amount(t.text.lower()) for t in titles)
    return are_accounts or is_part or any(names_a_statement(title.text) for title in titles)


def _figures(rows: list[Row]) -> set[float]:
    """The sizes of a table's plain numbers, and of its columns' sums."""
    cells = [
        (cell.column, number.number)
        for row in rows
        for cell in row[1:]
        if is_amount(cell) and (number := number_of(cell)) and number.scale is None
    ]
    sums: dict[int, float] = defaultdict(float)
    for column, value in cells:
        sums[column] += value
    return {round(abs(value), 6) for _, value in (*cells, *sums.items())}


def _is_telling(figure: float) -> bool:
    """Round numbers are equal by chance."""
    return len(f"{figure:.12g}".replace(".", "").strip("0")) >= _TELLING_DIGITS
