"""XLSX workbooks."""

import io
import math
import zlib
from collections import Counter
from collections.abc import Sequence
from datetime import date
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from tieout.errors import InputError
from tieout.readers.blocks import Block, Cell, Text
from tieout.readers.files import cut_short, too_large
from tieout.readers.limits import MAX_CELLS, MAX_WORKBOOK_BYTES, MEGABYTE
from tieout.readers.sheets.cell_text import Row, cell_text, check_area, indent_of
from tieout.readers.sheets.edgar_workbook import edgar_blocks, is_from_edgar
from tieout.readers.sheets.number_formats import PLAIN, Format, cell_formats
from tieout.readers.sheets.sheet_regions import sheet_blocks
from tieout.text.numbers import parse_number, shows_decimal_comma

Formats = dict[tuple[int, int], Format]

_SWAP_MARKS = str.maketrans(",.", ".,")
_DAMAGE = (
    BadZipFile,
    CalamineError,
    ParseError,
    zlib.error,
    EOFError,
    KeyError,
    ValueError,
    RuntimeError,
)


def read_workbook(data: bytes, name: str) -> list[Block]:
    """The visible sheets, in order."""
    try:
        sheets = _sheets(data, name)
    except _DAMAGE:
        raise cut_short(name) from None
    if is_from_edgar(sheets):
        return edgar_blocks(sheets)
    blocks: list[Block] = []
    for sheet, rows in sheets.items():
        blocks += [Text(sheet, heading=True), *sheet_blocks(rows, sheet)]
    return blocks


def _sheets(data: bytes, name: str) -> dict[str, list[Row]]:
    with ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(
                f"{name} is a zip archive or an Office file other than XLSX. "
                "Unpack it, or save it as XLSX or PDF."
            )
        parts = (part for part in archive.infolist() if not part.filename.startswith("xl/media/"))
        if sum(part.file_size for part in parts) > MAX_WORKBOOK_BYTES:
            raise too_large(f"{name}, unpacked,", f"{MAX_WORKBOOK_BYTES // MEGABYTE} MB")
        formats = cell_formats(archive)
    _check_size(list(formats.values()), name)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    return {
        sheet.name: _rows(
            book.get_sheet_by_name(sheet.name, load_merged_cells=True), formats[sheet.name]
        )
        for sheet in book.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible and formats[sheet.name]
    }


def _check_size(sheets: list[Formats], name: str) -> None:
    if sum(map(len, sheets)) > MAX_CELLS:
        raise too_large(name, f"{MAX_CELLS:,} cells")
    areas = (math.prod(max(axis) + 1 for axis in zip(*cells, strict=True)) for cells in sheets)
    check_area(sum(areas))


def _rows(sheet: CalamineSheet, formats: Formats) -> list[Row]:
    spans = {first: last[1] - first[1] + 1 for first, last in sheet.merged_cell_ranges or ()}
    rows: list[Row] = []
    for index, values in enumerate(_with_decimal_points(sheet.to_python(skip_empty_area=False))):
        row = [
            cell
            for column, value in enumerate(values)
            if value != ""
            and (
                cell := _cell(
                    value,
                    column,
                    spans.get((index, column), 1),
                    formats.get((index, column), PLAIN),
                )
            )
        ]
        if row or (rows and rows[-1]):
            rows.append(row)
    return rows


def _with_decimal_points(rows: Sequence[Sequence[object]]) -> Sequence[Sequence[object]]:
    """Numbers typed as text with decimal commas take the notation of the true numbers."""
    texts = {value for row in rows for value in row if isinstance(value, str)}
    notations = Counter(map(shows_decimal_comma, texts))
    if notations[True] <= notations[False]:
        return rows
    swapped = {text: text.translate(_SWAP_MARKS) for text in texts if parse_number(text)}
    return [[swapped.get(v, v) if isinstance(v, str) else v for v in row] for row in rows]


def _cell(value: object, column: int, span: int, shown: Format) -> Cell | None:
    indent = shown.indent
    if isinstance(value, str):
        text, indent = cell_text(value), indent + indent_of(value)
    elif isinstance(value, date):
        text = shown.day(value)
    elif isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value):
        text = shown.number(value)
    else:
        return None
    return Cell(text, column, max(span, 1), indent, shown.bold) if text else None
