"""What a workbook's cell formats say about its numbers. Calamine gives only the values."""

import posixpath
import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from xml.etree import ElementTree
from zipfile import ZipFile

from tieout.text.period import MONTH_NAMES

_BUILT_IN = {
    "2": "0.00",
    "3": "#,##0",
    "4": "#,##0.00",
    "9": "0%",
    "10": "0.00%",
    "17": "mmm-yy",
    "37": "#,##0",
    "38": "#,##0",
    "39": "#,##0.00",
    "40": "#,##0.00",
}
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')
_PADDING = re.compile(r"[_*].|\[(?!\$)[^\]]*\]|\[\$-[^\]]*\]|(?<=\[)\$(?=[^\]-])")
_SIGN = re.compile(r"[$€£¥₹]")
_SCALING = re.compile(r"[0#](,{1,3})(?![,0#?])")
_SCALE_NAMES = ("", " thousand", " million", " billion")
_INDENT_WIDTH = 9.0
_FILLED_CELL = re.compile(rb"<(?:\w+:)?c\s([^<>]*[^<>/])>")
_PLACE = re.compile(rb"\br=.([A-Z]{1,3})(\d{1,9})")
_STYLE = re.compile(rb"\bs=.(\d{1,9})")


@dataclass(frozen=True, slots=True)
class Format:
    """How a cell is shown, as far as that changes what it means."""

    percent: bool = False
    thousands: int = 0
    """How many times the format divides by a thousand, as `#,##0,,` does twice."""
    sign: str = ""
    grouped: bool = False
    decimals: int = 0
    hides_day: bool = False
    indent: float = 0.0
    bold: bool = False

    def number(self, value: float) -> str:
        """The number as shown, but with every digit that the cell holds."""
        shift = 2 if self.percent else -3 * self.thousands
        exact = Decimal(f"{value:.15g}").scaleb(shift).normalize()
        decimals = min(max(self.decimals, -int(exact.as_tuple().exponent)), 12)
        digits = f"{abs(exact):{',' * self.grouped}.{decimals}f}"
        mark = "%" if self.percent else _SCALE_NAMES[self.thousands]
        return f"{'-' * (value < 0)}{self.sign}{digits}{mark}"

    def day(self, value: date) -> str:
        # "Jun-24" is stored as the first of June.
        month = MONTH_NAMES[value.month - 1]
        hidden = self.hides_day and value.day == 1
        return f"{month} {value.year}" if hidden else f"{month} {value.day}, {value.year}"


PLAIN = Format()


def cell_formats(book: ZipFile) -> dict[str, dict[tuple[int, int], Format]]:
    """For each sheet by name, the format of each filled cell by row and column."""
    styles = _styles(book)
    relations = ElementTree.fromstring(book.read("xl/_rels/workbook.xml.rels"))
    parts = {link.get("Id"): link.get("Target", "") for link in relations}
    formats: dict[str, dict[tuple[int, int], Format]] = {}
    by_part: dict[str, dict[tuple[int, int], Format]] = {}
    for sheet in ElementTree.fromstring(book.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        part = posixpath.normpath(posixpath.join("xl", parts[link])).lstrip("/")
        if part not in by_part:
            by_part[part] = _sheet_formats(book.read(part), styles)
        formats[sheet.get("name", "")] = by_part[part]
    return formats


def _sheet_formats(xml: bytes, styles: dict[int, Format]) -> dict[tuple[int, int], Format]:
    formats = {}
    for cell in _FILLED_CELL.finditer(xml):
        if place := _PLACE.search(cell[1]):
            column = 0
            for letter in place[1]:
                column = column * 26 + letter - ord("A") + 1
            style = _STYLE.search(cell[1])
            formats[int(place[2]) - 1, column - 1] = styles.get(
                int(style[1]) if style else 0, PLAIN
            )
    return formats


def _styles(book: ZipFile) -> dict[int, Format]:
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
        if (bold := font.find("{*}b")) is not None and bold.get("val") not in ("0", "false")
    }
    styles = {}
    for index, style in enumerate(root.iterfind("{*}cellXfs/{*}xf")):
        alignment = style.find("{*}alignment")
        indent = 0 if alignment is None else int(alignment.get("indent", 0))
        code = codes.get(style.get("numFmtId", ""), "")
        styles[index] = _format(code, indent, style.get("fontId") in bold_fonts)
    return styles


def _format(code: str, indent: int, bold: bool) -> Format:
    positive = code[:255].partition(";")[0]
    pattern = _LITERAL.sub("", positive).lower()
    sign = _SIGN.search(_PADDING.sub("", positive))
    scaling = _SCALING.search(pattern)
    decimals = re.search(r"\.(0+)", pattern)
    return Format(
        percent="%" in pattern,
        thousands=len(scaling[1]) if scaling else 0,
        sign=sign[0] if sign else "",
        grouped="#,#" in pattern,
        decimals=len(decimals[1]) if decimals else 0,
        hides_day="y" in pattern and "d" not in pattern,
        indent=_INDENT_WIDTH * indent,
        bold=bold,
    )
