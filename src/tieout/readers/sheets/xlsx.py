"""XLSX workbooks. Calamine gives the values, and the XML what is hidden and how each is shown."""

import io
import posixpath
import re
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

from python_calamine import CalamineWorkbook

from tieout.readers.sheets.cell_text import check_area
from tieout.readers.sheets.stored_cells import INDENT_WIDTH, Place, StoredSheet, Style, check_count

_BUILT_IN = {
    "1": "0",
    "2": "0.00",
    "9": "0%",
    "10": "0.00%",
    "17": "mmm-yy",
    **dict.fromkeys(("3", "37", "38", "41"), "#,##0"),
    **dict.fromkeys(("4", "39", "40", "43"), "#,##0.00"),
    **dict.fromkeys(("5", "6", "42"), "$#,##0"),
    **dict.fromkeys(("7", "8", "44"), "$#,##0.00"),
}
_TRUE = ("1", "true")
_REFERENCE = re.compile(r"([A-Z]{1,3})(\d{1,7})")
_COLUMNS = 16_384
_PLAIN = Style()


def xlsx_sheets(data: bytes, archive: ZipFile, name: str) -> Iterator[StoredSheet]:
    """The visible sheets, in order."""
    styles = _styles(archive)
    relations = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    parts = {link.get("Id"): link.get("Target", "") for link in relations}
    root = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    awaits = any(each.get("fullCalcOnLoad") in _TRUE for each in root.iterfind("{*}calcPr"))
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    cells = area = 0
    seen: set[str] = set()
    for entry in root.iterfind(".//{*}sheet"):
        link = next((value for key, value in entry.items() if key.endswith("}id")), None)
        part = posixpath.normpath(posixpath.join("xl", parts[link])).lstrip("/")
        if entry.get("state", "visible") != "visible" or part in seen:
            continue
        seen.add(part)
        scan = _Scan(StoredSheet(entry.get("name", ""), awaits_calculation=awaits), styles)
        scan.read(archive.read(part))
        if not scan.filled:
            continue
        height, width = (max(axis) + 1 for axis in zip(*scan.filled, strict=True))
        check_count(cells := cells + len(scan.filled), name)
        check_area(area := area + height * width)
        yield _with_values(scan, book)


class _Scan:
    """One pass over a sheet's XML, for all that is not a value."""

    def __init__(self, sheet: StoredSheet, styles: dict[str, Style]) -> None:
        self.sheet, self.styles = sheet, styles
        self.filled: dict[Place, Style] = {}
        self.row = self.column = -1
        self.style = _PLAIN

    def read(self, xml: bytes) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._element
        parser.Parse(xml, True)

    def _element(self, tag: str, attributes: dict[str, str]) -> None:
        get = attributes.get
        match tag.rpartition(":")[2]:
            case "c":
                self.column += 1
                if place := _REFERENCE.fullmatch(get("r", "")):
                    self.row, self.column = int(place[2]) - 1, _column(place[1])
                self.style = self.styles.get(get("s", "0"), _PLAIN)
            case "v" | "is":
                self.filled[self.row, self.column] = self.style
            case "f" if tag != "xm:f":
                self.sheet.formulas.add((self.row, self.column))
            case "row":
                self.row, self.column = int(get("r", self.row + 2)) - 1, -1
                if get("hidden") in _TRUE or float(get("ht", 1)) == 0:
                    self.sheet.hidden_rows.add(self.row)
            case "col" if get("hidden") in _TRUE or float(get("width", 1)) == 0:
                first, last = int(attributes["min"]), min(int(attributes["max"]), _COLUMNS)
                self.sheet.hidden_columns.update(range(max(first, 1) - 1, last))


def _column(letters: str) -> int:
    column = 0
    for letter in letters:
        column = column * 26 + ord(letter) - ord("A") + 1
    return column - 1


def _with_values(scan: _Scan, book: CalamineWorkbook) -> StoredSheet:
    sheet = scan.sheet
    source = book.get_sheet_by_name(sheet.name, load_merged_cells=True)
    for first, last in source.merged_cell_ranges or ():
        sheet.spans[first] = max(last[1] - first[1] + 1, 1)
    for index, values in enumerate(source.to_python(skip_empty_area=False)):
        for column, value in enumerate(values):
            if value != "":
                sheet.cells[index, column] = value, scan.filled.get((index, column), _PLAIN)
    return sheet


def _styles(book: ZipFile) -> dict[str, Style]:
    if "xl/styles.xml" not in book.namelist():
        return {}
    root = ElementTree.fromstring(book.read("xl/styles.xml"))
    codes = _BUILT_IN | {
        code.get("numFmtId", ""): code.get("formatCode", "")
        for code in root.iterfind("{*}numFmts/{*}numFmt")
    }
    bold_fonts = {
        str(index)
        for index, font in enumerate(root.iterfind("{*}fonts/{*}font"))
        if (bold := font.find("{*}b")) is not None and bold.get("val", "1") in _TRUE
    }
    styles = {}
    for index, style in enumerate(root.iterfind("{*}cellXfs/{*}xf")):
        alignment = style.find("{*}alignment")
        indent = 0 if alignment is None else int(alignment.get("indent", 0))
        code = codes.get(style.get("numFmtId", ""), "")
        styles[str(index)] = Style(code, INDENT_WIDTH * indent, style.get("fontId") in bold_fonts)
    return styles
