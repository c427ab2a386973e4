"""OpenDocument spreadsheets. Their number styles are put in Excel's notation, and read as such."""

import re
from collections.abc import Iterator
from datetime import date
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from tieout.errors import InputError
from tieout.readers.sheets.cell_text import check_area
from tieout.readers.sheets.stored_cells import StoredSheet, Style, check_count

_OFFICE, _TABLE, _STYLE, _NUMBER, _TEXT, _FONT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "table", "style", "datastyle", "text", "xsl-fo-compatible")
)
_POINTS = {"pt": 1.0, "in": 72.0, "cm": 28.35, "mm": 2.835}
_DATE_PARTS = {"day": "d", "month": "m", "year": "y"}
_MOST_ROWS, _MOST_COLUMNS = 1 << 20, 1 << 14
_MOST_SPACES = 64
_DEEPEST_STYLE = 8


def ods_sheets(archive: ZipFile, name: str) -> Iterator[StoredSheet]:
    """The visible sheets, in order."""
    if b"encryption-data" in archive.read("META-INF/manifest.xml"):
        raise InputError(f"{name} is encrypted. Save it without a password.")
    parts = (part for part in ("styles.xml", "content.xml") if part in archive.namelist())
    roots = [fromstring(archive.read(part)) for part in parts]
    styles = _Styles(roots)
    cells = 0
    for table in roots[-1].iterfind(f".//{_OFFICE}spreadsheet/{_TABLE}table"):
        if styles.setting(table.get(f"{_TABLE}style-name"), f"{_TABLE}display") != "false":
            sheet = _sheet(table, styles, cells, name)
            cells += len(sheet.cells)
            yield sheet


class _Styles:
    def __init__(self, roots: list[Element]) -> None:
        self.named = {
            style.get(f"{_STYLE}name"): style
            for root in roots
            for style in root.iterfind(f"*/*[@{_STYLE}name]")
        }
        self._known: dict[str | None, Style] = {}

    def setting(self, name: str | None, key: str) -> str | None:
        """From the style, or the nearest that it inherits from."""
        for _ in range(_DEEPEST_STYLE):
            if (style := self.named.get(name)) is None:
                break
            if value := next(filter(None, (part.get(key) for part in style.iter())), None):
                return value
            name = style.get(f"{_STYLE}parent-style-name")
        return None

    def of_cell(self, name: str | None) -> Style:
        if name not in self._known:
            margin = re.fullmatch(r"([\d.]+)(\w+)", self.setting(name, f"{_FONT}margin-left") or "")
            self._known[name] = Style(
                self._code(self.setting(name, f"{_STYLE}data-style-name")),
                float(margin[1]) * _POINTS.get(margin[2], 0) if margin else 0.0,
                self.setting(name, f"{_FONT}font-weight") == "bold",
            )
        return self._known[name]

    def _code(self, name: str | None) -> str:
        if (style := self.named.get(name)) is None:
            return ""
        sections = [
            f"[{case.get(f'{_STYLE}condition', '').removeprefix('value()').replace('!=', '<>')}]"
            + _section(self.named[case.get(f"{_STYLE}apply-style-name")])
            for case in style.iterfind(f"{_STYLE}map")
        ]
        if style.tag == f"{_NUMBER}text-style":
            return ";".join(sections)
        return ";".join([*sections, _section(style)]) or ";;;"


def _section(style: Element) -> str:
    code = ""
    for part in style:
        kind, text = part.tag.removeprefix(_NUMBER), (part.text or "").replace('"', "")
        if kind == "number" and (decimals := part.get(f"{_NUMBER}decimal-places")):
            code += "#,##0" if part.get(f"{_NUMBER}grouping") == "true" else "0"
            code += f".{'0' * min(int(decimals), 30)}".rstrip(".")
            code += "," * (len(part.get(f"{_NUMBER}display-factor", "1")) // 3)
        elif kind in ("number", "scientific-number", "fraction"):
            code += "General"
        elif kind == "currency-symbol":
            code += f"[${text}-{part.get(f'{_NUMBER}country', '')}]"
        elif kind == "text" and text:
            is_percent = style.tag == f"{_NUMBER}percentage-style"
            code += f'"{text}"'.replace("%", '"%"' if is_percent else "%").replace('""', "")
        else:
            code += _DATE_PARTS.get(kind, "")
    return code


def _sheet(table: Element, styles: _Styles, earlier_cells: int, name: str) -> StoredSheet:
    sheet = StoredSheet(table.get(f"{_TABLE}name", ""))
    column_styles: dict[int, str | None] = {}
    for columns, element in _repeated(table.iter(f"{_TABLE}table-column"), "columns"):
        column_styles |= dict.fromkeys(columns, element.get(f"{_TABLE}default-cell-style-name"))
        sheet.hidden_columns.update(columns if _is_hidden(element) else ())
    for rows, row in _repeated(table.iter(f"{_TABLE}table-row"), "rows"):
        if _is_hidden(row):
            check_area(len(sheet.hidden_rows) + len(rows))
            sheet.hidden_rows.update(rows)
            continue
        for columns, cell in _repeated(iter(row), "columns"):
            value, is_formula = _value(cell), f"{_TABLE}formula" in cell.attrib
            if cell.tag != f"{_TABLE}table-cell" or (value == "" and not is_formula):
                continue
            check_count(earlier_cells + len(sheet.cells) + len(rows) * len(columns), name)
            own = cell.get(f"{_TABLE}style-name") or row.get(f"{_TABLE}default-cell-style-name")
            for place in ((index, column) for index in rows for column in columns):
                style = styles.of_cell(own or column_styles.get(place[1]))
                sheet.cells[place] = value, _with_type(style, cell)
                sheet.spans[place] = int(cell.get(f"{_TABLE}number-columns-spanned", 1))
                sheet.formulas.update([place] if is_formula else ())
    return sheet


def _repeated(elements: Iterator[Element], axis: str) -> Iterator[tuple[range, Element]]:
    """Each element with the rows or columns that it stands for."""
    start, most = 0, _MOST_ROWS if axis == "rows" else _MOST_COLUMNS
    for element in elements:
        end = min(start + max(int(element.get(f"{_TABLE}number-{axis}-repeated", 1)), 1), most)
        yield range(start, end), element
        start = end


def _is_hidden(element: Element) -> bool:
    return element.get(f"{_TABLE}visibility", "visible") != "visible"


def _value(cell: Element) -> object:
    match cell.get(f"{_OFFICE}value-type"):
        case "float" | "percentage" | "currency":
            return float(value) if (value := cell.get(f"{_OFFICE}value")) else ""
        case "date":
            return date.fromisoformat(cell.get(f"{_OFFICE}date-value", "")[:10])
        case "boolean" | "time":
            return ""
    for space in cell.iter(f"{_TEXT}s"):
        space.text = " " * min(int(space.get(f"{_TEXT}c", 1)), _MOST_SPACES)
    return " ".join("".join(line.itertext()) for line in cell.iterfind(f"{_TEXT}p"))


def _with_type(style: Style, cell: Element) -> Style:
    """A cell may say that it is a percentage or an amount of money, and have no style for it."""
    if style.code not in ("", "General"):
        return style
    if cell.get(f"{_OFFICE}value-type") == "percentage":
        return style._replace(code="General%")
    currency = cell.get(f"{_OFFICE}currency")
    return style._replace(code=f"[${currency}]General") if currency else style
