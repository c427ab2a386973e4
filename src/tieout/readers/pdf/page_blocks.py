"""A PDF file as text blocks and grids."""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median
from typing import TYPE_CHECKING

import pypdfium2 as pdfium

from tieout.helper_process import helping, spare_cores
from tieout.readers.blocks import Block, Cell, Grid, ScanMarks, Text
from tieout.readers.ocr.extra import model_path
from tieout.readers.pdf.clipping import without_cut_numbers
from tieout.readers.pdf.legibility import USUAL_PICTURE_SHARE, Fault, check_faults, fault_of
from tieout.readers.pdf.ligatures import BREAK, mend_breaks, vocabulary_of
from tieout.readers.pdf.opening import open_document
from tieout.readers.pdf.page_lines import page_lines
from tieout.readers.pdf.paragraphs import SHORTEST_FULL_LINE, paragraphs
from tieout.readers.pdf.phrase_cutting import page_phrases
from tieout.readers.pdf.phrases import Line, box_around
from tieout.readers.pdf.reading_order import in_reading_order
from tieout.readers.pdf.render import grey_page
from tieout.readers.pdf.running_heads import without_furniture
from tieout.readers.pdf.table_grids import table_grid
from tieout.readers.pdf.table_regions import split_regions
from tieout.readers.pdf.textlayer import TextLayer, turn_box

if TYPE_CHECKING:
    from tieout.readers.ocr.scanned_pages import ScannedPage

PAGES_WORTH_A_HELPER = 40
"""One takes as long to start as twenty pages take to read."""
MOST_HELPERS = 3


@dataclass(frozen=True, slots=True)
class Page:
    lines: list[Line]
    fault: Fault | None
    size: tuple[float, float]
    turns_to_shown: int
    is_recognised: bool = False
    """Whether its words come from OCR, ours or that of the program that made the file."""
    scan: "ScannedPage | None" = None

    @classmethod
    def of_scan(cls, scan: "ScannedPage", number: int) -> "Page":
        lines = page_lines(scan.phrases, number)
        return cls(lines, None, scan.size, scan.turns_to_shown, True, scan)


def read_pdf(data: bytes, name: str) -> list[Block]:
    """Paragraphs and grids in reading order, each with its page and box."""
    with open_document(data, name) as document:
        pages = _read_pages(document, data)
    unread = [at for at, page in enumerate(pages, 1) if page.fault in ("scanned", "garbled")]
    if unread and model_path():
        from tieout.readers.ocr.scanned_pages import LONG_SIDE, recognise_all

        for number in _mere_pictures(pages, data):
            unread.remove(number)
            pages[number - 1] = replace(pages[number - 1], fault="picture")
        pictures = (grey_page(data, number, LONG_SIDE) for number in unread)
        for number, scan in zip(unread, recognise_all(pictures, len(unread), name), strict=True):
            page = pages[number - 1]
            if scan:
                pages[number - 1] = Page.of_scan(scan, number)
            else:
                is_lost = _shows_print(page, data, number)
                pages[number - 1] = replace(page, fault="illegible" if is_lost else "picture")
    return blocks_of(pages, name)


def _mere_pictures(pages: list[Page], data: bytes) -> list[int]:
    """The covers and photographs of a file that is otherwise text. They are not worth recognising.

    A page after one of print is not among them, since a statement may end on it in a row or two.
    """
    scanned = {at: page for at, page in enumerate(pages, 1) if page.fault == "scanned"}
    if len(scanned) > USUAL_PICTURE_SHARE * len(pages):
        return []
    printed = {at for at, page in scanned.items() if _shows_print(page, data, at)}
    return [at for at in scanned if printed.isdisjoint((at - 1, at))]


def _shows_print(page: Page, data: bytes, number: int) -> bool:
    from tieout.readers.ocr.small_print import GLANCE_SIDE, has_small_print

    known = sum(len(line.text) for line in page.lines)
    return has_small_print(grey_page(data, number, GLANCE_SIDE)[0], known)


def blocks_of(pages: list[Page], name: str) -> list[Block]:
    check_faults([page.fault for page in pages], any(page.lines for page in pages), name)
    cleaned = without_furniture([page.lines for page in pages])
    blocks = lay_out_lines([line for lines in cleaned for line in in_reading_order(lines)])
    unclear = tuple(
        Text(phrase.text, page=number, box=box_around([phrase]))
        for number, page in enumerate(pages, 1)
        for phrase in (page.scan.unclear if page.scan else ())
    )
    # Boxes are for the page as a viewer shows it, even where its text runs sideways.
    for part in (*_parts(blocks), *unclear):
        if part.box and part.page:
            page = pages[part.page - 1]
            box = page.scan.as_skewed(part.box) if page.scan else part.box
            part.box = turn_box(box, page.size, page.turns_to_shown) if page.turns_to_shown else box
    if recognised := frozenset(at for at, page in enumerate(pages, 1) if page.is_recognised):
        blocks.append(ScanMarks("", pages=recognised, unclear=unclear))
    return blocks


def lay_out_lines(lines: list[Line]) -> list[Block]:
    """Paragraphs and grids from lines that are in reading order."""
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
    _mend_broken_words(_parts(blocks))
    return blocks


def _read_pages(document: pdfium.PdfDocument, data: bytes) -> list[Page]:
    """Helpers work back from the last page until the reading from the first meets them."""
    count = len(document)
    helpers = min(spare_cores(), count // PAGES_WORTH_A_HELPER, MOST_HELPERS)
    done: dict[int, Page] = {}
    with ExitStack() as stack:
        for nth in range(helpers):
            numbers = range(count - nth, 0, -helpers)
            stack.enter_context(helping(done.update, _numbered_pages, data, numbers))
        return [done.get(number) or _read_page(document, number) for number in range(1, count + 1)]


def _numbered_pages(data: bytes, numbers: range) -> Iterator[dict[int, Page]]:
    with open_document(data, "The PDF") as document:
        for number in numbers:
            yield {number: _read_page(document, number)}


def _read_page(document: pdfium.PdfDocument, number: int) -> Page:
    with closing(document[number - 1]) as page:
        layer = TextLayer(page)
        text = without_cut_numbers(layer)
        fault = fault_of(page, layer.text) or (None if text == layer.text else "cut")
        lines = [] if fault == "garbled" else page_lines(page_phrases(layer, text), number)
        return Page(lines, fault, layer.size, layer.turns_to_shown, layer.is_invisible())


def _parts(blocks: list[Block]) -> list[Cell | Text]:
    parts: list[Cell | Text] = []
    for block in blocks:
        parts += [c for row in block.rows for c in row] if isinstance(block, Grid) else [block]
    return parts


def _mend_broken_words(parts: list[Cell | Text]) -> None:
    broken = [part for part in parts if BREAK in part.text]
    vocabulary = vocabulary_of(part.text for part in parts) if broken else set()
    for part in broken:
        part.text = mend_breaks(part.text, vocabulary)
