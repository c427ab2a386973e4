"""Make the picture of a page into level, black print on white paper."""

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
"""Rows of grey values, from black at 0 to white at 255."""

MOST_SKEW = 5.0
"""In degrees."""
_LEAST_SKEW = 0.04
_SKEW_SAMPLE = 40_000
_LONG_SIDE_POINTS = 792
_DARK = 0.68
"""Of the paper's brightness."""
_SOLID = 0.62
_WIDEST_STROKE, _BAND_HEIGHT, _BAND_WIDTH = 5, 7, 60
"""In points, on a page of the usual size."""
_FAINTEST_INK = 200


def whitened(page: Pixels) -> Pixels:
    """Without shading and the tone of the paper, and with white-on-dark heads turned dark."""
    point = max(page.shape) / _LONG_SIDE_POINTS
    page = _with_bands_inverted(page, point)
    side = round(_WIDEST_STROKE * point) | 1
    paper = cv2.morphologyEx(page, cv2.MORPH_CLOSE, np.ones((side, side), np.uint8))
    return np.asarray(255 - cv2.divide(paper - page, paper, scale=255), np.uint8)


def ink_of(page: Pixels) -> Pixels:
    """One where a whitened page is printed on, and zero elsewhere."""
    level, _ = cv2.threshold(page[::2, ::2], 0, 1, cv2.THRESH_OTSU)
    return (page <= min(level, _FAINTEST_INK)).view(np.uint8)


def skew_of(page: Pixels) -> float:
    """The degrees by which lines fall to the right: at this angle the ink lies in fewest rows."""
    ys, xs = np.nonzero(ink_of(page)[:, ::3])
    if not len(ys):
        return 0.0
    sample = np.random.default_rng(0).integers(len(ys), size=_SKEW_SAMPLE)
    ys, xs = ys[sample], 3 * xs[sample]

    def sharpness(degrees: float) -> float:
        rows = np.rint(ys - xs * np.tan(np.radians(degrees))).astype(int)
        return float(np.square(np.bincount(rows - rows.min())).sum())

    rough = max(np.linspace(-MOST_SKEW, MOST_SKEW, 51), key=sharpness)
    fine = float(max(rough + np.linspace(-0.2, 0.2, 21), key=sharpness))
    return fine if abs(fine) > _LEAST_SKEW else 0.0


def levelled(page: Pixels, skew: float) -> Pixels:
    if not skew:
        return page
    height, width = page.shape
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), skew, 1)
    return np.asarray(cv2.warpAffine(page, turn, (width, height), borderValue=(255,)), np.uint8)


def _with_bands_inverted(page: Pixels, point: float) -> Pixels:
    dark = page < _DARK * np.percentile(page[::8, ::8], 90)
    wide, high = round(_BAND_WIDTH * point) + 1, round(_BAND_HEIGHT * point) + 1
    solid = cv2.blur(dark.view(np.uint8) * np.uint8(255), (wide, high)) > 255 * _SOLID
    if not solid.any():
        return page
    result = page.copy()
    for outline in cv2.findContours(
        solid.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )[0]:
        left, top, width, height = cv2.boundingRect(outline)
        x, y = max(left - wide // 2, 0), max(top - high, 0)
        near = dark[y : top + height + high, x : left + width + wide // 2]
        rows = np.flatnonzero(near[:, left - x : left - x + width].mean(axis=1) > _SOLID)
        if not len(rows):
            continue
        columns = np.flatnonzero(near[rows[0] : rows[-1] + 1].mean(axis=0) > _SOLID)
        if len(columns) > wide / 2:
            band = np.s_[y + rows[0] : y + rows[-1] + 1, x + columns[0] : x + columns[-1] + 1]
            ground = float(np.median(page[band]))
            result[band] = 255 - np.clip((page[band] - ground) * 255 / (256 - ground), 0, 255)
    return result
