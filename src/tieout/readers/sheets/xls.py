"""Workbooks in Excel's binary format of 1997 to 2003."""

import io
import struct
from collections import defaultdict
from collections.abc import Iterator

import xlrd
from xlrd.compdoc import CompDoc, CompDocError

from tieout.errors import InputError
from tieout.readers.sheets.stored_cells import INDENT_WIDTH, Place, StoredSheet, Style, check_count

_FORMULA, _SHEET, _START = 0x0006, 0x0085, 0x0809
"""Kinds of record."""
_BOLD_WEIGHT = 700


def xls_sheets(data: bytes, name: str) -> Iterator[StoredSheet]:
    """The visible sheets, in order."""
    log = io.StringIO()
    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, logfile=log
        )
        container = CompDoc(data, logfile=log)
        stream = container.get_named_stream("Workbook") or container.get_named_stream("Book")
    except (xlrd.XLRDError, CompDocError, AssertionError, LookupError, struct.error):
        raise InputError(
            f"{name} is an old or encrypted Office file. "
            "Save it as XLSX or PDF, without a password."
        ) from None
    styles = [_style(book, style) for style in book.xf_list]
    cells = 0
    for source, formulas in zip(book.sheets(), _formulas(stream), strict=True):
        if not source.visibility:
            sheet = _sheet(source, styles, book.datemode)
            sheet.formulas = formulas
            check_count(cells := cells + len(sheet.cells), name)
            yield sheet


def _style(book: xlrd.Book, style: xlrd.formatting.XF) -> Style:
    shown = book.format_map.get(style.format_key)
    return Style(
        (shown and shown.format_str) or "",
        INDENT_WIDTH * style.alignment.indent_level,
        book.font_list[style.font_index].weight >= _BOLD_WEIGHT,
    )


def _sheet(source: xlrd.sheet.Sheet, styles: list[Style], date_system: int) -> StoredSheet:
    sheet = StoredSheet(source.name)
    sheet.hidden_rows = {index for index, row in source.rowinfo_map.items() if row.hidden}
    sheet.hidden_columns = {n for n, c in source.colinfo_map.items() if c.hidden or not c.width}
    sheet.spans = {(top, left): right - left for top, _, left, right in source.merged_cells}
    for index, row in enumerate(source.get_rows()):
        for column, cell in enumerate(row):
            if cell.ctype in (xlrd.XL_CELL_TEXT, xlrd.XL_CELL_NUMBER):
                sheet.cells[index, column] = cell.value, styles[cell.xf_index]
            elif cell.ctype == xlrd.XL_CELL_DATE and cell.value >= 1:
                day = xlrd.xldate_as_datetime(cell.value, date_system)
                sheet.cells[index, column] = day, styles[cell.xf_index]
    return sheet


def _formulas(stream: bytes) -> list[set[Place]]:
    """For each worksheet, the cells that hold a formula, which xlrd does not tell."""
    starts: list[int] = []
    found: dict[int, set[Place]] = defaultdict(set)
    at = start = 0
    while at + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, at)
        if kind == _SHEET:
            position, _, is_other = struct.unpack_from("<IBB", stream, at + 4)
            starts += [] if is_other else [position]
        elif kind == _START and at in starts:
            start = at
        elif kind == _FORMULA:
            found[start].add(struct.unpack_from("<HH", stream, at + 4))
        at += 4 + size
    return [found[start] for start in starts]
