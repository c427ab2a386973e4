"""A PDF file as text blocks and grids."""

import logging
import re
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

import pypdfium2 as pdfium

from tieout.errors import InputError
from tieout.readers.blocks import Block, Grid
from tieout.readers.pdf.document import open_document
from tieout.readers.pdf.flow import in_reading_order
from tieout.readers.pdf.furniture import without_furniture
from tieout.readers.pdf.grids import table_grid
from tieout.readers.pdf.lines import page_lines
from tieout.readers.pdf.paragraphs import SHORTEST_FULL_LINE, paragraphs
from tieout.readers.pdf.phrases import Line
from tieout.readers.pdf.regions import split_regions
from tieout.readers.pdf.textlayer import TextLayer, turn_box
from tieout.readers.pdf.words import page_phrases

GARBLED_SHARE = 0.1
"""Of a page's characters."""
UNREADABLE_SHARE = 0.5
"""Of a file's pages."""

_NOT_TEXT = re.compile(r"[\x00\x01\x03-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Page:
    number: int
    lines: list[Line]
    garbled: bool
    size: tuple[float, float]
    turns_to_shown: int


def read_pdf(data: bytes, name: str) -> list[Block]:
    """Paragraphs and grids in reading order, each with its page and box."""
    with open_document(data, name) as document:
        pages = [_read_page(document, number) for number in range(1, len(document) + 1)]
    _check_readable(pages, name)
    cleaned = without_furniture([page.lines for page in pages])
    blocks = lay_out_lines([line for lines in cleaned for line in in_reading_order(lines)])
    _turn_boxes(blocks, pages)
    return blocks


def _read_page(document: pdfium.PdfDocument, number: int) -> Page:
    with closing(document[number - 1]) as page:
        layer = TextLayer(page)
        garbled = len(_NOT_TEXT.findall(layer.text)) > GARBLED_SHARE * len(layer.text)
        lines = [] if garbled else page_lines(page_phrases(layer), number)
        return Page(number, lines, garbled, layer.size, layer.turns_to_shown)


def _check_readable(pages: list[Page], name: str) -> None:
    garbled = [page.number for page in pages if page.garbled]
    if len(garbled) >= UNREADABLE_SHARE * len(pages):
        raise InputError(
            f"{name} has a garbled text layer: its fonts do not say which characters they draw. "
            "Use the HTML version, or run OCR on it first, for example with ocrmypdf --force-ocr."
        )
    if not any(page.lines for page in pages):
        raise InputError(
            f"{name} has no text layer. Run OCR on it first, for example with ocrmypdf."
        )
    if garbled:
        where = ", ".join(map(str, garbled[:5])) + (" and others" if len(garbled) > 5 else "")
        logger.warning("%s has a garbled text layer on page %s, which was left out.", name, where)


def lay_out_lines(lines: list[Line]) -> list[Block]:
    prose = [line for line in lines if len(line.phrases[0].text) > SHORTEST_FULL_LINE] or lines
    body_height = median([line.height for line in prose] or [0.0])
    gaps = (a.gap_to(b) for a, b in pairwise(lines) if b.phrases[0].text[0].islower())
    usual_gap = median([gap for gap in gaps if gap is not None] or [0.0])
    blocks: list[Block] = []
    for region in split_regions(lines):
        if region.prose:
            blocks += paragraphs(region.prose, body_height, usual_gap)
        if region.table:
            blocks.append(table_grid(region.table))
    return blocks


def _turn_boxes(blocks: list[Block], pages: list[Page]) -> None:
    """Boxes are for the page as a viewer shows it, even where its text runs sideways."""
    for block in blocks:
        parts = [cell for row in block.rows for cell in row] if isinstance(block, Grid) else [block]
        for part in parts:
            if part.box and part.page and (page := pages[part.page - 1]).turns_to_shown:
                part.box = turn_box(part.box, page.size, page.turns_to_shown)
