"""Tell the lines of tables from the lines of prose, across the ends of pages."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from tieout.readers.pdf.head_lines import (
    WIDEST_HEAD_GAP,
    WIDEST_ROW_GAP,
    Section,
    first_figures,
    section_of,
)
from tieout.readers.pdf.phrases import Line, Phrase
from tieout.readers.pdf.table_columns import is_row, line_up
from tieout.readers.pdf.wrapped_heads import LEADING, are_aligned

MOST_LABEL_LINES = 8
MOST_HEAD_LINES = 20
SHORTEST_SENTENCE = 45
MOST_BANNER_LINES = 4

_SENTENCE = re.compile(r"\b(?:[Tt]he following|as follows|tables? below)\b|[ -][a-z\d]{4,}\.$")


@dataclass(frozen=True, slots=True)
class Region:
    """Prose, and the table that follows it. Either may be empty."""

    prose: list[Line]
    table: list[Section]


def split_regions(lines: list[Line]) -> list[Region]:
    regions: list[Region] = []
    done = 0
    for start, end in _bodies(lines):
        above = lines[max(done, start - MOST_HEAD_LINES) : start]
        section = section_of(above, lines[start:end])
        between = lines[done : end - len(section.body) - len(section.heads)]
        if regions and _continues(regions[-1].table[-1], between, section):
            section.body[:0] = between
            section.moved = not line_up(regions[-1].table[-1].columns, section.columns)
            regions[-1].table.append(section)
        elif section.heads or len(section.body) > 1 or _has_digits(section.body[0]):
            regions.append(Region(between, [section]))
        else:
            continue
        done = end
    return [*regions, Region(lines[done:], [])]


def _has_digits(row: Line) -> bool:
    return any(phrase.figure and any(map(str.isdigit, phrase.text)) for phrase in row.phrases)


def _bodies(lines: list[Line]) -> Iterator[tuple[int, int]]:
    """Runs of rows with nothing but labels between them, each within a page."""
    rows = [index for index, line in enumerate(lines) if is_row(line)]
    start = rows[0] if rows else 0
    for row, following in zip(rows, [*rows[1:], len(lines)], strict=False):
        if following == len(lines) or not _are_labels_between(lines[row : following + 1]):
            yield start, _end_of_body(lines, row, following)
            start = following


def _figures_edge(row: Line) -> float:
    """No label reaches this far."""
    return next(p for p in row.phrases[1:] + row.phrases if p.is_amount).right - row.height


def _are_labels_between(lines: list[Line]) -> bool:
    if len(lines) - 2 > MOST_LABEL_LINES:
        return False
    gaps = (above.gap_to(below) for above, below in pairwise(lines))
    if any(gap is None or gap > WIDEST_ROW_GAP for gap in gaps):
        return False
    edge = min(_figures_edge(lines[0]), _figures_edge(lines[-1]))
    words = [p for row in (lines[0], lines[-1]) for p in row.phrases[1:] if not p.figure]
    return all(_may_be_in_body(line, edge) or _wraps_in(line, edge, words) for line in lines[1:-1])


def _wraps_in(line: Line, edge: float, cells: list[Phrase]) -> bool:
    """Whether the line holds only more of the rows' labels and of their cells of words."""
    return line.right >= edge and all(
        phrase.right < edge or any(are_aligned(phrase, cell) for cell in cells)
        for phrase in line.phrases
    )


def _may_be_in_body(line: Line, edge: float) -> bool:
    return (line.right < edge and not _is_sentence(line)) or _is_lone_amount(line)


def _is_sentence(line: Line) -> bool:
    text = line.text
    return len(text) > SHORTEST_SENTENCE and _SENTENCE.search(text) is not None


def _is_lone_amount(line: Line) -> bool:
    return len(line.phrases) == 1 and line.phrases[0].is_amount


def _end_of_body(lines: list[Line], last_row: int, limit: int) -> int:
    """Take in what hangs below the last row: the rest of its label, or a total with no label."""
    row, end = lines[last_row], last_row + 1
    while end < limit and (gap := lines[end - 1].gap_to(lines[end])) is not None and gap < 1:
        line = lines[end]
        drawn_with_row = (
            0 < row.phrases[-1].order - line.phrases[0].order <= 2 * len(row.phrases) + 2
        )
        goes_on = drawn_with_row or line.text[0].islower()
        is_label = goes_on and gap < LEADING and line.right < _figures_edge(row)
        if not (is_label or (_is_lone_amount(line) and line.left > row.phrases[0].right)):
            break
        end += 1
    return end


def _continues(last: Section, between: list[Line], section: Section) -> bool:
    """Whether a section goes on with the table before it."""
    as_many = len(last.columns) == len(section.columns)
    aligned = line_up(last.columns, section.columns)
    lines = [last.body[-1], *between, (section.heads or section.body)[0]]
    widest_gap = max(above.gap_to(below) or 0 for above, below in pairwise(lines))
    if section.heads:
        few_heads = sum(len(line.phrases) for line in section.heads) < len(section.columns)
        return not between and widest_gap <= WIDEST_ROW_GAP and aligned and (as_many or few_heads)
    if len(between) > MOST_LABEL_LINES or any(map(_is_sentence, between)):
        return False
    edge = max(first_figures(part.columns).right for part in (last, section))
    if all(_may_be_in_body(line, edge) for line in between):
        breaks = any(above.gap_to(below) is None for above, below in pairwise(lines))
        return aligned or (as_many and breaks)
    # A long heading may run across the columns.
    is_banner = len(between) <= MOST_BANNER_LINES and widest_gap <= WIDEST_HEAD_GAP
    return is_banner and as_many and len(section.columns) > (1 if aligned else 3)
