"""A quick look at a picture, to tell a page of print from a cover or a photograph."""

import cv2
import numpy as np

from tieout.readers.ocr.page_cleaning import Pixels

GLANCE_SIDE = 1100
"""In pixels: 100 dpi for a page of the usual size. The other lengths are at this size."""
_FEWEST_GLYPHS = 50
"""About two in three are found. A table of four short rows shows more than this."""
_STROKE, _AROUND = np.ones((7, 7), np.uint8), np.ones((9, 9), np.uint8)
_LETTER_GAP = np.ones((3, 3), np.uint8)
_FAINTEST_INK, _MOST_UNEVEN = 30, 16
"""In grey levels: below the paper, and within the paper around a glyph."""
_LOWEST, _HIGHEST = 5, 22
_ONE_SHADE, _LEAST_PAPER = np.ones(2 * _MOST_UNEVEN + 1), 0.25
"""Print stands on a shade that covers this share of the page evenly."""


def has_small_print(picture: Pixels, known: int) -> bool:
    """Whether it shows many more glyphs than the `known` ones of the page's text layer."""
    count = max(map(_glyphs_on_plain_ground, (picture, 255 - picture)))
    return count > _FEWEST_GLYPHS + known / 2


def _glyphs_on_plain_ground(picture: Pixels) -> int:
    """The specks of a photograph lie on an uneven ground, or on a small patch of an even one."""
    paper = cv2.morphologyEx(picture, cv2.MORPH_CLOSE, _STROKE)
    ink = (paper - picture > _FAINTEST_INK).view(np.uint8)
    words = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, _LETTER_GAP)
    _, _, stats, centres = cv2.connectedComponentsWithStats(words)
    unevenness = cv2.morphologyEx(paper, cv2.MORPH_GRADIENT, _AROUND)
    xs, ys = centres[1:].astype(int).T
    # The page may lie on its side.
    sides = stats[1:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]]
    short, long = sides.min(axis=1), sides.max(axis=1)
    is_solid = 3 * stats[1:, cv2.CC_STAT_AREA] > short * long
    is_word = (short >= _LOWEST) & (short <= _HIGHEST) & (2 * long >= 3 * short) & is_solid
    shades = np.bincount(paper[unevenness < _MOST_UNEVEN // 2], minlength=256)
    is_paper = np.convolve(shades, _ONE_SHADE, "same") > _LEAST_PAPER * paper.size
    is_on_paper = (unevenness[ys, xs] < _MOST_UNEVEN) & is_paper[paper[ys, xs].astype(int)]
    return int((2 * long // short)[is_word & is_on_paper].sum())
