"""Rows of column heads, with the heads that wrap made whole."""

from tieout.readers.pdf.phrases import SCALE_WORDS, YEAR, Line, Phrase, join_words, joined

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
        openings = _openings(line, by_last_order, printed)
        row = [
            joined(above, phrase, join_words(above.text, phrase.text))
            if (above := openings.get(phrase))
            else phrase
            for phrase in line.phrases
        ]
        continued.update(openings.values())
        by_last_order.update({phrase.last_order: phrase for phrase in row})
        rows.append(row)
    kept = ([phrase for phrase in row if phrase not in continued] for row in rows)
    return [row for row in kept if row]


def _openings(
    line: Line, by_last_order: dict[int, Phrase], printed: list[Phrase]
) -> dict[Phrase, Phrase]:
    """For each phrase that goes on with a head, the lines of that head so far."""
    openings = {
        phrase: above
        for phrase in line.phrases
        if (above := by_last_order.get(phrase.order - 1))
        and wraps_to(above, phrase)
        and _stand_alone(above, phrase, printed)
    }
    # A date over a row of years is meant for them all, unless each year has its own.
    years = [phrase for phrase in line.phrases if YEAR.fullmatch(phrase.text)]
    if all(year in openings for year in years):
        return openings
    return {phrase: above for phrase, above in openings.items() if phrase not in years}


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
