"""A faint thousands comma is read as a point, which makes a figure a thousand times too small."""

import re
from collections.abc import Sequence

from tieout.readers.pdf.phrases import Phrase

_POINTED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:[.,]\d{3})*\.\d{3}(?:,\d{3})*(?![\d%]|[.,]\d| %)")
_GROUPED = re.compile(r"\d,\d{3}(?!\d)")
_DECIMAL_POINT = re.compile(r"\d\.\d\d?(?!\d)")
_SMALL_BY_NATURE = re.compile(r"(?i)\bper\b|\brates?\b|\bratio\b|%")
_FEWEST_FOR_A_HABIT = 10


def mend_commas(phrases: Sequence[Phrase]) -> list[tuple[Phrase, str]]:
    """Restore the comma where row and column both group by commas. Gives the figures left open."""
    pointed = [phrase for phrase in phrases if _POINTED.search(phrase.text)]
    grouped = [phrase for phrase in phrases if phrase.figure and _GROUPED.search(phrase.text)]
    has_decimals = any(p.figure and _DECIMAL_POINT.search(p.text) for p in phrases)
    if len(pointed) >= _FEWEST_FOR_A_HABIT and not grouped and not has_decimals:
        return []
    unsettled = []
    for phrase in pointed:
        row = [other for other in phrases if other.top < phrase.middle < other.bottom]
        column = [other for other in grouped if other.left < phrase.centre < other.right]
        if phrase.figure and any(other in grouped for other in row) and len(column) > 1:
            phrase.text = _POINTED.sub(lambda figure: figure[0].replace(".", ","), phrase.text)
        elif not (phrase.figure and any(_is_rate_label(other) for other in row)):
            unsettled += [(phrase, figure) for figure in _POINTED.findall(phrase.text)]
    return unsettled


def _is_rate_label(phrase: Phrase) -> bool:
    return not phrase.figure and bool(_SMALL_BY_NATURE.search(phrase.text))
