"""Splitting prose into sentences, by offsets, so that each can be traced to its place."""

import re
from string import ascii_letters

# A pattern that opens with its character is searched for several times as fast.
_STOP = re.compile(r"[.?!…](?<![.?!…]{2})[.?!…]*[\"'”’)\]]*\s+(?=[\"'“‘(\[]?[\w$€£¥])")
_NEXT_WORD = re.compile(r"\W?(\w*)")
_INITIALS = re.compile(r"(?:[A-Za-z]\.)+[A-Za-z]|[A-Z]")
_LONGEST_ABBREVIATION = 12


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_NEVER_LAST = _words("mr mrs ms dr prof st vs approx e.g i.e cf messrs")
_SELDOM_LAST = _words("inc corp co ltd plc jr sr bros etc")
_BEFORE_NUMBERS = _words("no nos rs jan feb mar apr jun jul aug sep sept oct nov dec")
_OPENERS = _words(
    "A All Also And As At But During For However I If In It Its Now On Our Overall So That The "
    "Then There These They This Those We What When While With You Your"
)


def split_sentences(text: str, start: int = 0, end: int | None = None) -> list[tuple[int, int]]:
    """The start and end of each sentence in `text[start:end]`, without the white space around it.

    A line break is white space like any other, so split paragraphs first.
    """
    end = len(text) if end is None else end
    cuts = [stop.end() for stop in _STOP.finditer(text, start, end) if _ends_sentence(text, stop)]
    spans = [trim(text, a, b) for a, b in zip([start, *cuts], [*cuts, end], strict=True)]
    return [(a, b) for a, b in spans if a < b]


def trim(text: str, start: int, end: int) -> tuple[int, int]:
    """The span without its outer white space."""
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    return start, start + len(piece.strip())


def _ends_sentence(text: str, stop: re.Match[str]) -> bool:
    following = _NEXT_WORD.findall(text[stop.end() : stop.end() + _LONGEST_ABBREVIATION])[0]
    before = text[max(0, stop.start() - _LONGEST_ABBREVIATION) : stop.start()]
    word = before[len(before.rstrip(ascii_letters + ".")) :]
    if not stop[0].startswith("."):
        return not following[:1].islower()
    if word.lower() in _NEVER_LAST:
        return False
    if word.lower() in _SELDOM_LAST or _INITIALS.fullmatch(word):
        return following in _OPENERS
    if word.lower() in _BEFORE_NUMBERS and following[:1].isdigit():
        return False
    # Text that is all in lower case still has sentences, but an ellipsis is only a pause.
    return not stop[0].startswith("..") or following[:1].isupper()
