"""Read one run of glyphs with the PP-OCR line model."""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from tieout.modelfolder import open_session, thread_count
from tieout.readers.ocr.extra import model_path
from tieout.readers.ocr.ink_runs import Run
from tieout.readers.ocr.page_cleaning import Pixels

NARROW, WIDE = 20, 27
"""Pixels of width for a capital's height. Time grows with them, and narrow does for words."""

_HEIGHT, _STEP, _MARGIN = 48, 8, 8
_ABOVE, _BELOW = 1.3, 0.45
"""The part of the page that the model sees, in capitals from the baseline."""
_SIGNS = "€£¥₹₩–—−‘’“”•§†‡®™©☐☑☒□"


class Letter(NamedTuple):
    character: str
    x: float
    probability: float


class Recogniser:
    def __init__(self) -> None:
        path = model_path()
        assert path
        self._session = open_session(path, thread_count())
        listed = self._session.get_modelmeta().custom_metadata_map["character"]
        alphabet = ["", *listed.splitlines(), " "]
        self._classes = [at for at, character in enumerate(alphabet) if _is_western(character)]
        self._alphabet = [alphabet[at] for at in self._classes]

    def read(self, page: Pixels, run: Run, width: int) -> list[Letter]:
        strip = _strip(page, run, width)
        batch = np.repeat((strip / np.float32(127.5) - 1)[None, None], 3, axis=1)
        steps = self._session.run(None, {"x": batch})[0][0][:, self._classes]
        letters: list[Letter] = []
        last = 0
        for step, best in enumerate(steps.argmax(axis=1).tolist()):
            probability = float(steps[step, best])
            if best and best != last:
                x = run.box.left + ((step + 0.5) * _STEP - _MARGIN) * run.capital / width
                letters.append(Letter(self._alphabet[best], x, probability))
            elif best and probability > letters[-1].probability:
                letters[-1] = letters[-1]._replace(probability=probability)
            last = best
        return letters


@cache
def recogniser() -> Recogniser:
    return Recogniser()


def _is_western(character: str) -> bool:
    return character.isascii() or character in _SIGNS or "À" <= character <= "ÿ"


def _strip(page: Pixels, run: Run, width: int) -> Pixels:
    """The run alone on white, with its letters at the height that the model knows."""
    left, top, right, bottom = run.box
    ceiling = min(round(run.baseline - _ABOVE * run.capital), top)
    floor = max(round(run.baseline + _BELOW * run.capital), bottom)
    strip = np.full((floor - ceiling, right - left), 255, np.uint8)
    strip[top - ceiling : bottom - ceiling] = page[top:bottom, left:right]
    size = max(round((right - left) * width / run.capital), 1), _HEIGHT
    scaled = cv2.resize(strip, size, interpolation=cv2.INTER_AREA)
    after = _MARGIN + -size[0] % _STEP
    return np.pad(np.asarray(scaled, np.uint8), ((0, 0), (_MARGIN, after)), constant_values=255)
