"""Hold a recognised figure against its ink, to catch the slips that would change its value."""

import re
from collections.abc import Sequence

from tieout.readers.ocr.ink_runs import Glyph, Run, around

MINUSES = "-−–—"
_TALL = 0.72
_WIDEST_DIGIT, _NARROWEST = 0.95, 0.4
_LOW = 0.45
_COMMA_TAIL, _POINT_TAIL = 0.14, 0.07
_DIGITS = re.compile(r"\d[\d,.]*\d|\d")
_GROUPED = re.compile(
    r"(?:0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{2,3})*,\d{3})(?:\.\d+)?"
    r"|(?:0|[1-9]\d*|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d+)?|\d{1,2}"
)


def is_well_formed(text: str) -> bool:
    """Whether the brackets pair up and the digits are grouped as some country groups them."""
    numbers = _DIGITS.findall(text)
    return text.count("(") == text.count(")") and all(map(_GROUPED.fullmatch, numbers))


def matches_ink(text: str, glyphs: Sequence[Glyph], run: Run) -> bool:
    """Whether the ink shows as many tall characters as were read, and the same small signs."""
    tall = _tall_columns(glyphs, run)
    read = sum(character not in f"{MINUSES},. '’" for character in text)
    # Characters may touch, so a wide blot stands for several. A percent sign is up to three.
    widths = (glyph.width / run.capital for glyph in tall)
    most = sum(1 if width <= _WIDEST_DIGIT else int(width / _NARROWEST) for width in widths)
    if not len(tall) - 2 * text.count("%") <= read <= most:
        return False
    minuses = sum(run.is_minus(glyph) and not _is_within(glyph, tall) for glyph in glyphs)
    if minuses > sum(character in MINUSES for character in text):
        return False
    return _separators_agree(text, glyphs, tall, run)


def _tall_columns(glyphs: Sequence[Glyph], run: Run) -> list[Glyph]:
    """The parts of a character that a scan has broken stand one above another."""
    columns: list[Glyph] = []
    for glyph in glyphs:
        if columns and _is_within(glyph, columns[-1:]):
            glyph = around((columns.pop(), glyph))
        columns.append(glyph)
    return [column for column in columns if column.height > _TALL * run.capital]


def _is_within(glyph: Glyph, others: Sequence[Glyph]) -> bool:
    return any(
        min(glyph.right, other.right) - max(glyph.left, other.left)
        > 0.6 * min(glyph.width, other.width)
        for other in others
    )


def _separators_agree(text: str, glyphs: Sequence[Glyph], tall: Sequence[Glyph], run: Run) -> bool:
    """A comma has a tail below the line, and a point has none."""
    tails = [
        (glyph.bottom - run.baseline) / run.capital
        for glyph in glyphs
        if glyph.top > run.baseline - _LOW * run.capital
        and abs(glyph.middle - run.baseline) < 0.2 * run.capital
        and not _is_within(glyph, tall)
        and any(glyph.left < other.left for other in tall)
    ]
    read = re.findall(r"[,.](?=\d)", text)
    if len(tails) != len(read):
        # One that touches a digit has no blot of its own. It is safe only as a thousands comma.
        return len(tails) < len(read) and not re.search(r"\.\d{3}(?!\d)", text)
    return all(
        tail < _COMMA_TAIL if sign == "." else tail > _POINT_TAIL
        for sign, tail in zip(read, tails, strict=True)
    )
