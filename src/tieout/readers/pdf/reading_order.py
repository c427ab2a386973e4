"""Reading order on pages set in columns: down the left one, then down the next."""

from collections import Counter
from itertools import groupby, pairwise

from tieout.readers.pdf.page_lines import page_lines
from tieout.readers.pdf.phrases import Line, Phrase

PROSE_LENGTH = 28
LEAST_LINES = 3
NARROWEST_COLUMN = 110.0
MOST_CROSSINGS = 4
"""A table is drawn row by row, and so crosses any gutter again and again."""


def in_reading_order(lines: list[Line]) -> list[Line]:
    gutter = _gutter(lines)
    if gutter is None:
        return lines
    ordered: list[Line] = []
    for across, group in groupby(lines, key=lambda line: _runs_across(line, gutter)):
        band = list(group)
        phrases = [phrase for line in band for phrase in line.phrases]
        left = [phrase for phrase in phrases if phrase.left < gutter]
        right = [phrase for phrase in phrases if phrase.left >= gutter]
        if across or not _are_columns(left, right, gutter):
            ordered += band
        else:
            for side in (left, right):
                ordered += in_reading_order(page_lines(side, band[0].page))
    return ordered


def _is_prose(phrase: Phrase) -> bool:
    return len(phrase.text) >= PROSE_LENGTH


def _gutter(lines: list[Line]) -> float | None:
    """Just left of where several lines of prose, or row labels, start in the midst of the page."""
    margin = min((line.left for line in lines), default=0.0)
    starts = Counter(
        round(phrase.left)
        for line in lines
        for phrase, following in zip(line.phrases, [*line.phrases[1:], None], strict=True)
        if phrase.left > margin + NARROWEST_COLUMN
        and not phrase.figure
        and (_is_prose(phrase) or (following and following.is_amount))
    )
    if not starts or (most := max(starts.values())) < LEAST_LINES:
        return None
    return min(start for start, count in starts.items() if count >= max(LEAST_LINES, most / 4)) - 3


def _runs_across(line: Line, gutter: float) -> bool:
    if any(phrase.left < gutter < phrase.right for phrase in line.phrases):
        return True
    return any(
        first.left < gutter <= second.left
        and second.order == first.last_order + 1
        and not (_is_prose(first) and _is_prose(second))
        for first, second in pairwise(line.phrases)
    )


def _are_columns(left: list[Phrase], right: list[Phrase], gutter: float) -> bool:
    if not left or not right:
        return False
    if all(sum(map(_is_prose, side)) >= max(2, len(side) / 2) for side in (left, right)):
        return True
    drawn = sorted(left + right, key=lambda phrase: phrase.order)
    crossings = sum((a.left < gutter) != (b.left < gutter) for a, b in pairwise(drawn))
    flush = [p for p in right if not p.figure and p.left < gutter + 2 * p.height]
    wordy = any(map(_is_prose, flush)) or any(phrase.is_amount for phrase in left)
    return (
        crossings <= MOST_CROSSINGS
        and len(flush) >= 2
        and (wordy or sum(map(_is_prose, left)) >= 0.8 * len(left))
    )
