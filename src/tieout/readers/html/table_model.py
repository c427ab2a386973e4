"""Where a browser draws each cell of a table."""

import re
from collections.abc import Iterator
from functools import lru_cache

from selectolax.lexbor import LexborNode

from tieout.errors import InputError
from tieout.readers.html.styles import Style, read_style, style_of
from tieout.readers.limits import MAX_SPAN

PlacedCell = tuple[LexborNode, Style, int, int]
"""A cell with its style, its first column and the number of columns that it spans."""

_INTEGER = re.compile(r"\s*\+?0*([0-9]{1,9})")
_ALL_ROWS = 10**9
_ORDER = {"thead": 0, "tbody": 1, "tfoot": 2}


def drawn_rows(table: LexborNode) -> Iterator[tuple[Style, list[PlacedCell]]]:
    """Each row's style, and those of its cells that show something."""
    parts = [(part, style) for part in table.iter() if not (style := style_of(part)).removed]
    collapsed = _collapsed_columns([part for part in parts if part[0].tag == "colgroup"])
    for group, group_style in _row_groups(parts):
        # No cell spans out of its group.
        covered: dict[int, tuple[int, int]] = {}
        rows = (
            (row, style)
            for row in group.iter()
            if row.tag == "tr" and not (style := style_of(row)).removed
        )
        for index, (row, style) in enumerate(rows):
            cells = _placed(row, index, covered)
            if cells is None or style.hidden or group_style.hidden:
                continue
            if collapsed:
                cells = [c for c in cells if not collapsed.issuperset(range(c[2], c[2] + c[3]))]
            yield style, cells


def _row_groups(parts: list[tuple[LexborNode, Style]]) -> list[tuple[LexborNode, Style]]:
    """The first head is drawn at the top and the first foot at the bottom, wherever they stand."""
    moved = dict(_ORDER)
    ranked = [(moved.pop(p[0].tag or "", 1), p) for p in parts if p[0].tag in _ORDER]
    return [part for _, part in sorted(ranked, key=lambda pair: pair[0])]


def _placed(
    row: LexborNode, index: int, covered: dict[int, tuple[int, int]]
) -> list[PlacedCell] | None:
    """`covered` holds, by first column, the width and last row of cells that span rows."""
    cells, column = [], 0
    for node in row.iter():
        attributes = node.attributes
        style = read_style(attributes.get("style") or "")
        if style.removed or "hidden" in attributes or node.tag not in ("td", "th"):
            continue
        while covered and column in covered and covered[column][1] >= index:
            column += covered[column][0]
        span = _width(attributes["colspan"]) if "colspan" in attributes else 1
        if "rowspan" in attributes:
            covered[column] = span, index + (_integer(attributes["rowspan"]) or _ALL_ROWS) - 1
        if node.first_child is not None and not style.hidden:
            cells.append((node, style, column, span))
        column += span
    return cells if column or covered else None


def _collapsed_columns(groups: list[tuple[LexborNode, Style]]) -> set[int]:
    """Of all that a `col` can say, only `visibility: collapse` takes its cells from view."""
    collapsed: set[int] = set()
    column = 0
    for group, group_style in groups:
        for node in list(group.iter()) or [group]:
            style = style_of(node)
            span = 0 if style.removed else _width(node.attributes.get("span"))
            if (style.collapsed or group_style.collapsed) and column < MAX_SPAN:
                collapsed.update(range(column, column + span))
            column += span
    return collapsed


def _integer(text: str | None) -> int:
    match = _INTEGER.match(text or "")
    return int(match[1]) if match else 1


@lru_cache(maxsize=256)
def _width(text: str | None) -> int:
    if _integer(text) > MAX_SPAN:
        raise InputError(
            f"A table cell spans more than {MAX_SPAN:,} columns. "
            "Open the file in a browser and print it to PDF."
        )
    return _integer(text) or 1
