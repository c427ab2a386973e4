"""The text of a cell, without what spreadsheets, data frames and terminals add to it."""

import re
import unicodedata
from dataclasses import replace
from datetime import date, timedelta

from tieout.errors import InputError
from tieout.readers.blocks import Cell
from tieout.readers.limits import MAX_SHEET_AREA
from tieout.text.numbers import Number, parse_number
from tieout.text.period import DAY

Row = list[Cell]

_SPACE_WIDTH = 4.0
_YEAR = re.compile(r"(?:19|20)\d\d")
_INVISIBLE = re.compile(r"\x1b\[[\d;]{0,20}m|[\x00-\x08\x0e-\x1b\u200b-\u200d\u2060\ufeff\xad]")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|'([-+(\d][^']*)""")
_MIDNIGHT = re.compile(
    r"(?<=\d)[ T]0?0:00(?::00(?:\.0+)?)?(?:Z|\+00:?00)?$|(?<=\d) 12:00(?::00)? AM$"
)
_UNNAMED = re.compile(r"Unnamed: \d+(?:_level_\d)?|Column ?\d{1,3}")
_SERIAL = re.compile(r"[345]\d{4}")
_SERIAL_EPOCH = date(1899, 12, 30)
_DATE_HEAD = re.compile(r"date|period|\bend", re.IGNORECASE)


def visible(raw: str) -> str:
    text = _INVISIBLE.sub("", raw)
    return text if text.isascii() else unicodedata.normalize("NFC", text).translate(_FULL_WIDTH)


def cell_text(raw: str) -> str:
    text = " ".join(visible(raw).split())
    if kept := _KEPT_AS_TEXT.fullmatch(text):
        text = kept[1] or kept[2] or ""
    return "" if _UNNAMED.fullmatch(text) else _MIDNIGHT.sub("", text)


def indent_of(raw: str) -> float:
    return _SPACE_WIDTH * (len(raw) - len(raw.lstrip()))


def is_amount(cell: Cell) -> bool:
    """A number, unless it could be the year that heads a column."""
    return number_of(cell) is not None and not _YEAR.fullmatch(cell.text)


def number_of(cell: Cell) -> Number | None:
    if cell.number and cell.number.printed == cell.text:
        return cell.number
    # A long column of dates would overrun the parser's cache on every pass.
    return None if cell.text.count("-", 4, 8) == 2 else parse_number(cell.text)


def has_amounts(row: Row) -> bool:
    return any(map(is_amount, row))


def check_area(cells: int) -> None:
    """A table is held as a full rectangle, so one stray cell far away would fill memory."""
    if cells > MAX_SHEET_AREA:
        raise InputError(
            f"The tables spread over more than {MAX_SHEET_AREA:,} cells. "
            "Delete stray cells far from them (Ctrl+End finds the last), or save a part."
        )


def with_serial_dates(rows: list[Row]) -> list[Row]:
    """A date that lost its format is a count of days: 45657 is the last day of 2024."""
    first = next((index for index, row in enumerate(rows) if has_amounts(row)), None)
    if first is None:
        return rows
    days = [_serial_day(cell) for cell in rows[first] if is_amount(cell)]
    if len(days) > 1 and all(day and (day + DAY).day == 1 for day in days):
        return [*rows[:first], list(map(_as_date, rows[first])), *rows[first + 1 :]]
    heads = (cell for row in rows[:first] if len(row) > 1 for cell in row)
    dated = {
        cell.column for cell in heads if _DATE_HEAD.search(cell.text) and cell.text[-1].isalpha()
    }
    for row in rows[first:] if dated else ():
        dated -= {cell.column for cell in row if is_amount(cell) and not _serial_day(cell)}
    if not dated:
        return rows
    return [[_as_date(cell) if cell.column in dated else cell for cell in row] for row in rows]


def _serial_day(cell: Cell) -> date | None:
    return _SERIAL_EPOCH + timedelta(int(cell.text)) if _SERIAL.fullmatch(cell.text) else None


def _as_date(cell: Cell) -> Cell:
    day = _serial_day(cell)
    return replace(cell, text=day.isoformat()) if day else cell
