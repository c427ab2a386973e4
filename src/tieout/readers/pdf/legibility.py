"""Tell scans and garbled text layers from pages that can be read."""

import logging
import re
from collections.abc import Sequence
from typing import Literal, get_args

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tieout.errors import InputError
from tieout.readers.ocr.extra import INSTALL

GARBLED_SHARE = 0.1
"""Of a page's characters."""
LONGEST_STAMP = 120
"""A scanner or an archive may stamp this many characters on a picture of a page."""
PICTURE_SHARE = 0.5
"""Of a page's area."""
FEWEST_OUTLINES = 300
"""Drawn objects on a page whose letters have been turned into shapes."""
REFUSED_SHARE = 0.5
USUAL_PICTURE_SHARE = 0.1
"""Of a file's pages: covers and photographs."""
PAGES_NAMED = 5

Fault = Literal["garbled", "scanned", "cut", "illegible", "picture"]
"""An illegible page shows print that could not be recognised, and a picture shows none."""

# A font with no table of its characters yields control codes, or a jumble of rare signs.
_NOT_TEXT = re.compile(r"[\x00\x01\x03-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_RARE_SIGN = re.compile(r"""([!"#&*+<=>?@\\^`{}~])(?!\1)\S""")

_TRY_OCR = f"To read it too, {INSTALL}"
_SCAN_AGAIN = "Scan it flat, at 200 dpi or more."
_PRINT_AGAIN = "Use the HTML version, or print it again in landscape."

logger = logging.getLogger(__name__)


def fault_of(page: pdfium.PdfPage, text: str) -> Fault | None:
    odd = len(_NOT_TEXT.findall(text))
    if len(text) > LONGEST_STAMP:
        odd += len(_RARE_SIGN.findall(text))
    if odd > GARBLED_SHARE * len(text):
        return "garbled"
    return "scanned" if len(text) <= LONGEST_STAMP and _is_picture(page) else None


def _is_picture(page: pdfium.PdfPage) -> bool:
    bounds = [image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(covered > PICTURE_SHARE * page.get_width() * page.get_height()) or (
        raw.FPDFPage_CountObjects(page) > FEWEST_OUTLINES
    )


def check_faults(faults: Sequence[Fault | None], has_text: bool, name: str) -> None:
    """Refuse a file that is mostly unreadable, and warn of the pages that another one loses."""
    garbled, scanned, cut, illegible, pictures = (
        [number for number, fault in enumerate(faults, 1) if fault == kind]
        for kind in get_args(Fault)
    )
    if garbled and (len(garbled) >= REFUSED_SHARE * len(faults) or not has_text):
        raise InputError(
            f"{name} has a garbled text layer: its fonts do not say which characters they draw. "
            f"Use the HTML version, or {INSTALL}"
        )
    if len(scanned) > REFUSED_SHARE * len(faults) or (scanned and not has_text):
        raise InputError(f"{name} has no text layer, only pictures. To read it, {INSTALL}")
    unread = sorted(illegible + pictures)
    if not has_text or len(unread) == len(faults):
        raise InputError(f"{name} shows no legible print. {_SCAN_AGAIN}")
    if lost := unread if len(unread) > USUAL_PICTURE_SHARE * len(faults) else illegible:
        _warn(name, "no legible print", lost, _SCAN_AGAIN)
    if garbled:
        _warn(name, "a garbled text layer", garbled, _TRY_OCR)
    are_covers = {1, len(faults)}.issuperset(scanned)
    if len(scanned) > USUAL_PICTURE_SHARE * len(faults) or not are_covers:
        _warn(name, "no text layer", scanned, _TRY_OCR)
    if cut:
        _warn(name, "a figure cut off at the edge", cut, _PRINT_AGAIN)


def _warn(name: str, fault: str, pages: list[int], remedy: str) -> None:
    where = ", ".join(map(str, pages[:PAGES_NAMED]))
    where += " and others" if len(pages) > PAGES_NAMED else ""
    logger.warning("%s has %s on page %s, which was left out. %s", name, fault, where, remedy)
