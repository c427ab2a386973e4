"""A page as a picture, to show where a fact stands."""

import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

import pypdfium2 as pdfium

from tieout.errors import InputError
from tieout.readers.pdf.document import open_document

LONG_SIDE_PIXELS = 1600


def page_size(data: bytes, page: int) -> tuple[float, float]:
    """Width and height in points, the unit of a fact's box. Pages count from 1."""
    with _open_page(data, page) as opened:
        return opened.get_width(), opened.get_height()


def render_page(data: bytes, page: int) -> bytes:
    """The page as a PNG. Pages count from 1."""
    with _open_page(data, page) as opened:
        bitmap = opened.render(scale=LONG_SIDE_PIXELS / max(opened.get_size()), rev_byteorder=True)
        pixels = bitmap.to_numpy()[:, :, :3].copy()
        bitmap.close()
    height, width, _ = pixels.shape
    return _png(width, height, b"".join(b"\0" + row.tobytes() for row in pixels))


@contextmanager
def _open_page(data: bytes, page: int) -> Iterator[pdfium.PdfPage]:
    with open_document(data, "The PDF") as document:
        if not 1 <= page <= len(document):
            raise InputError(f"There is no page {page}. Choose one from 1 to {len(document)}.")
        yield document[page - 1]


def _png(width: int, height: int, scanlines: bytes) -> bytes:
    rgb_header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    chunks = (b"IHDR" + rgb_header, b"IDAT" + zlib.compress(scanlines, 3), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )
