"""Whose report it is, and which form: from its cover tags, or else from its opening words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from tieout.readers.blocks import Block, CoverTags, Grid

_OPENING_BLOCKS = 150
_REGISTRANT = re.compile(r"\(?exact name of (?:the )?(?:registrant|small business)", re.IGNORECASE)
_WORDS = r"(?:\b[\da-z]?[A-Z][\w&.'’-]*,? (?:& |of |and )?)"
_COMPANY = re.compile(
    rf"({_WORDS}{{1,5}}"
    r"(?i:Inc\b\.?|Incorporated|Corporation|Corp\b\.?|Company|Co\.|plc|Ltd\b\.?|Limited|N\.V\."
    r"|S\.A\.|AG\b|SE\b|L\.P\.|LLC|Foundation|Association|Society))"
)
_LISTING = re.compile(
    r"\((?:[^()]{0,20}[ ,])?(?i:NYSE|NASDAQ|AMEX|OTC|TSX"
    r"|LSE)[^():]{0,24}[:-]\s*[\"“]?([A-Z][A-Z.]{0,5})\b"
)
_LISTED_NAME = re.compile(rf"({_WORDS}{{0,4}}[A-Z][\w&.'’-]*) ?\((?i:NYSE|NASDAQ)")
_DATELINE = re.compile(r"(?:.{0,110}(?:[–—\x96\x97/():]|\s-|--|\d{4}[.,]?|[Tt]oday,?))?\s*")
_SPEAKS = re.compile(
    r"(?:,? ?\([^()]*\)){0,3}(?:,[^()]{0,200}?,)?,? (?:has |today )*(?:announc|report|releas)"
    r"|(?:;|,? ?\()[^()]*(?:NYSE|NASDAQ|[\"“](?:the )?(?:Company|we))",
    re.IGNORECASE,
)
_TITLE_GOES_ON = re.compile(
    r"\.?,?\s*(?:$|[-–—|:]|\([^()]*\)$|\d|and (?:its )?(?:consolidated )?subsid"
    r"|annual|interim|quarterly|form"
    r"|(?:condensed|consolidated|financial|income|balance|statements?|profit|cash|earnings)\b"
    r"|(?:first|second|third|fourth|fiscal|half|q[1-4])\b|provides|posts|delivers)",
    re.IGNORECASE,
)
_OUTSIDER = re.compile(
    r"\b(?:by|to|for|with|auditors?|accountants?|bankers?|solicitors?|advis[eo]rs?|consultants?"
    r"|source|customer|client|supplier):?\s*$|^(?:prepared|audited|compiled|reviewed) ",
    re.IGNORECASE,
)
_NO_NAME = re.compile(r"commission|\d{4}", re.IGNORECASE)
_SYMBOL = re.compile(r"[A-Z]{1,5}(?:\.[A-Z])?")
_FORM = re.compile(
    r"(?:^|\b20549\W*|commission\W*|\b(?:inc|corp|ltd|plc)\b)\W*"
    r"form\s+(10|20|40|11|8|6)\s?[-‐‑–—]?\s?"
    r"((?:K|Q)(?:SB|T|405)?|F)\b(\s?/\s?A)?(?! (?!for the )[a-z]{2})",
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
    tags = blocks[0] if blocks and isinstance(blocks[0], CoverTags) else None
    said = tags or CoverTags("")
    company = said.company or _registrant(opening) or _named(opening, in_prose=tags is None)
    ticker = said.ticker or _symbol(blocks)
    if not ticker and company and (tags is None or (tags.company and not tags.period)):
        ticker = _listing(opening, company)
    return Identity(company, ticker, said.form or _form(opening), said.cik)


def _form(opening: list[str]) -> str | None:
    """A title, and not the "see our Form 10-K" of a release."""
    for index, line in enumerate(opening[:_FORM_LINES]):
        if match := _FORM.search(line[:300]):
            beside = line[match.end() :], *opening[max(index - 1, 0) : index + 4]
            is_amended = match[3] or any(map(_AMENDMENT.match, beside))
            return f"{match[1]}-{match[2].upper()}{'/A' if is_amended else ''}"
    return None


def _registrant(opening: list[str]) -> str | None:
    for before, line in pairwise(opening):
        if match := _REGISTRANT.search(line):
            name = line[: match.start()].strip() or before
            if len(name) < 80 and name[:1].isalnum() and not _NO_NAME.search(name):
                return name
    return None


def _named(opening: list[str], in_prose: bool) -> str | None:
    """The company that a title names, or that announces something. Not one merely mentioned."""
    for form in (_LISTED_NAME, _COMPANY):
        for before, line in pairwise(["", *opening[:40]]):
            match = form.search(line[:400])
            if not match or (len(before) < 40 and _OUTSIDER.search(before)):
                continue
            lead, end = line[: match.start()], match.end(1)
            is_title = not lead and len(line) < 120 and _TITLE_GOES_ON.match(line, end)
            speaks = in_prose and _DATELINE.fullmatch(lead) and _SPEAKS.match(line, end)
            if (is_title or speaks) and not _OUTSIDER.search(lead or match[1]):
                return match[1]
    return None


def _symbol(blocks: Sequence[Block]) -> str | None:
    for grid in (block for block in blocks[:_OPENING_BLOCKS] if isinstance(block, Grid)):
        cells = [cell.text for row in grid.rows[:8] for cell in row]
        if any("symbol" in text.lower() for text in cells):
            return next(
                (t for t in cells if _SYMBOL.fullmatch(t) and t not in ("NYSE", "NONE", "NA")), None
            )
    return None


def _listing(opening: list[str], company: str) -> str | None:
    """The symbol that stands beside the company's own name."""
    word = company.lower().removeprefix("the ").split()[0].strip(",.")
    for line in opening:
        for match in _LISTING.finditer(line):
            before, after = line[: match.start()][-120:], line[match.end() :][:40]
            if word in before.lower() or after.lower().lstrip(") -–—").startswith(word):
                return match[1]
    return None
