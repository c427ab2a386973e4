"""A row's cells as entries: "$", "(1,250" and ")" in three cells are one number."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from tieout.readers.blocks import Cell
from tieout.readers.tag_overrides import cell_number
from tieout.text.number_words import CURRENCY_SIGNS
from tieout.text.numbers import Number, find_numbers, is_nil, parse_number

_OPENERS = frozenset(
    {"(", *(sign + bracket for sign in CURRENCY_SIGNS for bracket in ("", "(", " ("))}
) | {"($", "△", "▲"}
_CLOSERS = re.compile(
    r"\)?\s?(?:%|x|pts?\.?|ppts?|pp|bps?|¢|(?-i:[cp])|[cd]r)?\s?\)?(?:\s?\([a-z]\)|\*+)*",
    re.IGNORECASE,
)
_NO_VALUE = re.compile(r"n\.?/?[am]\.?(?:\s?%)?|\*+|#|nmf", re.IGNORECASE)
YEAR = re.compile(r"(?:19[5-9]|20\d)\d(?:\s?(?:\(\w\)|\*+))*")
_YEAR_OR_DAY = re.compile(rf"{YEAR.pattern}|(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:[0-3]\d)?")
_YEAR_AND_UNIT = re.compile(r"20[0-4]\d (?!days|x|bp)\D")
"""A head such as "2024 MSEK" or "2024 pence"."""
_RULE = re.compile(r"[-_=─━\s]{4,}")
_RANGE = re.compile(
    r"(?!.*\d\.\d\d?\.(?:19|20)\d\d$)"
    r"[$(]*\s?\d[\d.,]*\s?[%)]*\s?(?:-|–|—|to)\s?[$(]*\s?\d[\d.,]*\s?[%)]*(?: \w+)?"
)


@dataclass(slots=True)
class Entry:
    """A cell with its "$" and ")" joined on."""

    cell: Cell
    number: Number | None
    left: int
    """The grid column at which it starts, counting its currency sign."""
    is_value: bool
    """A number, a range, a dash or "n/a"."""
    is_year: bool
    is_amount: bool
    """A value that has digits, and is no year."""

    @property
    def right(self) -> int:
        return self.cell.column + self.cell.span


def entries_of(cells: list[Cell], decimal_comma: bool) -> list[Entry]:
    entries: list[Entry] = []
    for cell in cells:
        text, last = cell.text, entries[-1] if entries else None
        if (
            last
            and last.is_value
            and len(text) <= 8
            and not text[:1].isdigit()
            and _CLOSERS.fullmatch(text)
            and not last.is_year
        ):
            joined = replace(
                last.cell, text=last.cell.text + (" " if text[0].isalpha() else "") + text
            )
            entries[-1] = _entry(joined, last.left, decimal_comma)
        elif last and last.cell.text.lower() in _OPENERS and not _stands_alone(last, cell, cells):
            sign = last.cell.text
            whole = Cell(
                sign + text, cell.column, cell.span, 0, cell.bold, cell.tags, cell.box, cell.page
            )
            entry = _entry(whole, last.left, decimal_comma)
            if entry.is_value:
                entries[-1] = entry
            else:
                entries.append(_entry(cell, cell.column, decimal_comma))
        elif text and (text[0].isalnum() or not _RULE.fullmatch(text)):
            entries.append(_entry(cell, cell.column, decimal_comma))
    return entries


def _stands_alone(sign: Entry, cell: Cell, cells: list[Cell]) -> bool:
    """A currency's code at the start of a row is its label, as in a table of exposures."""
    is_label = sign.cell.column == 0 and sign.cell.text.isalpha()
    return is_label or _heads_years(cell, cells)


def _heads_years(cell: Cell, cells: list[Cell]) -> bool:
    """In "USD | 2024 | 2023" the currency is a head of its own, and no sign of the first year."""
    if not _YEAR_OR_DAY.fullmatch(cell.text):
        return False
    signs = [each for each in cells if each.text.lower() in _OPENERS]
    years = [each for each in cells if _YEAR_OR_DAY.fullmatch(each.text)]
    if len(signs) == 1 and cells[0] is signs[0]:
        return True
    is_close = len({each.text for each in years}) > 1 and all(
        abs(int(each.text[:4]) - int(cell.text[:4])) < len(years) for each in years
    )
    return is_close and (len(signs) == 1 or cells[0] is years[0])


def _entry(cell: Cell, left: int, decimal_comma: bool) -> Entry:
    text = cell.text
    number = cell_number(cell, decimal_comma) if cell.tags else parse_number(text, decimal_comma)
    if cell.number and cell.number.printed == text:
        number = cell.number
    if number is None or (number.unit and text[:2] == "20" and _YEAR_AND_UNIT.match(text)):
        is_value, is_amount = _as_words(text)
        return Entry(cell, None, left, is_value, False, is_amount)
    is_year = text[:2] in ("19", "20") and YEAR.fullmatch(text) is not None
    return Entry(cell, number, left, True, is_year, not is_year)


@lru_cache(maxsize=1 << 13)
def _as_words(text: str) -> tuple[bool, bool]:
    """Of a text that is not one number: whether it is a value, and whether an amount."""
    is_range = _RANGE.fullmatch(text) and any(n.unit or n.decimals for n in find_numbers(text))
    is_value = bool(is_range or is_nil(text) or _NO_VALUE.fullmatch(text))
    return is_value, is_value and any(map(str.isdigit, text))
