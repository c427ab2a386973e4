"""Whose report it is, and which form: from its cover tags, or else from its opening words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from tieout.readers.blocks import Block, CoverTags, Grid

_OPENING_BLOCKS = 150
_REGISTRANT = re.compile(r"\(?exact name of (?:the )?(?:registrant|small business)", re.IGNORECASE)
_COMPANY = re.compile(
    r"((?:\b[\da-z]?[A-Z][\w&.'’-]*,? (?:& |of )?){1,5}"
    r"(?i:Inc\b\.?|Incorporated|Corporation|Corp\b\.?|Company|Co\.|plc|Ltd\b\.?|Limited|N\.V\."
    r"|S\.A\.|AG\b|SE\b|L\.P\.|LLC))"
)
_LISTING = re.compile(
    r"\((?:[^()]{0,20}[ ,])?(?i:NYSE|NASDAQ|AMEX|OTC|TSX"
    r"|LSE)[^():]{0,24}[:-]\s*[\"“]?([A-Z][A-Z.]{0,5})\b"
)
_LISTED_NAME = re.compile(
    r"((?:\b[a-z]?[A-Z][\w&.'’-]*,? ){0,4}[A-Z][\w&.'’-]*) \((?i:NYSE|NASDAQ)"
)
_NO_NAME = re.compile(r"commission|\d{4}", re.IGNORECASE)
_SYMBOL = re.compile(r"[A-Z]{1,5}(?:\.[A-Z])?")
_FORM = re.compile(
    r"(?:^|\b20549\W*|commission\W*)\W*form\s+(10|20|40|11|8|6)\s?[-‐‑–—]?\s?"
    r"((?:K|Q)(?:SB|T|405)?|F)\b(\s?/\s?A)?(?! [a-z]{2})",
    re.IGNORECASE,
)
_AMENDMENT = re.compile(r"\W*amendment (?:no\.?|number|#) ?\d{1,2}\b", re.IGNORECASE)
_FORM_LINES = 30


@dataclass(frozen=True, slots=True)
class Identity:
    company: str | None = None
    ticker: str | None = None
    form: str | None = None
    cik: str | None = None


def read_identity(blocks: Sequence[Block], opening: list[str]) -> Identity:
    """`opening` holds the report's first lines."""
    tags = blocks[0] if blocks and isinstance(blocks[0], CoverTags) else CoverTags("")
    return Identity(
        tags.company or _company(opening),
        tags.ticker or _ticker(blocks, opening),
        tags.form or _form(opening),
        tags.cik,
    )


def _form(opening: list[str]) -> str | None:
    """A title, and not the "see our Form 10-K" of a release."""
    for index, line in enumerate(opening[:_FORM_LINES]):
        if match := _FORM.search(line[:300]):
            beside = line[match.end() :], *opening[max(index - 1, 0) : index + 4]
            is_amended = match[3] or any(map(_AMENDMENT.match, beside))
            return f"{match[1]}-{match[2].upper()}{'/A' if is_amended else ''}"
    return None


def _company(opening: list[str]) -> str | None:
    for before, line in pairwise(opening):
        if match := _REGISTRANT.search(line):
            name = line[: match.start()].strip() or before
            if len(name) < 80 and name[:1].isalnum() and not _NO_NAME.search(name):
                return name
    found = (form.search(line[:400]) for form in (_LISTED_NAME, _COMPANY) for line in opening[:40])
    return next((match[1] for match in found if match), None)


def _ticker(blocks: Sequence[Block], opening: list[str]) -> str | None:
    for grid in (block for block in blocks[:_OPENING_BLOCKS] if isinstance(block, Grid)):
        cells = [cell.text for row in grid.rows[:8] for cell in row]
        if any("symbol" in text.lower() for text in cells):
            return next(
                (t for t in cells if _SYMBOL.fullmatch(t) and t not in ("NYSE", "NONE", "NA")), None
            )
    return next((match[1] for line in opening if (match := _LISTING.search(line))), None)


def _company(opening: list[str]) -> str | None:
    for before, line in pairwise(opening):
        if match := _REGISTRANT.search(line):
            name = line[: match.start()].strip() or before
            if len(name) < 80 and name[:1].isalnum() and not _NO_NAME.search(name):
                return name
    found = (form.search(line[:400]) for form in (_LISTED_NAME, _COMPANY) for line in opening[:40])
    return next((match[1] for match in found if match), None)


def _ticker(blocks: Sequence[Block], opening: list[str]) -> str | None:
    for grid in (block for block in blocks[:_OPENING_BLOCKS] if isinstance(block, Grid)):
        cells = [cell.text for row in grid.rows[:8] for cell in row]
        if any("symbol" in text.lower() for text in cells):
            return next(
                (t for t in cells if _SYMBOL.fullmatch(t) and t not in ("NYSE", "NONE", "NA")), None
            )
    return next((match[1] for line in opening if (match := _LISTING.search(line))), None)
