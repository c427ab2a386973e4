"""EDGAR's Financial_Report.xlsx: one statement or note a sheet, made from the filing's XBRL."""

import re
from dataclasses import replace

from tieout.readers.blocks import Block, Cell, Grid, Text
from tieout.readers.sheets.regions import Row, is_amount

_CORNER = re.compile(
    r"\s-\s(?=[A-Z]{3} \(|\$ / |shares\b)|\s(?=(?:[$€£¥]|shares)[^-]{0,12} in [TMB])"
)
_SCALE = re.compile(r"(shares|(?<!/ )[^\s,]+)(?<!/ shares) in (Thousands|Millions|Billions)")
_CURRENCY = re.compile(r"\b([A-Z]{3}) \(")
_STRUCTURE = re.compile(r"\[(?:Line Items|Abstract|Roll Forward|Table)\]$")
_MEMBER = re.compile(r" \[(?:Member|Domain)\]")
_FOOTNOTE = re.compile(r"(?:\[\d+\],?)+")
_LONGEST_VALUE = 60
_STEP = 10.0


def is_from_edgar(sheets: dict[str, list[Row]]) -> bool:
    cover = next(iter(sheets.values()), [])
    return "Entity Central Index Key" in _entries(cover)


def edgar_blocks(sheets: dict[str, list[Row]]) -> list[Block]:
    """Sheets that hold a whole note as one run of text are left out: their tables have lost
    their columns, and the "Details" sheets repeat their numbers."""
    blocks: list[Block] = [*_cover(_entries(next(iter(sheets.values()))))]
    for name, rows in sheets.items():
        rows = [kept for row in rows if (kept := _without_text(row))]
        if rows and any(is_amount(cell) for row in rows for cell in row[1:]):
            blocks += _sheet(name, rows)
    return blocks


def _entries(rows: list[Row]) -> dict[str, str]:
    return {row[0].text: row[1].text for row in rows if len(row) > 1}


def _cover(entries: dict[str, str]) -> list[Text]:
    """The cover sheet in the words of a filing's first page."""
    form = entries.get("Document Type", "")
    period = "quarterly period" if form.startswith("10-Q") else "fiscal year"
    lines = [
        f"FORM {form}",
        f"For the {period} ended {entries.get('Document Period End Date', '')}",
        entries.get("Entity Registrant Name", ""),
        "(Exact name of registrant as specified in its charter)",
    ]
    return [Text(line, heading=True) for line in lines if line]


def _without_text(row: Row) -> Row:
    if row and _FOOTNOTE.match(row[0].text):
        return []
    kept = [
        cell
        for cell in row
        if cell.column == 0
        or (len(cell.text) <= _LONGEST_VALUE and not _FOOTNOTE.fullmatch(cell.text))
    ]
    # A row that held only text must not become a heading over the rows below.
    return [] if len(kept) == 1 < len(row) else kept


def _sheet(name: str, rows: list[Row]) -> list[Block]:
    corner, *first_heads = rows[0]
    title, *units = _CORNER.split(corner.text, maxsplit=1)
    depth = 2 if rows[1:] and rows[1][0].column > 0 else 1
    heads = [[_head(cell) for cell in row] for row in [first_heads, *rows[1:depth]]]
    grid = Grid(heads + _nested(rows[depth:]), sheet=name)
    return [Text(title, heading=True), Text(_scale_note("".join(units))), grid]


def _head(cell: Cell) -> Cell:
    """A head may list its units, as in "Dec. 31, 2022 USD ($) $ / shares shares"."""
    text = re.sub(r"(?<=\d{4}) (?:[A-Z]{3} \(|\$ /|shares\b).*", "", cell.text)
    return replace(cell, text=text)


def _scale_note(units: str) -> str:
    """EDGAR scales amounts and shares apart, and leaves unscaled what it does not mention."""
    scales = {
        "shares" if kind == "shares" else "amounts": word.lower()
        for kind, word in _SCALE.findall(units)
    }
    currency = _CURRENCY.search(units)
    code = currency[1] if currency else "amounts"
    shares = f"shares in {scales['shares']}" if "shares" in scales else "except shares"
    if "amounts" in scales:
        return f"({code} in {scales['amounts']}, {shares})"
    return f"({shares})" if "shares" in scales else "(in whole numbers)"


def _nested(rows: list[Row]) -> list[Row]:
    """Indents the rows that belong to a segment or other member under its name."""
    nested: list[Row] = []
    seen: set[str] = set()
    indent = 0.0
    for row, following in zip(rows, [*rows[1:], None], strict=True):
        label = row[0].text
        if len(row) == 1 and _STRUCTURE.search(label):
            continue
        if (
            len(row) == 1
            and following
            and label not in seen
            and _opens_member(label, following, seen)
        ):
            indent = _STEP
            nested += [[], [Cell(_MEMBER.sub("", label).replace(" | ", ", "), 0, bold=True)]]
            continue
        if len(row) > 1 or not (indent and label in seen):
            nested.append([replace(row[0], indent=indent, bold=False), *row[1:]])
        seen.add(label)
    return nested


def _opens_member(label: str, following: Row, seen: set[str]) -> bool:
    """After a member's name, the sheet starts its list of lines again."""
    below = following[0].text
    restarts = below in seen or below.endswith("[Line Items]")
    return restarts or " | " in label or _MEMBER.search(label) is not None
