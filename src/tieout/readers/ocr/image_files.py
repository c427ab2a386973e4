"""PNG, JPEG and TIFF files, read as the pages of a scan."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PIL import Image, ImageOps

from tieout.readers.blocks import Block
from tieout.readers.files import cut_short, too_large
from tieout.readers.limits import MAX_PIXELS
from tieout.readers.ocr.page_cleaning import Pixels
from tieout.readers.ocr.scanned_pages import LONG_SIDE, recognise_all
from tieout.readers.pdf.page_blocks import Page, blocks_of

_LONG_SIDE_POINTS = 792
_MOST_ENLARGED = 3
_TOO_MANY_PIXELS = f"{MAX_PIXELS // 1_000_000} million pixels a page"


def read_image(data: bytes, name: str) -> list[Block]:
    with _decoding(name):
        image = Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "TIFF"])
        # The further frames of a photograph are previews of the first.
        count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    pictures = (_picture(image, at, name) for at in range(count))
    pages = [
        Page.of_scan(scan, number) if scan else Page([], "picture", (0, 0), 0)
        for number, scan in enumerate(recognise_all(pictures, count, name), 1)
    ]
    return blocks_of(pages, name)


def _picture(image: Image.Image, at: int, name: str) -> tuple[Pixels, float]:
    with _decoding(name):
        image.seek(at)
        if image.width * image.height > MAX_PIXELS:
            raise too_large(name, _TOO_MANY_PIXELS)
        # A fax has half as many rows as columns to the inch.
        across, down = (float(each) or 1.0 for each in image.info.get("dpi", (1, 1)))
        stretch = across / down if 0.4 < across / down < 2.5 else 1.0
        grey = _grey(ImageOps.exif_transpose(image))
    width, height = grey.width, grey.height * stretch
    zoom = min(LONG_SIDE / max(width, height), _MOST_ENLARGED)
    size = max(round(width * zoom), 1), max(round(height * zoom), 1)
    return np.array(grey.resize(size, Image.Resampling.BICUBIC)), max(size) / _LONG_SIDE_POINTS


def _grey(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if not image.has_transparency_data:
        return image.convert("L")
    ink, alpha = image.convert("RGBA").convert("LA").split()
    return Image.composite(ink, Image.new("L", image.size, 255), alpha)


@contextmanager
def _decoding(name: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Image.DecompressionBombError:
        raise too_large(name, _TOO_MANY_PIXELS) from None
    except (OSError, ValueError, SyntaxError, EOFError, TypeError):
        raise cut_short(name) from None
