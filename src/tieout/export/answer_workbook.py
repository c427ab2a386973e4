"""A workbook in which each answer is a live formula over the cells of its operands."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from xlsxwriter.utility import xl_rowcol_to_cell

from tieout.errors import InputError
from tieout.export.answer_entries import Entry
from tieout.export.answer_grids import AnswerGrid
from tieout.export.answer_records import Record
from tieout.export.safe_writing import replacing
from tieout.export.workbook_file import INPUT_COLOUR, new_workbook, write_text

_MOST_ROWS, _LONGEST_FORMULA = 1_048_576, 8_192
_OPERAND_HEADS = (
    "Value|Printed|Printed in|Label|Column|Period|Report|Place|Heading|Scale read from|Fact"
)
_WIDE = {
    "Read as": 60,
    "Question": 48,
    "Statement": 80,
    "Formula": 44,
    "Note": 60,
    "Label": 48,
    "Heading": 44,
}
_MEDIUM = {"Company", "Item", "Report", "Column", "Period", "Scale read from"}
_NUMBER_FORMATS = {
    "fraction": "0.0%",
    "points": '0.00%" pts"',
    "ratio": '0.00"x"',
    "per_share": "0.00",
    "days": "0.0",
}


@dataclass(frozen=True, slots=True)
class _Figure:
    """A cell that is not merely text."""

    value: float | str
    unit: str | None
    formula: str | None = None


def save_workbook(path: Path, entries: Iterable[Entry], grid: AnswerGrid | None = None) -> None:
    content = workbook_bytes(entries, grid)
    with replacing(path) as file:
        file.write(content)


def workbook_bytes(entries: Iterable[Entry], grid: AnswerGrid | None = None) -> bytes:
    out, entries = io.BytesIO(), list(entries)
    has_items = any(entry.item for entry in entries)
    with new_workbook(out) as book:
        overview = _Sheet(book, "Grid") if grid else None
        answers, operands = _Sheet(book, "Answers"), _Operands(book)
        links = [_add_answer(entry, answers, operands, has_items) for entry in entries]
        if grid and overview:
            heads, *lines = grid.table(links)
            overview.head(list(map(str, heads)), frozen_columns=1)
            for line in lines:
                overview.add(line)
    return out.getvalue()


def _add_answer(entry: Entry, answers: "_Sheet", operands: "_Operands", has_items: bool) -> _Figure:
    """Returns a cell that links to the answer from another sheet."""
    before, unit = {**entry.about, **({"Item": entry.item} if has_items else {})}, entry.unit
    if not answers.rows:
        answers.head([*before, "Answer", *entry.after])
    formula = _formula(entry.record, operands.cells(entry))
    about = [_Figure(v, unit) if isinstance(v, float) else v for v in before.values()]
    row = answers.add([*about, _Figure(entry.value, unit, formula), *entry.after.values()])
    return _Figure(entry.value, unit, f"=Answers!{xl_rowcol_to_cell(row, len(about))}")


def _formula(record: Record, cells: Sequence[str]) -> str | None:
    if not record.get("template"):
        return None
    text = record["template"].upper().replace("**", "^").replace(" ", "").format(*cells)
    text = f'=IF({text},"yes","no")' if isinstance(record["answer"], str) else f"={text}"
    return text if len(text) <= _LONGEST_FORMULA else None


class _Sheet:
    def __init__(self, book: Any, name: str) -> None:
        self.sheet, self.rows = book.add_worksheet(name), 0
        self.style = cache(lambda **look: book.add_format({"valign": "top", **look}))

    def head(self, heads: Sequence[str], frozen_columns: int = 0) -> None:
        style = self.style(bold=True, bottom=1, text_wrap=True, bg_color="#EEF1F4", num_format="@")
        for column, text in enumerate(heads):
            self.sheet.set_column(column, column, _WIDE.get(text, 30 if text in _MEDIUM else 19))
            self._text(column, text, style)
        self.sheet.freeze_panes(1, frozen_columns)
        self.rows += 1

    def add(self, cells: Sequence[_Figure | str | None]) -> int:
        if self.rows == _MOST_ROWS:
            raise InputError(f"A sheet holds {_MOST_ROWS:,} rows. Export a smaller batch.")
        for column, cell in enumerate(cells):
            if isinstance(cell, _Figure):
                self._figure(column, cell)
            elif cell:
                self._text(column, cell, self.style(num_format="@"))
        self.rows += 1
        return self.rows - 1

    def _figure(self, column: int, cell: _Figure) -> None:
        look = {"align": "right", "num_format": _number_format(cell)}
        if cell.formula:
            style = self.style(**look)
            self.sheet.write_formula(self.rows, column, cell.formula, style, cell.value)
        elif isinstance(cell.value, str):
            self._text(column, cell.value, self.style(**look, font_color="#777777"))
        else:
            style = self.style(**look, font_color=INPUT_COLOUR)
            self.sheet.write_number(self.rows, column, cell.value, style)

    def _text(self, column: int, text: str, style: Any) -> None:
        write_text(self.sheet, self.rows, column, text, style)


class _Operands:
    """Each fact is written once, so that an edit reaches every answer that uses it."""

    def __init__(self, book: Any) -> None:
        self.sheet = _Sheet(book, "Operands")
        self.sheet.head(_OPERAND_HEADS.split("|"))
        self.rows: dict[tuple[str, str], int] = {}

    def cells(self, entry: Entry) -> list[str]:
        facts, sources = entry.record.get("operands", ()), entry.record.get("sources", ())
        for fact, source in zip(facts, sources, strict=True):
            if (entry.file, fact["id"]) not in self.rows:
                self.rows[entry.file, fact["id"]] = self.sheet.add(_operand_cells(fact, source))
        return [f"Operands!A{self.rows[entry.file, fact['id']] + 1}" for fact in facts]


def _operand_cells(fact: Record, source: Record) -> list[_Figure | str | None]:
    return [
        _Figure(fact["value"], fact["unit"]),
        fact["printed"],
        source["measure"],
        fact["label"],
        fact["column"],
        *(source[name] for name in ("period", "report", "place", "heading")),
        fact["scale_source"],
        fact["id"],
    ]


def _number_format(cell: _Figure) -> str:
    is_small = not isinstance(cell.value, str) and abs(cell.value) < 1000 and cell.value % 1
    return _NUMBER_FORMATS.get(cell.unit or "", "#,##0.00" if is_small else "#,##0")
