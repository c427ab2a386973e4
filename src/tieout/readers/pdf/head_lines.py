"""Find the lines of column heads above a run of rows."""

from dataclasses import dataclass

from tieout.readers.pdf.phrases import PERIOD_WORDS, SCALE_WORDS, Line
from tieout.readers.pdf.table_columns import Column, find_columns, is_row
from tieout.readers.pdf.wrapped_heads import LEADING, is_note, wraps_to
from tieout.readers.pdf.wrapped_labels import is_drawn_within

WIDEST_ROW_GAP = 4.0
WIDEST_HEAD_GAP = 2.6
LONGEST_HEAD = 90
CENTRED = 1.0
SENTENCE_WORDS = 8


@dataclass(slots=True)
class Section:
    """Rows that share their columns, with the lines of heads above them."""

    heads: list[Line]
    body: list[Line]
    columns: list[Column]
    moved: bool = False
    """Facing pages have different margins, so a table's columns can move as it goes on."""


def section_of(above: list[Line], body: list[Line]) -> Section:
    """Climb from the first row, past any labels, to the top of the column heads."""
    columns = find_columns([line for line in body if is_row(line)])
    left, edge = min(line.left for line in body), first_figures(columns).right
    lines = above + body
    heads = _without_title(lines, _head_lines(lines, len(above), left, columns), left, columns)
    if not heads:
        return Section([], lines[_start_of_label(lines, len(above), edge) :], columns)
    return Section(lines[heads[-1] : heads[0] + 1], lines[heads[0] + 1 :], columns)


def _head_lines(lines: list[Line], first_row: int, left: float, columns: list[Column]) -> list[int]:
    """Their indexes, from the lowest upwards."""
    row, edge = lines[first_row], first_figures(columns).right
    heads: list[int] = []
    for index in reversed(range(first_row)):
        line, below = lines[index], lines[index + 1]
        gap = line.gap_to(below)
        if (gap or 0) > (WIDEST_HEAD_GAP if heads else WIDEST_ROW_GAP):
            break
        if not heads and line.page == row.page and _is_part_of(line, row):
            continue
        if (heads and _opens_head(line, below)) or (
            _is_head(line, left, columns) and (gap is not None or _looks_like_heads(line))
        ):
            heads.append(index)
        elif line.right > edge - line.height or (heads and not _is_among_heads(lines, index, left)):
            break
    return heads


def _without_title(
    lines: list[Line], heads: list[int], left: float, columns: list[Column]
) -> list[int]:
    for position in reversed(range(len(heads))):
        line, below = lines[heads[position] : heads[position] + 2]
        if not _is_title(line, left, columns, alone=position == 0):
            break
        # A head may chance to be central too, but then it sits close on the heads below.
        if (line.gap_to(below) or 0) > LEADING or line.left < columns[0].left - 3 * line.height:
            heads = heads[:position]
    return heads


def first_figures(columns: list[Column]) -> Column:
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
        return len(last.text) < LONGEST_HEAD and not _is_a_sentence(line)
    return last.left > (left + first_column) / 2 and last.centre > first_column - 3 * line.height


def _is_a_sentence(line: Line) -> bool:
    """Uneven spaces can cut the line that introduces a table into what look like heads."""
    goes_on = all(phrase.text[0].islower() for phrase in line.phrases[1:])
    return goes_on and line.text.endswith((":", ".")) and line.text.count(" ") >= SENTENCE_WORDS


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
