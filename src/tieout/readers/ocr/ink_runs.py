"""Find a page's print as runs of glyphs, from the shapes of its ink alone.

Coordinates are pixels. Tolerances are in heights of a capital, so they hold at any size.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import median_low
from typing import NamedTuple

import cv2
import numpy as np

from tieout.readers.ocr.page_cleaning import Pixels, ink_of

MOST_GLYPHS = 30_000
"""More blots than this make a photograph. The densest page of print has half as many."""
SMALLEST_CAPITAL = 8
LETTER = 0.5
"""Anything lower is punctuation."""
_LARGEST_TYPE = 5
_SPECK = 0.09
_SHORTEST_RULE = 2.6
_WORD_GAP = 0.95
_LEADER_DOTS = 4
_RAISED = 0.28


class Glyph(NamedTuple):
    """A blot of ink: a character, a part of one, or several that touch."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


def around(glyphs: Iterable[Glyph]) -> Glyph:
    lefts, tops, rights, bottoms = zip(*glyphs, strict=True)
    return Glyph(min(lefts), min(tops), max(rights), max(bottoms))


@dataclass(frozen=True, slots=True)
class Run:
    """Glyphs on one line, left to right, with no more than a space between them."""

    glyphs: tuple[Glyph, ...]
    baseline: float
    capital: float

    @property
    def box(self) -> Glyph:
        return around(self.glyphs)

    @property
    def is_dash(self) -> bool:
        return all(glyph.height < LETTER * self.capital for glyph in self.glyphs)

    def is_minus(self, glyph: Glyph) -> bool:
        rise = (self.baseline - glyph.middle) / self.capital
        return _is_stroke(glyph, self.capital) and 0.2 < rise < 0.65


def find_runs(page: Pixels) -> tuple[list[Run], Pixels]:
    """The runs of a level, whitened page, and that page without its rules."""
    ink = ink_of(page)
    blots = _glyphs(ink)
    capital = _usual_capital(blots)
    if capital < SMALLEST_CAPITAL:
        return [], page
    rules = _rules(ink, blots, capital)
    glyphs = [
        glyph
        for glyph in _glyphs(ink & ~rules)
        if glyph.height < _LARGEST_TYPE * capital
        and min(glyph.width, glyph.height * 2) > _SPECK * capital
    ]
    grouped = _grouped(list(_parted(glyphs, capital)), capital)
    groups = [part for group in grouped for part in _between_leaders(group, capital)]
    worded = [_run(group, capital) for group in groups if _has_letter(group, capital)]
    strokes = [group for group in groups if all(_is_stroke(glyph, capital) for glyph in group)]
    edged = cv2.dilate(rules, np.ones((3, 3), np.uint8))
    return [*worded, *_nil_dashes(strokes, worded)], np.where(edged, np.uint8(255), page)


def _glyphs(ink: Pixels) -> list[Glyph]:
    _, _, stats, _ = cv2.connectedComponentsWithStats(ink)
    blots = stats[1:][stats[1:, cv2.CC_STAT_AREA] > 2]
    if len(blots) > MOST_GLYPHS:
        return []
    return [Glyph(x, y, x + width, y + height) for x, y, width, height, _ in blots.tolist()]


def _usual_capital(glyphs: list[Glyph]) -> float:
    """Capitals, digits and tall letters are at least a fifth of any text."""
    heights = [glyph.height for glyph in glyphs if glyph.height >= SMALLEST_CAPITAL - 1]
    return float(np.percentile(heights, 80)) if heights else 0.0


def _rules(ink: Pixels, blots: list[Glyph], capital: float) -> Pixels:
    ink = ink.copy()
    for left, top, right, bottom in (blot for blot in blots if blot.height > 1.5 * capital):
        # The strokes of a large letter are as long as a rule.
        shape = ink[top:bottom, left:right]
        if max(shape.shape) < _LARGEST_TYPE * capital and 0.2 < shape.mean() < 0.8:
            shape[:] = 0
    length = round(_SHORTEST_RULE * capital) | 1
    across, down = (
        cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
        for shape in ((1, length), (length, 1))
    )
    # A scanned rule has ragged edges.
    return np.asarray(cv2.dilate(cv2.bitwise_or(across, down), np.ones((3, 3), np.uint8)), np.uint8)


def _parted(glyphs: list[Glyph], capital: float) -> Iterator[Glyph]:
    """In close-set lines, the tail of a letter may touch a letter of the next line."""
    letters = [glyph for glyph in glyphs if glyph.height >= 0.6 * capital]
    lefts, tops, rights, bottoms = np.array(letters).reshape(-1, 4).T
    for glyph in glyphs:
        if 1.4 * capital < glyph.height < 3.2 * capital:
            near = (lefts < glyph.right + 2 * capital) & (rights > glyph.left - 2 * capital)
            near &= (tops > glyph.top - capital) & (bottoms < glyph.bottom + capital / 2)
            above = bottoms[near & (bottoms < glyph.middle + capital / 4)]
            below = tops[near & (tops > glyph.middle - capital / 2)]
            if len(above) and len(below) and (cut := int(below.min())) >= above.min():
                yield from (glyph._replace(bottom=cut), glyph._replace(top=cut))
                continue
        yield glyph


def _grouped(glyphs: list[Glyph], capital: float) -> list[list[Glyph]]:
    """Sweep from left to right, giving each glyph to the run whose last letter it is level with."""
    groups: list[list[Glyph]] = []
    last_letters: list[Glyph] = []
    ends: list[int] = []
    sizes: list[float] = []
    by_row: dict[int, set[int]] = defaultdict(set)
    for glyph in sorted(glyphs):
        row = int(glyph.middle / capital)
        near = (at for each in range(row - 2, row + 3) for at in by_row[each])
        fits = [
            (abs(glyph.middle - last_letters[at].middle), at)
            for at in near
            if glyph.left - ends[at] < _WORD_GAP * sizes[at]
            and _are_level(glyph, last_letters[at], capital)
        ]
        # A stray dot must not draw a letter away from its word.
        worded = [fit for fit in fits if last_letters[fit[1]].height >= LETTER * capital]
        at = min(worded or fits)[1] if fits else len(groups)
        if not fits:
            groups.append([])
            last_letters.append(glyph)
            ends.append(glyph.right)
            sizes.append(capital)
        groups[at].append(glyph)
        ends[at], sizes[at] = max(ends[at], glyph.right), max(sizes[at], 0.8 * glyph.height)
        if glyph.height >= LETTER * max(capital, last_letters[at].height / 2):
            last_letters[at] = glyph
        by_row[row].add(at)
    return groups


def _are_level(first: Glyph, second: Glyph, capital: float) -> bool:
    small, large = (first, second) if first.height < second.height else (second, first)
    if small.height >= LETTER * capital:
        return min(small.bottom, large.bottom) - max(small.top, large.top) > 0.35 * small.height
    reach = (0 if _is_stroke(small, capital) else 0.3) * capital
    above = max(reach, capital - large.height) if large.height >= LETTER * capital else reach
    return large.top - above <= small.middle <= large.bottom + reach


def _is_stroke(glyph: Glyph, capital: float) -> bool:
    return glyph.height < 0.27 * capital < glyph.width and glyph.width > 1.7 * glyph.height


def _has_letter(glyphs: list[Glyph], capital: float) -> bool:
    return any(glyph.height >= LETTER * capital for glyph in glyphs)


def _between_leaders(glyphs: list[Glyph], capital: float) -> Iterator[list[Glyph]]:
    start = dots = 0
    for at, glyph in enumerate([*glyphs, None]):
        if glyph and max(glyph.width, glyph.height) < 0.3 * capital:
            dots += 1
            continue
        if dots >= _LEADER_DOTS and _are_leader(glyphs[at - dots : at], capital):
            yield from filter(None, [glyphs[start : at - dots]])
            start = at
        dots = 0
    yield from filter(None, [glyphs[start:]])


def _are_leader(dots: list[Glyph], capital: float) -> bool:
    return dots[-1].left - dots[0].left > 0.8 * capital


def _run(glyphs: list[Glyph], usual: float) -> Run:
    """Without a raised footnote mark at its end, which would be read as one more digit."""
    letters = [glyph for glyph in glyphs if glyph.height >= LETTER * usual]
    tallest = max(glyph.height for glyph in letters)
    baseline = _baseline([glyph for glyph in letters if glyph.height >= LETTER * tallest])
    standing = [glyph.height for glyph in letters if abs(glyph.bottom - baseline) < 0.12 * tallest]
    capital = float(np.percentile(standing, 90))
    if 0.62 * usual < capital < 1.12 * usual and (len(letters) < 4 or capital > 0.85 * usual):
        capital = usual
    end = len(glyphs)
    while end > 1 and glyphs[end - 1].bottom < baseline - _RAISED * capital:
        end -= 1
    is_mark = any(glyph.height > 0.45 * capital for glyph in glyphs[end:])
    return Run(tuple(glyphs[:end] if is_mark else glyphs), baseline, capital)


def _baseline(letters: list[Glyph]) -> float:
    # Brackets reach below the line, and may be most of a short figure.
    tallest = max(glyph.height for glyph in letters)
    plain = [g for g in letters if g.height < 0.9 * tallest or g.width > 0.4 * g.height]
    lowest = max(glyph.bottom for glyph in plain or letters)
    return median_low(g.bottom for g in plain or letters if g.bottom > lowest - 0.4 * tallest)


def _nil_dashes(strokes: list[list[Glyph]], worded: list[Run]) -> Iterator[Run]:
    """A lone stroke is a dash if it lies at the height of a line's letters, and else a rule."""
    for group in strokes:
        level = (run for run in worded if run.is_minus(group[0]))
        if beside := min(level, key=lambda r: abs(r.glyphs[0].left - group[0].left), default=None):
            yield Run(tuple(group), beside.baseline, beside.capital)
