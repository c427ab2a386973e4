"""One page's characters and their boxes, from PDFium's raw bindings."""

import ctypes
import math
import re
from collections import Counter
from functools import lru_cache

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tieout.readers.pdf.ligatures import LINE_END_HYPHEN, UNKNOWN
from tieout.report.records import Box

DIRECTION_SAMPLES = 15
CORNERS = 4
_HYPHEN_OR_UNKNOWN = re.compile(r"[\x02\ufffe]")
_ITALIC_FONT = re.compile(rb"(?i)italic|oblique|-it$")
_BOLD_FONT = re.compile(rb"(?i)bold|black|heavy|demi|-bd|cmbx")


class TextLayer:
    """The page's text in drawing order. Boxes are fetched on demand, because each costs a call."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        shown = page.get_rotation() // 90
        self._page = page.get_textpage()
        self._turns = self._main_direction()
        if self._turns != shown:
            # PDFium finds words and lines only in text that is upright as shown.
            page.set_rotation(90 * self._turns)
            self._page = page.get_textpage()
        self._handle = self._page.raw
        self._font_name = ctypes.create_string_buffer(128)
        self.text = _HYPHEN_OR_UNKNOWN.sub(self._hyphen_or_unknown, self._characters())
        self._bounds: Box = page.get_bbox()
        self.is_cropped: bool = self._bounds != page.get_mediabox()
        """Whether a viewer shows only a part of the sheet."""
        self._rect = raw.FS_RECTF()
        self.size: tuple[float, float] = page.get_size()
        self.turns_to_shown: int = (shown - self._turns) % 4
        """Quarter turns clockwise, from upright text to the page as a viewer shows it."""

    def box(self, index: int) -> Box:
        rect = self._rect
        raw.FPDFText_GetLooseCharBox(self._handle, index, rect)
        return self._placed(rect.left, rect.top, rect.right, rect.bottom)

    def shows(self, box: Box) -> bool:
        """Whether the middle of a box lies within the part of the sheet that a viewer shows."""
        left, top, right, bottom = box
        return 0 <= left + right <= 2 * self.size[0] and 0 <= top + bottom <= 2 * self.size[1]

    def printed_edge(self, index: int) -> float | None:
        """Where the page's printed area ends. PDFium tells this only of text that runs past it."""
        clip = raw.FPDFPageObj_GetClipPath(raw.FPDFText_GetTextObject(self._handle, index))
        x, y, corners = ctypes.c_float(), ctypes.c_float(), []
        for nth in range(min(raw.FPDFClipPath_CountPathSegments(clip, 0), CORNERS)):
            raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, 0, nth), x, y)
            corners.append((x.value, y.value))
        if not corners:
            return None
        xs, ys = zip(*corners, strict=True)
        _, top, right, bottom = self._placed(min(xs), max(ys), max(xs), min(ys))
        # Word processors clip each cell too, and keep all of its text.
        return right if bottom - top > self.size[1] / 2 else None

    def style(self, first: int, last: int) -> tuple[bool, bool]:
        """Whether a stretch of text is bold, and whether it is italic, going by its two ends."""
        bold, italic = self._style(first)
        if bold or italic:
            still_bold, still_italic = self._style(last)
            return bold and still_bold, italic and still_italic
        return False, False

    def _style(self, index: int) -> tuple[bool, bool]:
        raw.FPDFText_GetFontInfo(self._handle, index, self._font_name, len(self._font_name), None)
        return _style_of(self._font_name.value)

    def is_invisible(self) -> bool:
        """OCR programs lay their text, unseen, over the picture of a page."""
        middle = len(self.text) // 2
        # A space that PDFium has put in belongs to no object.
        for index in range(middle, min(middle + DIRECTION_SAMPLES, len(self.text))):
            if drawn := raw.FPDFText_GetTextObject(self._handle, index):
                mode = raw.FPDFTextObj_GetTextRenderMode(drawn)
                return bool(mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE)
        return False

    def is_typed(self, index: int) -> bool:
        """Whether a space is in the file, rather than put in by PDFium to stand for a gap."""
        return not raw.FPDFText_IsGenerated(self._handle, index)

    def is_upright(self, index: int) -> bool:
        return self._direction(index) == self._turns

    def _direction(self, index: int) -> int:
        angle: float = raw.FPDFText_GetCharAngle(self._page.raw, index)
        return -round(angle / (math.pi / 2)) % 4

    def _main_direction(self) -> int:
        count = self._page.count_chars()
        samples = range(0, count, count // DIRECTION_SAMPLES + 1)
        drawn = (at for at in samples if not raw.FPDFText_IsGenerated(self._page.raw, at))
        directions = Counter(map(self._direction, drawn))
        return max(directions, key=directions.__getitem__, default=0)

    def _characters(self) -> str:
        count = self._page.count_chars()
        buffer = (ctypes.c_ushort * (2 * count + 1))()
        written = raw.FPDFText_GetText(self._handle, 0, count, buffer)
        text = bytes(buffer)[: 2 * max(written - 1, 0)].decode("utf-16-le", "replace")
        if len(text) == count:
            return text
        # The bulk call leaves some characters out, which would shift every box after them.
        codes = (raw.FPDFText_GetUnicode(self._handle, index) for index in range(count))
        return "".join(
            chr(code) if 0 < code < 0xD800 or 0xE000 <= code <= 0xFFFF else UNKNOWN
            for code in codes
        )

    def _hyphen_or_unknown(self, match: re.Match[str]) -> str:
        return LINE_END_HYPHEN if raw.FPDFText_IsHyphen(self._handle, match.start()) else UNKNOWN

    def _placed(self, left: float, top: float, right: float, bottom: float) -> Box:
        """From the file's coordinates to those of the page with its text upright."""
        x0, y0, x1, y1 = self._bounds
        box = left - x0, y1 - top, right - x0, y1 - bottom
        return turn_box(box, (x1 - x0, y1 - y0), self._turns) if self._turns else box


@lru_cache(maxsize=256)
def _style_of(font_name: bytes) -> tuple[bool, bool]:
    return bool(_BOLD_FONT.search(font_name)), bool(_ITALIC_FONT.search(font_name))


def turn_box(box: Box, size: tuple[float, float], turns: int) -> Box:
    """Where a box comes to lie when its page is given quarter turns clockwise."""
    width, height = size
    for _ in range(turns):
        left, top, right, bottom = box
        box, width, height = (height - bottom, left, height - top, right), height, width
    return box
