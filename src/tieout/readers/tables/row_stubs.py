"""The name in each row's stub, with wrapped lines joined and two stub columns made one."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from tieout.readers.blocks import Cell
from tieout.readers.tables.grid_shape import Row
from tieout.readers.tables.scale_notes import is_only_a_note
from tieout.report.records import PATH_SEPARATOR
from tieout.text.numbers import Number

_COLUMN_INDENT = 10.0
_LONGEST_WRAPPED = 500
_MARKS = re.compile(
    r"(?:\s?(?:\((?:\d{1,2}|[a-h])\)|\[\w{1,2}\]|\(notes? [^()]{1,16}\)|[*†‡:]"
    r"|\.\s?\.[. ]*+),?){1,6}$",
    re.IGNORECASE,
)
_TOTAL = re.compile(r"(?:sub-?)?totals?\b", re.IGNORECASE)
_UNFINISHED = re.compile(
    r"(?:[,;&]|\b(?:and|of|to|for|in|on|from|by|the|or|before|with|at|under|per))$"
)
_SHARE_CAPITAL = re.compile(r"\bpar value|\bno par\b|shares authorized", re.IGNORECASE)
_SHARE_COUNTS = re.compile(r"(?:shares )?(?:authorized|issued|outstanding)|[\d$(]", re.IGNORECASE)
# Lines of a statement that are left without an amount, and its title on a later page.
_NO_HEADING = re.compile(
    rf"^commitments|^contingenc|{_SHARE_CAPITAL.pattern}"
    r"|^(?!reconcil).{0,60}(?-i:CONSOLIDATED (?:STATEMENTS? OF|BALANCE SHEETS))",
    re.IGNORECASE,
)


class Stub(NamedTuple):
    name: str
    indent: float
    is_heading: bool
    bold: bool = False
    colon: bool = False
    amount: Number | None = None
    """The row's number in the fullest column."""

    @property
    def is_total(self) -> bool:
        return not self.is_heading and _names_a_total(self.name)

    @property
    def look(self) -> tuple[bool, bool, bool]:
        return self.bold, self.name.isupper(), self.colon


@lru_cache(maxsize=1 << 13)
def _names_a_total(name: str) -> bool:
    return not name or _TOTAL.match(name) is not None


@lru_cache(maxsize=1 << 13)
def tidy(text: str) -> str:
    """Without footnote marks, leader dots, bullets and a closing colon."""
    text = text.strip()
    marks = None if text[-1:].isalnum() else _MARKS.search(text, max(len(text) - 200, 0))
    return (text[: marks.start()] if marks else text).strip(" •·▪●◦")


def read_stubs(rows: list[Row], header_rows: int) -> list[Stub | None]:
    """None for a row that names nothing of its own."""
    data = [row for row in rows if row.kind == "data"]
    # A second stub column is a level of its own where the first is left blank beside it.
    seconds = {row.stub[1].column for row in data if len(row.stub) > 1}
    is_nested = any(row.stub and row.stub[0].column in seconds for row in data)
    column = _fullest_column(data)
    stubs: list[Stub | None] = []
    outer: Cell | None = None
    for index, row in enumerate(rows):
        if index < header_rows - 1 or not _has_a_name(row):
            stubs.append(None)
            continue
        cells = row.stub
        if cells and outer and cells[0].column >= outer.column + outer.span:
            cells = [outer, *cells]
        elif cells:
            outer = cells[0] if len(cells) > 1 else None
        stub = _stub(row, cells, PATH_SEPARATOR if is_nested else ", ", column)
        if stubs and stubs[-1] and _runs_on(stubs[-1], stub):
            stub, stubs[-1] = _joined(stubs[-1], stub), None
        stubs.append(stub)
    return [None if s and s.is_heading and _NO_HEADING.search(s.name) else s for s in stubs]


def _has_a_name(row: Row) -> bool:
    if row.kind == "head":
        return row.stub_text.endswith(":")
    return row.kind == "data" or (bool(tidy(row.stub_text)) and not is_only_a_note(row.stub_text))


def _fullest_column(rows: list[Row]) -> int:
    counts = Counter(c for row in rows for c, entry in row.values.items() if entry.number)
    return counts.most_common(1)[0][0] if counts else 0


def _stub(row: Row, cells: list[Cell], separator: str, column: int) -> Stub:
    amount = row.values[column].number if row.kind == "data" and column in row.values else None
    if not cells:
        return Stub("", 0.0, False, amount=amount)
    return Stub(
        separator.join([name for cell in cells if (name := tidy(cell.text))]),
        cells[0].indent + _COLUMN_INDENT * cells[0].column,
        row.kind != "data",
        cells[0].bold,
        cells[-1].text.rstrip().endswith(":"),
        amount,
    )


def _runs_on(first: Stub, second: Stub) -> bool:
    """Whether a long label was wrapped onto a second row."""
    if not first.is_heading or len(first.name) > _LONGEST_WRAPPED:
        return False
    if _SHARE_CAPITAL.search(first.name) and _SHARE_COUNTS.match(second.name):
        return True
    if first.colon:
        return False
    if first.name.count("(") > first.name.count(")") and not second.is_total:
        return True
    opening = second.name[:2]
    lower_case = opening[:1].islower() and opening.islower() and not first.name.islower()
    return lower_case or _UNFINISHED.search(first.name[-8:]) is not None


def _joined(first: Stub, second: Stub) -> Stub:
    return second._replace(name=f"{first.name} {second.name}", indent=first.indent)
