"""Mark the facts that were recognised in pictures, and those that could not be read for sure."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from tieout.readers.blocks import Block, Grid, ScanMarks, Text
from tieout.report.records import Box, Fact, Report

UNCLEAR = "it is not clearly legible"
UNCLEAR_HEAD = "a date in the heads of its table is not clearly legible"
_YEAR = re.compile(r"(?<![\d,.])\d{4}(?![\d,.])")


def marked(report: Report, blocks: Sequence[Block], marks: ScanMarks) -> Report:
    unclear: dict[int | None, list[Text]] = defaultdict(list)
    for figure in marks.unclear:
        unclear[figure.page].append(figure)
    grids = (block for block in blocks if isinstance(block, Grid))
    undated = {place for grid in grids for place in _under_unclear_dates(grid, unclear)}

    def doubt(fact: Fact, page: int) -> str | None:
        box = fact.location.box
        if (page, box) in undated:
            return UNCLEAR_HEAD
        if fact.location.table is not None and box:
            return UNCLEAR if any(_lies_in(figure, box) for figure in unclear[page]) else None
        # A paragraph has one box, on the page where it starts.
        near = (*unclear[page], *unclear[page + 1])
        return UNCLEAR if any(_has_digits_of(figure, fact) for figure in near) else None

    facts = (
        replace(fact, recognised=True, doubt=doubt(fact, page))
        if (page := fact.location.page or 0) in marks.pages
        else fact
        for fact in report.facts
    )
    return replace(report, facts=tuple(facts))


def _under_unclear_dates(
    grid: Grid, unclear: Mapping[int | None, Sequence[Text]]
) -> list[tuple[int | None, Box]]:
    """The page and box of each cell of a grid, if one of its heads has an unclear year."""
    cells = [(c, c.page or grid.page, c.box) for row in grid.rows for c in row if c.box]
    is_unclear = any(
        _YEAR.search(figure.text) and _lies_in(figure, box)
        for cell, page, box in cells
        for figure in (unclear[page] if cell.column else ())
    )
    return [(page, box) for _, page, box in cells] if is_unclear else []


def _lies_in(figure: Text, box: Box) -> bool:
    left, top, right, bottom = figure.box or box
    return box[0] <= (left + right) / 2 <= box[2] and box[1] <= (top + bottom) / 2 <= box[3]


def _has_digits_of(figure: Text, fact: Fact) -> bool:
    read = set(re.findall(r"\d+", figure.text))
    return bool(own := set(re.findall(r"\d+", fact.printed))) and own <= read
