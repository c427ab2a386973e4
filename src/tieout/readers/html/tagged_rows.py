"""Grids for a tagged page that has no tables, and places each figure by coordinates.

The tags take the place of the layout: a concept is a row, and a period is a column.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby

from tieout.readers.blocks import Block, Cell, Grid, Tag, Text
from tieout.text.period import Period

_Line = tuple[str, list[Cell]]
_Column = tuple[Period | None, tuple[str, ...]]

_WORD = re.compile(r"[^\W\d]{3}")
_NOTE_NUMBERS = re.compile(r"(?:\s+\(?\d{1,2}(?:[.,] ?\d{1,2})*\)?)*[\s($€£¥−–-]*$")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LONGEST_LABEL = 160


def with_tagged_rows(blocks: list[Block]) -> list[Block]:
    grids = (block for block in blocks if isinstance(block, Grid))
    if any(cell.tags for grid in grids for row in grid.rows for cell in row):
        return blocks
    result: list[Block] = []
    lines: list[_Line] = []
    for piece in _pieces(blocks):
        if isinstance(piece, tuple):
            lines.append(piece)
        else:
            result += [*_grids(lines), piece]
            lines = []
    return [*result, *_grids(lines)]


def _pieces(blocks: Sequence[Block]) -> Iterator[Block | _Line]:
    """The blocks, with each label and the wordless texts after it as lines if they hold tags."""
    runs: list[list[Block]] = []
    for block in blocks:
        is_wordless = isinstance(block, Text) and not _WORD.search(block.text)
        if runs and is_wordless and isinstance(runs[-1][0], Text):
            runs[-1].append(block)
        else:
            runs.append([block])
    for run in runs:
        yield from _lines([each for each in run if isinstance(each, Text)]) or run


def _lines(texts: list[Text]) -> list[_Line]:
    if not any(text.tags for text in texts):
        return []
    whole = " ".join(text.text for text in texts)
    cells: list[Cell] = []
    label, end = "", 0
    offsets = accumulate((len(text.text) + 1 for text in texts), initial=0)
    for text, offset in zip(texts, offsets, strict=False):
        for tag in text.tags:
            found = whole.find(tag.lead + tag.printed, max(end - len(tag.lead), offset))
            if found < 0 or not tag.period:
                return []
            start = found + len(tag.lead)
            if not cells:
                label = whole[:start]
            before, end = whole[end:start], start + len(tag.printed)
            cells.append(Cell(_signed(tag, before, whole[end : end + 2]), 0, tags=(tag,)))
    is_prose = _WORD.search(whole, len(label)) or (len(cells) == 1 and texts[0].tags)
    if is_prose or len(label) > _LONGEST_LABEL:
        return []
    concepts: dict[str, list[Cell]] = {}
    for cell in cells:
        concepts.setdefault(cell.tags[0].concept, []).append(cell)
    if len(concepts) == 1:
        return [(_NOTE_NUMBERS.sub("", label), cells)]
    # The page is drawn column by column, so the words before a figure are not its label.
    return [(_spelled(concept), each) for concept, each in concepts.items()]


def _signed(tag: Tag, before: str, after: str) -> str:
    is_bracketed = before.rstrip(" $€£¥").endswith("(") and ")" in after
    if is_bracketed or before.endswith(("-", "−", "–")):
        return f"({tag.printed})" if is_bracketed else f"-{tag.printed}"
    return tag.printed


def _spelled(name: str) -> str:
    return _HUMP.sub(" ", name.rpartition(":")[2].removesuffix("Member")).capitalize()


def _grids(lines: list[_Line]) -> Iterator[Grid]:
    for _, group in groupby(lines, key=lambda line: {*map(_column, line[1])}):
        alike = list(group)
        columns = {c: at for at, c in enumerate(dict.fromkeys(map(_column, alike[0][1])), 1)}
        rows = [[Cell(_head(each), at) for each, at in columns.items()]]
        for label, cells in alike:
            by_column = {columns[_column(cell)]: cell for cell in cells}
            placed = [Cell(c.text, at, tags=c.tags) for at, c in sorted(by_column.items())]
            rows.append([Cell(label or _spelled(cells[0].tags[0].concept), 0), *placed])
        yield Grid(rows)


def _column(cell: Cell) -> _Column:
    return cell.tags[0].period, cell.tags[0].members


def _head(column: _Column) -> str:
    period, members = column
    return " ".join((*map(_spelled, members), period.describe() if period else ""))
