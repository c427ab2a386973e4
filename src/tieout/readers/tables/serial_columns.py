"""Numbers that only name a row or a column: serial numbers, codes, and dates such as 20241231."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise, takewhile

from tieout.readers.tables.cell_entries import Entry

Line = list[Entry]

_SERIAL = re.compile(
    r"\(?(?:\d{1,8}(?:[.,-] ?\d{1,4}){0,3}[a-z]?|[ivx]{1,5}|[a-z])[.)]?(?:\s?\(\w{1,3}\))?", re.I
)
_SERIAL_HEAD = re.compile(
    r"(?:(?:s[rl]?|serial|line|row|item|acc(?:oun)?t|g/?l|note|ref)\W{0,2}){0,2}"
    r"(?:nos?|nr|number|code|id|#)\.?|notes?|ref\.?|line|row|sr\.?|sl\.?|s/n|schedule",
    re.IGNORECASE,
)
_AMOUNT_HEAD = re.compile(r"\d|share|unit|quantity|qty|amount|count\b(?<!account)|%", re.IGNORECASE)
_COMPACT_DATE = re.compile(r"(?:19[89]|20[0-4])\d(?:0[1-9]|1[0-2])(?P<day>0[1-9]|[12]\d|3[01])?")
_DIGITS = re.compile(r"\d+")


def with_compact_dates(lines: list[Line]) -> list[Line]:
    """Where the first numbers of a table are all such as 20241231 or 202412, they are its heads."""
    numbered = (n for n, line in enumerate(lines) if any(entry.is_amount for entry in line))
    first = next(numbered, None)
    if first is None or not any(_COMPACT_DATE.fullmatch(e.cell.text) for e in lines[first]):
        return lines
    dates = [_COMPACT_DATE.fullmatch(e.cell.text) for e in lines[first] if e.is_amount]
    years = [int(date[0][:4]) for date in dates if date]
    if len(years) < len(dates) or max(years) - min(years) > len(years) or not any(numbered):
        return lines
    is_headed = any(len(line) > len(dates) - 1 > 0 for line in lines[:first])
    if not all(date and date["day"] for date in dates) and (len(dates) < 2 or is_headed):
        return lines
    heads = [
        replace(e, number=None, is_value=False, is_amount=False) if e.is_amount else e
        for e in lines[first]
    ]
    return [*lines[:first], heads, *lines[first + 1 :]]


def without_serials(lines: list[Line]) -> list[Line]:
    """Without a first column of serial numbers, account codes or notes, before the labels."""
    marked = [line for line in lines if _has_serial(line)]
    if not marked:
        return lines
    column = Counter(line[1].left for line in marked).most_common(1)[0][0]
    heads = list(takewhile(lambda line: not _has_amounts(line), lines))
    over = [line[0].cell.text for line in heads if len(line) > 1 and line[0].right <= column]
    is_named = any(map(_SERIAL_HEAD.fullmatch, over))
    if not (is_named or _are_serials(marked, lines, over, column)):
        return lines
    return [line[1:] if _starts_with_serial(line, column) else line for line in lines]


def _has_serial(line: Line) -> bool:
    if len(line) < 3 or line[1].is_value or not _SERIAL.fullmatch(line[0].cell.text):
        return False
    return _has_amounts(line) and any(map(str.isalpha, line[1].cell.text))


def _has_amounts(line: Line) -> bool:
    return any(entry.is_amount for entry in line[1:])


def _starts_with_serial(line: Line, column: int) -> bool:
    if len(line) < 2 or line[0].right > column:
        return False
    return bool(_SERIAL.fullmatch(line[0].cell.text) or _SERIAL_HEAD.fullmatch(line[0].cell.text))


def _are_serials(marked: list[Line], lines: list[Line], heads: list[str], column: int) -> bool:
    """Amounts may stand before their labels too, but they do not count upwards."""
    body = [line for line in lines if _has_amounts(line)]
    if any(map(_AMOUNT_HEAD.search, heads)) or all(line[0].is_year for line in marked):
        return False
    if any(line[0].left < column and not _SERIAL.fullmatch(line[0].cell.text) for line in body):
        return False
    # A list of contents has numbers and pages, and no heads.
    if body[0] is next(filter(None, lines)) and all(len(line) == 3 for line in marked):
        return False
    texts = [line[0].cell.text for line in marked]
    numbers = [[*map(int, _DIGITS.findall(text))] for text in texts if text[0].isdigit()]
    are_small = all(number[0] < 50 and len(number) == 1 for number in numbers)
    rising = all(a <= b for a, b in pairwise(numbers)) and not any("," in text for text in texts)
    return are_small or (rising and len(numbers) > 1)
