"""Phrases and lines: what the layout is worked out from.

Coordinates are points from the top left corner of the page, turned so that its text is upright.
Tolerances throughout the package are in heights of the type, so they hold at any size.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tieout.readers.pdf.ligatures import BREAK
from tieout.report.records import Box

CURRENCY = r"(?:[A-Z]{0,3}[$€£¥￥₹₩₪₺₱₦])"
# Only the look of a figure, to tell columns from words. Its value is the number parser's business.
_SIGNS = rf"[-−–‐‑+(~<>△▲▽▼Δ∆]{{0,2}} ?(?:{CURRENCY} ?|RMB|Rs\.? ?)?[-−–+(△▲]? ?"
_UNIT = r"(?i:bps?|pts?\.?|ppts?|pp|[kmbcp¢]|[mb]n|[cd]r|cents|pence|million|billion|years?|days)"
_AMOUNT = rf"{_SIGNS}\.?\d(?:[,.'’]?\d| \d\d\d)*[ )%xX*]{{0,4}}(?:{_UNIT} ?\)?|-$)?"
_FIGURE = re.compile(
    rf"{_AMOUNT}(?:(?:[-–—]|to) ?{_AMOUNT})?(?:\(\w\))?"
    rf"|(?:{CURRENCY} ?)?[-−–—]{{1,3}}[ %)]*|\*+|(?i:n/?[am]|n\.[am]\.)"
)
LONGEST_FIGURE = 40
# Years, ages and terms ("2024-2025", "1-3 years") head columns as often as they fill them.
_HEAD_FIGURE = re.compile(
    r"(?:19|20)\d\d(?: ?(?:[-–—]|to) ?(?:20)?\d\d)?(?: ?\(\w\)|\*+)?"
    r"|[<>]? ?\d+(?: ?(?:[-–—]|to) ?\d+)? (?i:years?|days)|\d+ ?[-–] ?\d+"
)
BULLET = re.compile(r"[•●○◦▪■·]")
YEAR = re.compile(r"\b(?:19|20)\d\d\b")
PERIOD_WORDS = re.compile(
    r"(?i)\b(?:(?:19|20)\d\d|end(?:ed|ing)|months|weeks|quarters?|years?|fiscal|as (?:of|at)|ytd"
    r"|q[1-4]|fy ?\d*|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d+)\b"
)
SCALE_WORDS = re.compile(
    r"(?i)\b(?:thousands?|millions?|billions?|crores?|lakhs?|000s?|mm|mio"
    r"|[ktm](?:eur|sek|nok|dkk|chf|usd))\b"
)


@dataclass(slots=True, eq=False)
class Phrase:
    """Words set together on one line, with a gap on either side."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    height: float
    """Of its type, even once it has been joined with the line below."""
    order: int
    """Its place in the order in which the page is drawn, where a cell's lines come together."""
    last_order: int
    bold: bool = False
    figure: bool = False
    italic: bool = False

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def is_amount(self) -> bool:
        """A figure, unless it could head a column."""
        return self.figure and not _HEAD_FIGURE.fullmatch(self.text)


@dataclass(slots=True, eq=False)
class Line:
    """Phrases at one height, left to right."""

    phrases: list[Phrase]
    page: int
    top: float
    bottom: float

    @property
    def text(self) -> str:
        return " ".join([phrase.text for phrase in self.phrases])

    @property
    def left(self) -> float:
        return self.phrases[0].left

    @property
    def right(self) -> float:
        return self.phrases[-1].right

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def gap_to(self, below: "Line") -> float | None:
        """The space between the two in heights, or None across the end of a page or column."""
        if below.page != self.page or below.bottom < self.top:
            return None
        return (below.top - self.bottom) / min(self.height, below.height)


def is_figure(text: str) -> bool:
    return len(text) <= LONGEST_FIGURE and _FIGURE.fullmatch(text) is not None


def join_words(first: str, second: str) -> str:
    """Join a line to the next. After a hyphen the word goes on."""
    if first[-1:] == "-" and first[-2:-1].isalpha():
        return first[:-1] + BREAK + second
    return f"{first} {second}"


def joined(first: Phrase, second: Phrase, text: str) -> Phrase:
    return Phrase(
        text,
        *box_around((first, second)),
        height=max(first.height, second.height),
        order=min(first.order, second.order),
        last_order=max(first.last_order, second.last_order),
        bold=first.bold and second.bold,
        italic=first.italic and second.italic,
    )


def box_around(phrases: Sequence[Phrase]) -> Box:
    return (
        min([phrase.left for phrase in phrases]),
        min([phrase.top for phrase in phrases]),
        max([phrase.right for phrase in phrases]),
        max([phrase.bottom for phrase in phrases]),
    )
