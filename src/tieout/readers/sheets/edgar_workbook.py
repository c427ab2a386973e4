"""EDGAR's Financial_Report.xlsx: one statement or note a sheet, made from the filing's XBRL."""

import re
from dataclasses import replace
from itertools import zip_longest

from tieout.readers.blocks import Block, Cell, Grid, Text
from tieout.readers.sheets.cell_text import Row, is_amount

_CORNER = re.compile(
    r"\s-\s(?=[A-Z]{3} \(|\$ / |shares\b)|\s(?=(?:[$€£¥]|shares)[^-]{0,12} in [TMB])"
)
_SCALE = re.compile(r"(shares|(?<!/ )[^\s,]+)(?<!/ shares) in (Thousands|Millions|Billions)")
_CURRENCY = re.compile(r"\b([A-Z]{3}) \(")
_HEAD_UNITS = re.compile(r"(?<=\d{4}) (?:[A-Z]{3} \(|\$ /|shares\b).*")
_STRUCTURE = re.compile(r"\[(?:Line Items|Abstract|Roll Forward|Table)\]$")
_MEMBER = re.compile(r" \[(?:Member|Domain)\]")
_FOOTNOTE = re.compile(r"(?:\[\d+\],?)+")
_COVER_FIGURE = re.compile(r"Public Float|Shares Outstanding")
_ROW_UNITS = {" | shares": " (in shares)", " | $ / shares": " (per share)", " | $": ""}
_LONGEST_VALUE = 60
_STEP = 10.0


def is_from_edgar(sheets: dict[str, list[Row]]) -> bool:
    cover = next(iter(sheets.values()), [])
    return "Entity Central Index Key" in _entries(cover)


def edgar_blocks(sheets: dict[str, list[Row]]) -> list[Block]:
    """Sheets that hold a whole note as one run of text are left out: their tables have lost
    their columns, and the "Details" sheets repeat their numbers."""
    cover_name, cover = next(iter(sheets.items()))
    blocks: list[Block] = [*_cover(_entries(cover))]
    figures = [row for row in cover if row and _is_figure_or_head(row, cover[0])]
    for name, rows in (sheets | {cover_name: figures}).items():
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


def _is_figure_or_head(row: Row, top: Row) -> bool:
    """The cover's other numbers are postcodes and file numbers."""
    return row is top or row[0].column > 0 or _COVER_FIGURE.search(row[0].text) is not None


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
    heads = _heads(first_heads, rows[1]) if depth == 2 else _heads([], first_heads)
    amounts, shares = _scale_notes("".join(units))
    stub = [Cell(shares, 0)] if shares else []
    grid = Grid([stub + heads, *_nested(rows[depth:], title)], sheet=name)
    return [Text(title, heading=True), Text(amounts), grid]


def _heads(lengths: Row, days: Row) -> Row:
    """One row of heads. Beside columns that have a length, a day with none is a balance."""
    heads = []
    for cell in days:
        over = (c.text for c in lengths if c.column <= cell.column < c.column + c.span)
        length = next(over, "As of" if lengths else "")
        heads.append(replace(cell, text=f"{length} {_HEAD_UNITS.sub('', cell.text)}".strip()))
    return heads


def _scale_notes(units: str) -> tuple[str, str | None]:
    """EDGAR scales amounts and shares apart, and leaves unscaled what it does not mention."""
    scales = {
        "shares" if kind == "shares" else "amounts": word.lower()
        for kind, word in _SCALE.findall(units)
    }
    currency = _CURRENCY.search(units)
    code = currency[1] if currency else "amounts"
    shares = f"shares in {scales['shares']}" if "shares" in scales else "except shares"
    if "amounts" in scales:
        return f"({code} in {scales['amounts']}, {shares})", None
    return "(in whole numbers)", f"({shares})" if "shares" in scales else None


def _nested(rows: list[Row], title: str) -> list[Row]:
    """Indents the rows that belong to a segment or other member under its name."""
    nested: list[Row] = []
    seen: set[str] = set()
    if rows and len(rows[0]) == 1 and rows[0][0].text.casefold() in title.casefold():
        seen.add(rows[0][0].text)
        rows = rows[1:]
    indent = 0.0
    for row, following in zip_longest(rows, rows[1:]):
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
            nested.append([Cell(_with_unit(label), 0, indent=indent), *row[1:]])
        seen.add(label)
    return nested


def _with_unit(label: str) -> str:
    suffix = next((suffix for suffix in _ROW_UNITS if label.endswith(suffix)), "")
    return label.removesuffix(suffix) + _ROW_UNITS.get(suffix, "")


def _opens_member(label: str, following: Row, seen: set[str]) -> bool:
    """After a member's name, the sheet starts its list of lines again."""
    below = following[0].text
    restarts = below in seen or below.endswith("[Line Items]")
    return restarts or " | " in label or _MEMBER.search(label) is not None
