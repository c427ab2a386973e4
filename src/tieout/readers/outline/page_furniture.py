"""Page numbers, running heads and lists of exhibits, which hold neither facts nor headings."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, islice

from tieout.readers.blocks import Block, Grid, Text
from tieout.readers.outline.headings import AMOUNT, LONGEST_HEADING, names_a_statement
from tieout.readers.tables.head_times import is_only_a_period
from tieout.readers.tables.scale_notes import scale_note

_RUNNING_PAGES = 4
_PAGE_MARK = re.compile(
    r"(?:page )?[-–\s]*(?:[a-z]{1,2}-)?\d{1,3}[-–\s.]*(?:of \d+)?"
    r"|table of contents|index|back to contents",
    re.IGNORECASE,
)
_EXHIBITS = re.compile(r"exhibits?(?: ?(?:no\.?|number|#))?", re.IGNORECASE)
_DIGITS = re.compile(r"\d+")


def without_page_furniture(blocks: Sequence[Block]) -> list[Block]:
    """A scale that is repeated at the head of every page is kept, and marked as running."""
    edges = _at_page_edges(blocks)
    shapes = [_DIGITS.sub("0", block.text) for block in edges]
    counts = Counter(shapes)
    seen: set[str] = set()
    changed: dict[int, Text | None] = {}
    for block, shape in zip(edges, shapes, strict=True):
        text = block.text
        if _PAGE_MARK.fullmatch(text):
            changed[id(block)] = None
        elif counts[shape] < _RUNNING_PAGES or names_a_statement(text) or is_only_a_period(text):
            continue
        elif scale_note(text):
            changed[id(block)] = replace(block, running=True)
        elif (shape in seen or shape != text) and not AMOUNT.search(text):
            changed[id(block)] = None
        seen.add(shape)
    return [kept for block in blocks if (kept := changed.get(id(block), block))]


def lists_exhibits(grid: Grid) -> bool:
    return any(_EXHIBITS.fullmatch(row[0].text) for row in islice(filter(None, grid.rows), 3))


def _around_page_marks(blocks: Sequence[Block]) -> list[Text]:
    """HTML has no pages, but a filing keeps their numbers, with its running heads beside them."""
    texts = [b if isinstance(b, Text) and len(b.text) <= LONGEST_HEADING else None for b in blocks]
    marks = [n for n, line in enumerate(texts) if line and _PAGE_MARK.fullmatch(line.text)]
    near = sorted({n for mark in marks for n in range(max(mark - 1, 0), mark + 4)})
    lines = (texts[n] for n in near if n < len(texts)) if len(marks) >= _RUNNING_PAGES else ()
    return [line for line in lines if line and not line.tags]


def _at_page_edges(blocks: Sequence[Block]) -> list[Text]:
    if not any(block.page for block in blocks):
        return _around_page_marks(blocks)
    edges: list[Text] = []
    for page, run in groupby(blocks, key=lambda block: block.page):
        on_page = list(run)
        ends = on_page[:4] + on_page[4:][-2:] if page else []
        edges += [b for b in ends if isinstance(b, Text) and len(b.text) <= LONGEST_HEADING]
    return edges
