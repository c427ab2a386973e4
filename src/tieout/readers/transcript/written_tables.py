"""The tables of a draft or a release, read by the table interpreter and placed in its text."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from tieout.readers.blocks import Block, Cell, Grid, Text
from tieout.readers.tables.grid_shape import lay_out
from tieout.report.records import Fact
from tieout.report.transcript import PlacedCell, WrittenTable

Span = tuple[int, int]


def placed(cell: Cell, start: int) -> Cell:
    """A fact keeps its cell's box, so the box carries the offsets through the interpreter."""
    return replace(cell, box=(start, start + len(cell.text), 0, 0))


def flattened(blocks: Sequence[Block]) -> tuple[str, list[Block], list[Span]]:
    """The blocks as one text, the blocks with their cells placed in it, and its headings."""
    pieces: list[str] = []
    kept: list[Block] = []
    headings: list[Span] = []
    at = 0
    for block in blocks:
        if isinstance(block, Text):
            text = block.text
            headings += [(at, at + len(text))] * (block.heading and bool(text))
            kept.append(block)
        elif holds_figures(block):
            text, grid = _as_lines(block, at)
            kept.append(grid)
        else:
            # Some transcripts are laid out as a table, with the speaker in the first column.
            text = "\n".join(cell.text for row in block.rows for cell in row)
            kept += [Text(cell.text) for row in block.rows for cell in row]
        pieces.append(text)
        at += len(text) + 2
    return "\n\n".join(pieces), kept, headings


def holds_figures(grid: Grid) -> bool:
    return lay_out(grid, decimal_comma=False) is not None


def _as_lines(grid: Grid, at: int) -> tuple[str, Grid]:
    lines, rows = [], []
    for row in grid.rows:
        cells = []
        for cell in row:
            cells.append(placed(cell, at))
            at += len(cell.text) + 1
        at += not row
        lines.append("\t".join(cell.text for cell in row))
        rows.append(cells)
    return "\n".join(lines), replace(grid, rows=rows)


def read_tables(blocks: Sequence[Block], name: str) -> tuple[WrittenTable, ...]:
    """The blocks around the tables give their titles and scales."""
    grids = [block for block in blocks if isinstance(block, Grid)]
    if not grids:
        return ()
    from tieout.readers.interpret import interpret

    report = interpret(blocks, name)
    facts: dict[int, list[Fact]] = defaultdict(list)
    for fact in report.facts:
        if fact.location.table is not None and fact.location.box:
            facts[int(fact.location.box[0])].append(fact)
    tables = []
    for grid in grids:
        rows = tuple(tuple(_cell(cell, facts) for cell in row) for row in grid.rows if row)
        read = (f.location.table for row in rows for cell in row for f in cell.facts)
        number = next(read, None)
        tables.append(WrittenTable(rows, "" if number is None else report.tables[number].title))
    return tuple(tables)


def _cell(cell: Cell, facts: dict[int, list[Fact]]) -> PlacedCell:
    assert cell.box
    start, end = int(cell.box[0]), int(cell.box[1])
    return PlacedCell(start, end, cell.column, cell.span, tuple(facts.get(start, ())))
