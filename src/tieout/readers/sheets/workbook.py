"""Workbooks of any kind: XLSX, XLS and ODS."""

import io
import struct
import zlib
from collections.abc import Iterator
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError

from tieout.errors import InputError
from tieout.readers.blocks import Block, Text
from tieout.readers.files import cut_short, too_large
from tieout.readers.limits import MAX_WORKBOOK_BYTES, MEGABYTE
from tieout.readers.sheets.decimal_marks import with_numbers
from tieout.readers.sheets.edgar_workbook import edgar_blocks, is_from_edgar
from tieout.readers.sheets.ods import ods_sheets
from tieout.readers.sheets.sheet_regions import sheet_blocks
from tieout.readers.sheets.stored_cells import StoredSheet, visible_rows
from tieout.readers.sheets.xlsx import xlsx_sheets

_ODS = b"application/vnd.oasis.opendocument.spreadsheet"
_PICTURES = ("xl/media/", "Pictures/")
_DAMAGE = (
    BadZipFile,
    CalamineError,
    ExpatError,
    ParseError,
    struct.error,
    zlib.error,
    EOFError,
    LookupError,
    OverflowError,
    ValueError,
    RuntimeError,
)


def read_workbook(data: bytes, name: str) -> list[Block]:
    """The visible sheets, in order."""
    try:
        stored = list(_sheets(data, name))
    except _DAMAGE:
        raise cut_short(name) from None
    sheets = {sheet.name: rows for sheet in stored if (rows := visible_rows(sheet, name))}
    if is_from_edgar(sheets):
        return edgar_blocks(sheets)
    blocks: list[Block] = []
    for sheet, rows in sheets.items():
        blocks += [Text(sheet, heading=True), *sheet_blocks(with_numbers(rows, name), sheet)]
    return blocks


def _sheets(data: bytes, name: str) -> Iterator[StoredSheet]:
    if not data.startswith(b"PK"):
        from tieout.readers.sheets.xls import xls_sheets

        yield from xls_sheets(data, name)
        return
    with ZipFile(io.BytesIO(data)) as archive:
        parts = (part for part in archive.infolist() if not part.filename.startswith(_PICTURES))
        if sum(part.file_size for part in parts) > MAX_WORKBOOK_BYTES:
            raise too_large(f"{name}, unpacked,", f"{MAX_WORKBOOK_BYTES // MEGABYTE} MB")
        names = archive.namelist()
        if "xl/workbook.xml" in names:
            yield from xlsx_sheets(data, archive, name)
        elif "mimetype" in names and archive.read("mimetype").startswith(_ODS):
            yield from ods_sheets(archive, name)
        else:
            raise InputError(
                f"{name} is a zip archive or an Office file other than XLSX. "
                "Unpack it, or save it as XLSX or PDF."
            )
