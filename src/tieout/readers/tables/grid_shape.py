"""The shape of a grid: which rows are heads, which cells are the stub, where the columns lie."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from typing import Literal

from tieout.errors import InputError
from tieout.readers.blocks import Cell, Grid
from tieout.readers.limits import MAX_SHEET_AREA
from tieout.readers.tables.cell_entries import YEAR, Entry, entries_of
from tieout.readers.tables.scale_notes import is_only_a_note
from tieout.readers.tables.serial_columns import with_compact_dates, without_serials
from tieout.readers.tables.sign_columns import with_signs_joined
from tieout.readers.tables.unit_clues import names_an_amount
from tieout.readers.tables.wrapped_scales import with_scales_joined
from tieout.text.number_words import CURRENCY_SIGNS

_ITEM = re.compile(r"(?:item|note) \d", re.IGNORECASE)
_NUMBERING = re.compile(r"\(?\d{1,3}(?:\.\d{1,3})?[.)]?(?:\s?(?:\(\w+\)|[*†#]+))*")
_NOTES = re.compile(r"notes?(?: no\.?)?", re.IGNORECASE)
_HEAD_ROWS = 6
_MARK = re.compile(r"\(\d\)")
_ASIDE = re.compile(r"\([a-z][^()]*[$€£%][^()]*\d[^()]*\)")


@dataclass(slots=True)
class Row:
    """`kind` is "head" for column heads, "heading" for a stub alone, and "data" otherwise."""

    kind: Literal["head", "heading", "data"]
    stub: list[Cell]
    entries: list[Entry]
    after_blank: bool
    values: dict[int, Entry] = field(default_factory=dict)
    """The entries by column, from 1. In a head row, one entry may stand in several columns."""

    @property
    def stub_text(self) -> str:
        return self.stub[0].text if len(self.stub) == 1 else " ".join(c.text for c in self.stub)


@dataclass(slots=True)
class Layout:
    rows: list[Row]
    width: int
    """The number of columns, with the stub."""
    header_rows: int


def lay_out(grid: Grid, decimal_comma: bool) -> Layout | None:
    """None for a grid with no column of numbers, which only arranges text on the page."""
    cells = with_scales_joined(with_signs_joined(grid.rows))
    lines = [entries_of(row, decimal_comma) for row in cells]
    lines = without_serials(with_compact_dates(lines))
    stub_end = None if _is_footer(lines, grid) else _stub_end(lines)
    if stub_end is None:
        return None
    rows = _rows(lines, stub_end, min(line[0].left for line in lines if line))
    points = _column_points(rows)
    if len(rows) * len(points) > MAX_SHEET_AREA:
        raise InputError(f"A table has more than {MAX_SHEET_AREA:,} places for cells. Split it up.")
    for row in rows:
        if row.kind == "data":
            row.values = {bisect_left(points, e.cell.column) + 1: e for e in row.entries}
        elif row.kind == "head":
            _place_heads(row, points)
    first = next((i for i, row in enumerate(rows) if row.kind == "data"), None)
    if first is None:
        return None
    _join_staggered(rows, len(points))
    header_rows = max((i + 1 for i in range(first) if rows[i].kind == "head"), default=0)
    return Layout(rows, len(points) + 1, header_rows)


def _stub_end(lines: list[list[Entry]]) -> int | None:
    """The grid column at which the values begin."""
    top = next(filter(None, lines), [])
    is_headed = len(top) > 2 and not any(entry.is_amount for entry in top)
    lines = [line for line in lines if any(entry.is_amount for entry in line)]
    if not lines or _is_contents(lines):
        return None
    margin = min(line[0].left for line in lines)
    has_stub = any(line[0].left == margin and not line[0].is_amount for line in lines)
    if not (has_stub or (is_headed and all(line[-1].is_amount for line in lines))) and all(
        len(line) > 1 and _NUMBERING.fullmatch(line[0].cell.text) and not line[1].is_value
        for line in lines
    ):
        return None  # Numbered paragraphs or footnotes.
    starts = (e.left for line in lines for e in line if e.is_amount or e.cell.text == "—")
    return min((start for start in starts if start > margin or not has_stub), default=None)


def _is_footer(lines: list[list[Entry]], grid: Grid) -> bool:
    """One line on a page, whose only number could be the page's."""
    filled = [line for line in lines if line]
    numbers = [entry.cell.text for entry in filled[0] if entry.number] if len(filled) == 1 else []
    return grid.page is not None and len(numbers) == 1 and numbers[0].isdigit()


def _is_contents(lines: list[list[Entry]]) -> bool:
    """A table of contents has items and pages."""
    return 2 * sum(_ITEM.match(line[0].cell.text) is not None for line in lines) > len(lines)


def _rows(lines: list[list[Entry]], stub_end: int, margin: int) -> list[Row]:
    rows: list[Row] = []
    heads: set[tuple[str, ...]] = set()
    after_blank = in_body = False
    for line in lines:
        if not line:
            after_blank = True
            continue
        size = 0
        while size < len(line) and _is_in_stub(line[size], stub_end, margin):
            size += 1
        stub, entries = [entry.cell for entry in line[:size]], line[size:]
        if (
            stub_end == margin
            and len(entries) > 1
            and entries[0].is_value
            and not entries[1].is_value
        ):
            # A bridge may put its amounts first: "$ 1,250 | Lower unit costs".
            stub = [entries.pop(1).cell]
        row = Row("heading", stub, entries, after_blank)
        if entries:
            words = tuple(entry.cell.text for entry in entries)
            is_data = _is_data(row, in_body) or (not in_body and _only_looks_dated(row, rows))
            row.kind = "data" if words not in heads and is_data else "head"
            heads.update([words] if row.kind == "head" else [])
            in_body = row.kind == "data"
        rows.append(row)
        after_blank = False
    _join_centred_label(rows)
    _promote_numeric_heads(rows)
    return rows


def _join_centred_label(rows: list[Row]) -> None:
    """A label set halfway down a cell of two lines comes between the amount and its aside."""
    for index, window in reversed([*enumerate(zip(rows, rows[1:], rows[2:], strict=False))]):
        amount, label, aside = window
        if (
            (amount.kind, label.kind, aside.kind) == ("data", "heading", "head")
            and not (amount.stub or aside.stub)
            and all(_ASIDE.fullmatch(entry.cell.text) for entry in aside.entries)
        ):
            amount.stub = label.stub
            del rows[index + 1 : index + 3]


def _join_staggered(rows: list[Row], width: int) -> None:
    """Beside a wrapped label or a long list of notes, a row's amounts may stand on two lines."""
    heads = (row.values.items() for row in rows[:_HEAD_ROWS] if row.kind == "head")
    notes = {column for head in heads for column, e in head if _NOTES.fullmatch(e.cell.text)}
    data = [row for row in rows if row.kind == "data"]
    whole = set(range(1, width + 1)) - notes
    if not notes or 2 * sum(whole <= row.values.keys() for row in data) < len(data):
        return
    for row, below in zip(rows, [*rows[1:], None], strict=True):
        own = row.values.keys() - notes
        if row.kind != "data" or own == whole:
            continue
        if not own:
            row.kind = "heading"
        elif below and own == whole - below.values.keys() and _goes_on(row, below):
            below.values = dict(sorted((row.values | below.values).items()))
            below.entries = list(below.values.values())
            row.kind, row.values, row.entries = "heading", {}, []


def _goes_on(row: Row, below: Row) -> bool:
    is_named = below.stub_text[:1].islower() if row.stub else bool(below.stub)
    return below.kind == "data" and is_named


def _is_in_stub(entry: Entry, stub_end: int, margin: int) -> bool:
    if entry.left >= stub_end:
        return False
    # A head may start in the spacer before its column, and a title may run across the table.
    return (
        entry.right <= stub_end or entry.left == margin or 2 * stub_end > entry.left + entry.right
    )


def _is_data(row: Row, in_body: bool) -> bool:
    if not in_body and is_only_a_note(row.stub_text):
        return False
    values = [entry for entry in row.entries if entry.is_value]
    years = [entry.number.number for entry in values if entry.number and entry.is_year]
    if len(values) > len(years):
        amounts = [entry for entry in values if entry.is_amount]
        # "2024 | 2023 | (1)" and "2024 | - | 2025" are heads.
        marks_only = all(_MARK.fullmatch(entry.cell.text) for entry in amounts)
        return in_body or bool(row.stub and not years) or not marks_only
    if not in_body or not row.stub:
        return False
    if years:
        return len(years) == 1 or max(years) - min(years) > len(years) + 1
    return (
        not any(entry.cell.bold or YEAR.search(entry.cell.text) for entry in row.entries)
        or len(row.entries) == 1
    )


def _only_looks_dated(row: Row, above: list[Row]) -> bool:
    """Straight under "2024 | 2023", the row "Revenue | 2010 | 1985" holds amounts."""
    pair = (row, *above[-1:])
    are_years = len(pair) == 2 and all(entry.is_year for each in pair for entry in each.entries)
    is_alike = are_years and len(pair[1].entries) == len(row.entries)
    return is_alike and names_an_amount(row.stub_text.lower())


def _promote_numeric_heads(rows: list[Row]) -> None:
    """A first row without a stub, such as "-100 bps | +100 bps", heads the rows below it."""
    data = [row for row in rows if row.kind == "data"]
    if len(data) < 2 or data[0].stub or not data[1].stub or data[0].entries[0].cell.tags:
        return
    numbers = [entry.number for entry in data[0].entries]
    if any(entry.cell.text[:1] in CURRENCY_SIGNS and entry.is_value for entry in data[0].entries):
        return
    if all(n is None or (n.unit == "fraction" and not n.decimals) for n in numbers):
        data[0].kind = "head"


def _column_points(rows: list[Row]) -> list[int]:
    """The fewest grid columns such that every entry of a data row covers one."""
    spans = {(e.right, e.cell.column) for row in rows if row.kind == "data" for e in row.entries}
    points: list[int] = []
    for right, left in sorted(spans):
        if not points or points[-1] < left:
            points.append(right - 1)
    return points


def _place_heads(row: Row, points: list[int]) -> None:
    strays = []
    for entry in row.entries:
        first, last = bisect_left(points, entry.left), bisect_left(points, entry.right)
        row.values.update(dict.fromkeys(range(first + 1, last + 1), entry))
        if first == last and first < len(points) and points[first] - entry.right < 1:
            strays.append((first + 1, entry))
    # A head may stand over the currency sign instead of the digits.
    for column, entry in strays:
        row.values.setdefault(column, entry)
