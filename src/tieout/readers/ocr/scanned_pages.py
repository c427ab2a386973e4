"""Recognise the pages of a file, one picture at a time."""

import logging
import math
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import mean

import numpy as np

from tieout.readers.files import too_large
from tieout.readers.limits import MAX_SCANNED_PAGES
from tieout.readers.ocr.ink_runs import Run, find_runs
from tieout.readers.ocr.page_cleaning import Pixels, levelled, skew_of, whitened
from tieout.readers.ocr.recogniser import NARROW, recogniser
from tieout.readers.ocr.run_phrases import read_runs
from tieout.readers.pdf.phrases import Phrase
from tieout.report.records import Box

LONG_SIDE = 3300
"""In pixels: 300 dpi for a page of the usual size."""
_PROGRESS_SECONDS = 10
_SAMPLES, _SAMPLE_GLYPHS, _FEWEST_GLYPHS = 6, 16, 4
_UPRIGHT, _READABLE = 0.95, 0.8
"""The model's mean probability on a sample, at which a page is surely upright, or is print."""

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class ScannedPage:
    """Phrases in points, on the page turned upright and level."""

    phrases: list[Phrase]
    unclear: list[Phrase]
    size: tuple[float, float]
    turns_to_shown: int
    skew: float

    def as_skewed(self, box: Box) -> Box:
        """Where a box lies on the page before it was levelled."""
        left, top, right, bottom = box
        x, y = (left + right - self.size[0]) / 2, (top + bottom - self.size[1]) / 2
        sine, cosine = math.sin(math.radians(self.skew)), math.cos(math.radians(self.skew))
        across, down = x * cosine - y * sine - x, x * sine + y * cosine - y
        return left + across, top + down, right + across, bottom + down


def recognise_all(
    pictures: Iterable[tuple[Pixels, float]], count: int, name: str
) -> Iterator[ScannedPage | None]:
    """Each picture comes with its pixels to a point. One that shows no print gives None."""
    if count > MAX_SCANNED_PAGES:
        raise too_large(name, f"{MAX_SCANNED_PAGES} scanned pages")
    told = time.monotonic()
    for done, (picture, scale) in enumerate(pictures):
        if time.monotonic() - told > _PROGRESS_SECONDS:
            # Of all levels, this is the lowest that Python shows without being set up.
            logger.warning("%s: recognised %d of %d pages.", name, done, count)
            told = time.monotonic()
        yield recognise(picture, scale)


def recognise(picture: Pixels, scale: float) -> ScannedPage | None:
    white = whitened(picture)
    tried = []
    for turns in (0, 3, 1, 2):
        turned = np.ascontiguousarray(np.rot90(white, turns))
        skew = skew_of(turned)
        runs, page = find_runs(levelled(turned, skew))
        tried.append((_legibility(page, runs), turns, skew, runs, page))
        if tried[-1][0] >= _UPRIGHT:
            break
    legibility, turns, skew, runs, page = max(tried, key=lambda each: each[0])
    if legibility < _READABLE:
        return None
    phrases, unclear = read_runs(page, runs)
    for phrase in (*phrases, *unclear):
        phrase.left, phrase.right = phrase.left / scale, phrase.right / scale
        phrase.top, phrase.bottom = phrase.top / scale, phrase.bottom / scale
        phrase.height /= scale
    size = page.shape[1] / scale, page.shape[0] / scale
    return ScannedPage(phrases, unclear, size, turns, skew)


def _legibility(page: Pixels, runs: list[Run]) -> float:
    """How sure the model is of the beginnings of a few of the longest runs."""
    longest = sorted(runs, key=lambda run: -len(run.glyphs))[: 3 * _SAMPLES : 3]
    sureness = []
    for run in (run for run in longest if len(run.glyphs) >= _FEWEST_GLYPHS):
        start = Run(run.glyphs[:_SAMPLE_GLYPHS], run.baseline, run.capital)
        letters = recogniser().read(page, start, NARROW)
        expected = max(len(letters), 0.7 * len(start.glyphs))
        sureness.append(sum(letter.probability for letter in letters) / expected)
    return mean(sureness) if sureness else 0.0
