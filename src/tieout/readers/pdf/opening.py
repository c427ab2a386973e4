"""Open a PDF, or say why it cannot be opened."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tieout.errors import InputError
from tieout.readers.files import cut_short
from tieout.readers.limits import MAX_PAGES

END_MARKER_REACH = 8192

# PDFium is not thread-safe, even between different documents.
_PDFIUM = threading.Lock()


@contextmanager
def open_document(data: bytes, name: str) -> Iterator[pdfium.PdfDocument]:
    """The document, with PDFium held for the caller alone."""
    # PDFium repairs some truncated files, and would pass off a part of the report as the whole.
    if b"%%EOF" not in data.rstrip(b"\0 \r\n")[-END_MARKER_REACH:]:
        raise cut_short(name)
    with _PDFIUM:
        try:
            with closing(pdfium.PdfDocument(data)) as document:
                if len(document) > MAX_PAGES:
                    raise InputError(
                        f"{name} has {len(document):,} pages, and the limit is {MAX_PAGES:,}. "
                        "Save the pages you need as a PDF of their own."
                    )
                yield document
        except pdfium.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise InputError(
                    f"{name} is encrypted. Save a copy without the password, "
                    "for example with qpdf --decrypt."
                ) from error
            raise cut_short(name) from error
