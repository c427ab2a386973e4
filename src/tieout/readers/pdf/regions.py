"""Tell the lines of tables from the lines of prose, across the ends of pages."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from tieout.readers.pdf.columns import Column, find_columns, is_row, line_up
from tieout.readers.pdf.heads import LEADING, are_aligned, is_note, wraps_to
from tieout.readers.pdf.labels import is_drawn_within
from tieout.readers.pdf.phrases import PERIOD_WORDS, SCALE_WORDS, Line, Phrase

WIDEST_ROW_GAP = 4.0
WIDEST_HEAD_GAP = 2.6
MOST_LABEL_LINES = 8
MOST_HEAD_LINES = 20
LONGEST_HEAD = 90
CENTRED = 1.0
SHORTEST_SENTENCE = 45
MOST_BANNER_LINES = 4

_SENTENCE = re.compile(r"\b(?:[Tt]he following|as follows|tables? below)\b|[ -][a-z\d]{4,}\.$")


@dataclass(slots=True)
class Section:
    """Rows that share their columns, with the lines of heads above them."""

    heads: list[Line]
    body: list[Line]
    columns: list[Column]
    moved: bool = False
    """Facing pages have different margins, so a table's columns can move as it goes on."""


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
        section = _section(above, lines[start:end])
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


def _section(above: list[Line], body: list[Line]) -> Section:
    """Climb from the first row, past any labels, to the top of the column heads."""
    columns = find_columns([line for line in body if is_row(line)])
    left, edge = min(line.left for line in body), _first_figures(columns).right
    lines = above + body
    heads: list[int] = []
    for index in reversed(range(len(above))):
        line, below = lines[index], lines[index + 1]
        gap = line.gap_to(below)
        if (gap or 0) > (WIDEST_HEAD_GAP if heads else WIDEST_ROW_GAP):
            break
        if not heads and line.page == body[0].page and _is_part_of(line, body[0]):
            continue
        if (heads and _opens_head(line, below)) or (
            _is_head(line, left, columns) and (gap is not None or _looks_like_heads(line))
        ):
            heads.append(index)
        elif line.right > edge - line.height or (heads and not _is_among_heads(lines, index, left)):
            break
    for position in reversed(range(len(heads))):
        line, below = lines[heads[position] : heads[position] + 2]
        if not _is_title(line, left, columns, alone=position == 0):
            break
        # A head may chance to be central too, but then it sits close on the heads below.
        if (line.gap_to(below) or 0) > LEADING or line.left < columns[0].left - 3 * line.height:
            del heads[position:]
    if not heads:
        return Section([], lines[_start_of_label(lines, len(above), edge) :], columns)
    return Section(lines[heads[-1] : heads[0] + 1], lines[heads[0] + 1 :], columns)


def _first_figures(columns: list[Column]) -> Column:
    return next((column for column in columns if column.figures), columns[0])


def _is_part_of(line: Line, row: Line) -> bool:
    """Whether the line opens cells of the row that wrap."""
    orders = {phrase.order for phrase in row.phrases if not phrase.figure}
    return is_drawn_within(line, row) and all(p.last_order + 1 in orders for p in line.phrases)


def _opens_head(line: Line, below: Line) -> bool:
    first = line.phrases[0]
    return (
        len(below.phrases) > 1
        and not first.text.endswith((":", "."))
        and any(
            phrase.order == first.last_order + 1 and wraps_to(first, phrase)
            for phrase in below.phrases
        )
        and first.right < below.phrases[-1].left
    )


def _looks_like_heads(line: Line) -> bool:
    return len(line.phrases) > 1 or bool(PERIOD_WORDS.search(line.text)) or is_note(line.phrases[0])


def _is_among_heads(lines: list[Line], index: int, left: float) -> bool:
    """Whether a line over the labels, such as "(in millions)", has heads right above it."""
    if index == 0:
        return False
    above, line = lines[index - 1], lines[index]
    gap = above.gap_to(line)
    clear = above.phrases[-1].left > line.right or above.top + above.height / 2 > line.top - 1
    return gap is not None and gap < LEADING and clear and above.right > left


def _is_head(line: Line, left: float, columns: list[Column]) -> bool:
    last, first_column = line.phrases[-1], columns[0].left
    if last.right < first_column or last.left < left + 2 * line.height:
        return False
    if line.left > columns[-1].right + line.height:
        return False
    if len(line.phrases) > 1:
        return len(last.text) < LONGEST_HEAD
    return last.left > (left + first_column) / 2 and last.centre > first_column - 3 * line.height


def _is_title(line: Line, left: float, columns: list[Column], alone: bool) -> bool:
    """Whether the top line is centred on the whole table, or is a caption with its scale."""
    first, last = line.phrases[0], line.phrases[-1]
    if len(line.phrases) > 1:
        return (
            len(line.phrases) == 2 and is_note(last) and first.left < columns[0].left and not alone
        )
    if columns[0].left - left < 4 * line.height:
        return False
    centred = abs(last.centre - (left + columns[-1].right) / 2) < CENTRED * line.height
    over_figures = last.left > columns[0].left - line.height
    worded = PERIOD_WORDS.search(last.text) or SCALE_WORDS.search(last.text)
    return centred and not (over_figures and (alone or bool(worded)))


def _start_of_label(lines: list[Line], start: int, edge: float) -> int:
    """In a table with no heads, the first row's label may begin on the lines above."""
    while start > 0 and lines[start].text[0].islower() and lines[start - 1].right < edge:
        start -= 1
    return start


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
    edge = max(_first_figures(part.columns).right for part in (last, section))
    if all(_may_be_in_body(line, edge) for line in between):
        breaks = any(above.gap_to(below) is None for above, below in pairwise(lines))
        return aligned or (as_many and breaks)
    # A long heading may run across the columns.
    is_banner = len(between) <= MOST_BANNER_LINES and widest_gap <= WIDEST_HEAD_GAP
    return is_banner and as_many and len(section.columns) > (1 if aligned else 3)
