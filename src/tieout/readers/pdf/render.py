"""A page as a picture, to show where a fact stands."""

import io
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

import pypdfium2 as pdfium

from tieout.errors import InputError
from tieout.readers.pdf.opening import open_document

if TYPE_CHECKING:
    from tieout.readers.ocr.page_cleaning import Pixels

LONG_SIDE_PIXELS = 1600


def page_size(data: bytes, page: int) -> tuple[float, float]:
    """Width and height in points, the unit of a fact's box. Pages count from 1."""
    with _open_page(data, page) as opened:
        return opened.get_width(), opened.get_height()


def render_page(data: bytes, page: int) -> bytes:
    """The page as a PNG, which needs the extra `web`. Pages count from 1."""
    with _open_page(data, page) as opened:
        bitmap = opened.render(scale=LONG_SIDE_PIXELS / max(opened.get_size()))
        png = io.BytesIO()
        with closing(bitmap):
            bitmap.to_pil().save(png, "PNG", compress_level=3)
    return png.getvalue()


def grey_page(data: bytes, page: int, long_side: int) -> tuple["Pixels", float]:
    """The page's grey values, and its pixels to a point."""
    with _open_page(data, page) as opened:
        scale = long_side / max(opened.get_size())
        with closing(opened.render(scale=scale, grayscale=True)) as bitmap:
            return bitmap.to_numpy().reshape(bitmap.height, bitmap.width).copy(), scale


@contextmanager
def _open_page(data: bytes, page: int) -> Iterator[pdfium.PdfPage]:
    with open_document(data, "The PDF") as document:
        if not 1 <= page <= len(document):
            raise InputError(f"There is no page {page}. Choose one from 1 to {len(document)}.")
        yield document[page - 1]
