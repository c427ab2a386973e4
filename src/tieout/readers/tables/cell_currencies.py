"""The currency of each cell: its own sign, or that of its row, its column or its table."""

import re
from collections.abc import Sequence

from tieout.readers.tables.grid_shape import Row
from tieout.readers.tables.scale_notes import ScaleNote
from tieout.readers.tables.unit_clues import Clue
from tieout.text.number_words import SHARED_SIGNS, currency_of
from tieout.text.numbers import Number

_THE_REST = re.compile(r"\b(?:others?|other currencies|total)$")


class Currencies:
    """For the rows under one set of heads. `home` is the currency of the report."""

    def __init__(
        self, rows: Sequence[Row], columns: Sequence[Clue], caption: str | None, home: str | None
    ) -> None:
        self.columns, self.caption, self.home = columns, caption, home
        self.first_signs: dict[int, str] = {}
        signs = set()
        for row in rows:
            for column, entry in row.values.items():
                if entry.number and entry.number.sign:
                    self.first_signs.setdefault(column, entry.number.sign)
                    signs.add(entry.number.sign)
        self.has_one_sign = len(signs) < 2
        # Under "(in millions of euros)", "USD | GBP | Other" part what is owed by its currency.
        heads = columns[1:]
        named = {currency_of(head.sign) for head in heads if head.sign}
        self.by_currency = len(named) > 2 or any(_THE_REST.search(head.words) for head in heads)
        firsts = set(self.first_signs.values())
        self.only_sign = firsts.pop() if len(firsts) == 1 else None

    def of(
        self, number: Number, row: Row, clue: Clue, column: int, note: ScaleNote | None
    ) -> str | None:
        head = self.columns[column]
        subunit = clue.subunit or head.subunit
        own = number.currency if number.scale else None
        if not number.sign and (code := own or (subunit and subunit.currency)):
            return code
        stated = (note and note.sign) or self.caption
        if not (clue.sign or head.sign) and self.has_one_sign and stated in (None, self.only_sign):
            sign = number.sign or self.only_sign
            return currency_of(sign, self.home) if sign else self.home
        signs = (
            number.sign,
            clue.sign,
            head.sign
            if (head.note and head.note.sign) or not (stated and self.by_currency)
            else None,
            self._row_sign(row),
            self.first_signs.get(column),
            stated,
            self.only_sign,
        )
        named = [sign for sign in signs if sign]
        exact = (
            currency_of(sign) for sign in (*signs[1:3], stated) if sign and sign not in SHARED_SIGNS
        )
        return currency_of(named[0], *exact, self.home) if named else self.home

    def _row_sign(self, row: Row) -> str | None:
        """A row's first sign holds along it, where it is not simply that of its column."""
        column, entry = next(iter(row.values.items()))
        sign = entry.number.sign if entry.number else None
        others = (each.number.sign for each in row.values.values() if each.number)
        is_alone = sign and all(other in (None, sign) for other in others)
        return sign if is_alone and sign != self.first_signs.get(column) else None
