"""Cutting a sheet into titles, tables and notes."""

import re
from bisect import bisect_right
from collections import Counter
from dataclasses import replace
from itertools import takewhile

from tieout.readers.blocks import Block, Cell, Grid, Text
from tieout.readers.sheets.bare_rates import with_percent_signs
from tieout.readers.sheets.cell_text import (
    Row,
    check_area,
    has_amounts,
    is_amount,
    with_serial_dates,
)
from tieout.readers.sheets.export_wording import (
    with_dated_total,
    with_month_ranges,
    with_spaced_labels,
    with_whole_years,
)
from tieout.readers.sheets.implied_lengths import with_lengths
from tieout.readers.sheets.later_tables import lists_pay_or_prices, shares_scale
from tieout.readers.sheets.ledger_layouts import as_plain_statement, without_print_stamps
from tieout.readers.sheets.number_formats import BY_FORMAT
from tieout.readers.sheets.pivot import with_periods_across
from tieout.readers.tables.scale_notes import scale_note
from tieout.text.period_parser import find_periods

_LONGEST_TITLE = 120
_MOST_SCALE_LINES = 2
_FOOTNOTE = re.compile(r"\(\w\)|\[\w\]|\d\)")


def sheet_blocks(rows: list[Row], sheet: str | None) -> list[Block]:
    """Tables may stand side by side or below one another, each with its titles and notes."""
    check_area(len(rows) * max((row[-1].column for row in rows if row), default=0))
    rows = with_month_ranges(with_whole_years(without_print_stamps(rows)))
    blocks: list[Block] = []
    at_top: tuple[list[Text], list[Row]] | None = None
    for strip in _side_by_side(_labels_first(with_serial_dates(rows))):
        scale, scaled = at_top or ([], [])
        for part in _one_below_another(strip):
            above, table, below = _parts(part)
            if not table:
                blocks += above
                continue
            turned = with_periods_across(table)
            caption, table = turned or ([], _from_first_column(as_plain_statement(table, above)))
            table = with_lengths(with_spaced_labels(with_dated_total(table, above)), above)
            own = _scales(above) or _scales(below)
            if own or _has_scale(list(takewhile(lambda row: not has_amounts(row), table))):
                scale, scaled = own, table
            at_top = at_top or (scale, scaled)
            is_later = bool(scaled) and scaled is not table
            is_apart = is_later and lists_pay_or_prices(table)
            in_doubt = is_later and not (is_apart or shares_scale(table, above, scaled, scale))
            shown = [] if is_apart or in_doubt else scale
            titles, notes = ([t for t in texts if t not in own] for texts in (above, below))
            table = with_percent_signs(_as_shown(table, shown), above)
            grid = Grid(table, sheet=sheet, is_scale_in_doubt=in_doubt)
            blocks += [*titles, *caption, *shown, grid, *notes]
    return blocks


def _has_scale(rows: list[Row]) -> bool:
    return any(scale_note(c.text) for row in rows[:3] for c in row[:3] if not c.number)


def _as_shown(rows: list[Row], scale: list[Text]) -> list[Row]:
    """Under a scale note, a format's scaling commas only bring the numbers to that scale."""
    if scale or _has_scale(rows):
        for cell in (cell for row in rows for cell in row):
            if cell.number and cell.number.scale_word == BY_FORMAT:
                cell.number = replace(cell.number, scale=None, scale_word=None)
    return rows


def _scales(texts: list[Text]) -> list[Text]:
    notes = [text for text in texts if scale_note(text.text) and not _FOOTNOTE.match(text.text)]
    return notes[-_MOST_SCALE_LINES:]


def _labels_first(rows: list[Row]) -> list[Row]:
    """Where the labels close each row instead of opening it, the columns are reversed."""
    body = [row for row in rows if len(row) > 1 and has_amounts(row)]
    closing = {row[-1].column for row in body}
    if len(closing) != 1 or not all(is_amount(row[0]) and _is_label(row[-1]) for row in body):
        return rows
    last = max(row[-1].column + row[-1].span for row in rows if row)
    return [[replace(c, column=last - c.column - c.span) for c in reversed(row)] for row in rows]


def _side_by_side(rows: list[Row]) -> list[list[Row]]:
    """A new table starts where labels follow an empty column, with numbers on either side."""
    amounts: Counter[int] = Counter()
    labels: Counter[int] = Counter()
    for row in filter(has_amounts, rows):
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
        if not has_amounts(row):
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
    starts = [row[0].column for row in rows if len(row) > 1 and has_amounts(row)]
    return max(starts, default=0)


def _is_head(row: Row, margin: int) -> bool:
    heads = [cell.text for cell in row if cell.column > margin and cell.text.lower() != "n/a"]
    return any(map(find_periods, heads)) or sum(text[0].isalpha() for text in heads) > 1


def _parts(rows: list[Row]) -> tuple[list[Text], list[Row], list[Text]]:
    """The titles, the table and the notes."""
    body = [index for index, row in enumerate(rows) if has_amounts(row)]
    if not body:
        return [_text(row) for row in rows if row], [], []
    top = _top_of_heads(rows[: body[0]], _margin(rows))
    end = body[-1] + 1
    while end < len(rows) and len(rows[end]) > 1:
        end += 1
    notes = [replace(_text(row), heading=False) for row in rows[end:] if row]
    return [_text(row) for row in rows[:top] if row], rows[top:end], notes


def _top_of_heads(rows: list[Row], margin: int) -> int:
    """Where the heads begin among the rows before the first numbers, below any titles."""
    heads = [index for index, row in enumerate(rows) if row and row[-1].column > margin]
    if not heads:
        return len(rows)
    dating = [i for i in heads if _is_head(rows[i], margin) and not _is_property(rows[i], margin)]
    top = max(dating, default=heads[-1])
    heads = [index for index in heads if index < top]
    while heads and not _is_property(rows[heads[-1]], margin):
        between = rows[heads[-1] + 1 : top]
        if any(between) or (between and rows[heads[-1]][0].column <= margin):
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
