"""Cutting a sheet into titles, tables and notes."""

import re
from bisect import bisect_right
from collections import Counter
from dataclasses import replace

from tieout.readers.blocks import Block, Cell, Grid, Text
from tieout.readers.scales import scale_note
from tieout.readers.sheets.lengths import with_lengths
from tieout.readers.sheets.pivot import with_periods_across
from tieout.report.numbers import parse_number
from tieout.report.periods import find_periods

Row = list[Cell]

_SPACE_WIDTH = 4.0
_LONGEST_TITLE = 120
_YEAR = re.compile(r"(?:19|20)\d\d")
_INVISIBLE = re.compile("[\u200b-\u200d\u2060\ufeff\xad\x1a]")
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|'([-+(\d][^']*)""")
_MIDNIGHT = re.compile(
    r"(?<=\d)[ T]0?0:00(?::00(?:\.0+)?)?(?:Z|\+00:?00)?$|(?<=\d) 12:00(?::00)? AM$"
)
_UNNAMED = re.compile(r"Unnamed: \d+(?:_level_\d)?")


def cell_text(raw: str) -> str:
    """On one line, without what spreadsheets and data frames add when they export."""
    text = " ".join(_INVISIBLE.sub("", raw).split())
    if kept := _KEPT_AS_TEXT.fullmatch(text):
        text = kept[1] or kept[2] or ""
    return "" if _UNNAMED.fullmatch(text) else _MIDNIGHT.sub("", text)


def indent_of(raw: str) -> float:
    return _SPACE_WIDTH * (len(raw) - len(raw.lstrip()))


def is_amount(cell: Cell) -> bool:
    """A number, unless it could be the year that heads a column."""
    return parse_number(cell.text) is not None and not _YEAR.fullmatch(cell.text)


def sheet_blocks(rows: list[Row], sheet: str | None) -> list[Block]:
    """Tables may stand side by side or below one another, each with its titles and notes."""
    blocks: list[Block] = []
    for strip in _side_by_side(rows):
        for part in _one_below_another(strip):
            blocks += _table_blocks(part, sheet)
    return blocks


def _has_amounts(row: Row) -> bool:
    return any(map(is_amount, row[1:])) or (len(row) == 1 and is_amount(row[0]))


def _side_by_side(rows: list[Row]) -> list[list[Row]]:
    """A new table starts where labels follow an empty column, with numbers on either side."""
    amounts: Counter[int] = Counter()
    labels: Counter[int] = Counter()
    for row in filter(_has_amounts, rows):
        for cell, following in zip(row, [*row[1:], None], strict=True):
            amounts[cell.column] += is_amount(cell)
            labels[cell.column] += _is_label(cell) and bool(following and is_amount(following))
    used = {cell.column for row in rows if len(row) > 1 for cell in row}
    first = min((column for column, n in amounts.items() if n), default=0)
    starts = sorted(
        column
        for column, n in labels.items()
        if column > first and n > amounts[column] and column - 1 not in used
    )
    if not starts:
        return [rows]
    strips: list[list[Row]] = [[[] for _ in rows] for _ in range(len(starts) + 1)]
    for index, row in enumerate(rows):
        for cell in row:
            strips[bisect_right(starts, cell.column)][index].append(cell)
    return strips


def _is_label(cell: Cell) -> bool:
    return sum(map(str.isalpha, cell.text)) > 2 and not is_amount(cell)


def _one_below_another(rows: list[Row]) -> list[list[Row]]:
    """A new table starts after a blank row, where column heads come before the next numbers."""
    parts: list[list[Row]] = [[]]
    gap: list[Row] = []
    margin = _margin(rows)
    for row in rows:
        if not _has_amounts(row):
            gap.append(row)
            continue
        heads = [index for index, line in enumerate(gap) if _is_head(line, margin)]
        if parts[-1] and heads and [] in gap[: heads[-1]]:
            parts[-1] += gap[: gap.index([])]
            parts.append(gap[gap.index([]) :])
        else:
            parts[-1] += gap
        parts[-1].append(row)
        gap = []
    parts[-1] += gap
    return parts


def _margin(rows: list[Row]) -> int:
    """The column before which the labels start and after which the heads do."""
    starts = [row[0].column for row in rows if len(row) > 1 and _has_amounts(row)]
    return max(starts, default=0)


def _is_head(row: Row, margin: int) -> bool:
    heads = [cell.text for cell in row if cell.column > margin]
    return any(map(find_periods, heads)) or sum(text[0].isalpha() for text in heads) > 1


def _table_blocks(rows: list[Row], sheet: str | None) -> list[Block]:
    body = [index for index, row in enumerate(rows) if _has_amounts(row)]
    if not body:
        return [_text(row) for row in rows if row]
    top = _top_of_heads(rows[: body[0]], _margin(rows))
    end = body[-1] + 1
    while end < len(rows) and len(rows[end]) > 1:
        end += 1
    above, below = ([_text(row) for row in part if row] for part in (rows[:top], rows[end:]))
    # People put "Amounts in thousands" under a table as often as over it.
    scales = [text for text in below if scale_note(text.text) and not text.text.startswith("(1")]
    if any(scale_note(text.text) for text in above):
        scales = []
    notes = [replace(text, heading=False) for text in below if text not in scales]
    table = rows[top:end]
    caption, pivoted = with_periods_across(table) or ([], _from_first_column(table))
    return [*above, *scales, *caption, Grid(with_lengths(pivoted, above), sheet=sheet), *notes]


def _top_of_heads(rows: list[Row], margin: int) -> int:
    """Where the heads begin among the rows before the first numbers, below any titles."""
    heads = [index for index, row in enumerate(rows) if row and row[-1].column > margin]
    if not heads:
        return len(rows)
    top = heads.pop()
    while heads and not _is_property(rows[heads[-1]], margin):
        if heads[-1] < top - 1 and rows[heads[-1]][0].column <= margin:
            break
        top = heads.pop()
    return top


def _is_property(row: Row, margin: int) -> bool:
    """A line such as "Exported: | 3 May 2024", which heads no column."""
    if len(row) != 2 or row[0].column > margin:
        return False
    spans_time = any(mention.months for mention in find_periods(row[1].text))
    return not spans_time


def _from_first_column(rows: list[Row]) -> list[Row]:
    left = min(row[0].column for row in rows if row)
    if left == 0:
        return rows
    return [[replace(cell, column=cell.column - left) for cell in row] for row in rows]


def _text(row: Row) -> Text:
    text = " ".join(cell.text for cell in row)
    return Text(text, heading=len(text) <= _LONGEST_TITLE and not text.endswith("."))
