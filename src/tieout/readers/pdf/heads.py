"""Rows of column heads, with the heads that wrap made whole."""

from tieout.readers.pdf.phrases import SCALE_WORDS, Line, Phrase, join_words, joined

ALIGNED = 0.6
LEADING = 0.35
"""The lines of one head stand no further apart."""


def is_note(head: Phrase) -> bool:
    """Whether it says something of all the figures, such as "(in millions)"."""
    return head.text[0] == "(" and bool(SCALE_WORDS.search(head.text) or "audited" in head.text)


def join_wrapped(lines: list[Line]) -> list[list[Phrase]]:
    """A head that wraps goes to the row of its last line."""
    printed = [phrase for line in lines for phrase in line.phrases]
    by_last_order: dict[int, Phrase] = {}
    continued: set[Phrase] = set()
    rows: list[list[Phrase]] = []
    for line in lines:
        row = []
        for phrase in line.phrases:
            above = by_last_order.get(phrase.order - 1)
            if above and wraps_to(above, phrase) and _stand_alone(above, phrase, printed):
                continued.add(above)
                row.append(joined(above, phrase, join_words(above.text, phrase.text)))
            else:
                row.append(phrase)
        by_last_order.update({phrase.last_order: phrase for phrase in row})
        rows.append(row)
    kept = ([phrase for phrase in row if phrase not in continued] for row in rows)
    return [row for row in kept if row]


def are_aligned(first: Phrase, second: Phrase) -> bool:
    offsets = (first.centre - second.centre, first.left - second.left, first.right - second.right)
    return min(map(abs, offsets)) < ALIGNED * second.height


def wraps_to(above: Phrase, below: Phrase) -> bool:
    return -0.5 < (below.top - above.bottom) / below.height < LEADING and are_aligned(above, below)


def _stand_alone(above: Phrase, below: Phrase, printed: list[Phrase]) -> bool:
    """Whether neither line reaches over the other's neighbours, as a spanning head does."""
    left, right = min(above.left, below.left), max(above.right, below.right)
    return not any(
        above.top < other.middle < below.bottom
        and other.left < right
        and other.right > left
        and not above.order <= other.order <= below.last_order
        for other in printed
    )
