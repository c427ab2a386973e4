"""Telling headings, captions and the sentences that introduce tables from other text."""

import re

from tieout.readers.blocks import Text
from tieout.readers.tables.head_times import is_only_a_period
from tieout.readers.tables.row_stubs import tidy
from tieout.readers.tables.scale_notes import ScaleNote

LONGEST_HEADING = 140

_CHAPTER = re.compile(
    r"(?:item|note)\s+(?:\d{1,2}[a-c]?|[a-z])\b|\(?\d{1,2}[.)]\s*[a-z]{3}"
    r"|[a-z]\.\s+(?-i:[A-Z]{3})|notes to\b",
    re.IGNORECASE,
)
_RUN_IN = re.compile(r"(NOTE \d{1,2}\. [A-Z][A-Z,&’' -]{4,90})\. [A-Z]")
_STATEMENT = re.compile(
    r"(?:(?:unaudited|condensed|consolidated|combined|interim|and) )*"
    r"(?:statements? of |balance sheets?|(?:(?:comprehensive )?income|cash flows?) statements?)",
    re.IGNORECASE,
)
_STATEMENT_WITHIN = re.compile(r"CONSOLIDATED (?:STATEMENTS? OF|BALANCE SHEET|INCOME STATEMENT)")
_COMPANY = re.compile(
    r"(?:^|\s)(?:inc|corp|corporation|company|co|plc|ltd|limited|l\.?p|llc|n\.?v|subsidiaries"
    r"|subsidiary companies)$"
)
_CONTINUED = re.compile(r"[\s,–—-]*\(?(?:continued|cont[’']d|unaudited)\)?$", re.IGNORECASE)
_INTRODUCES = re.compile(
    r"the following|\bfollows?\b|\bbelow\b|\btables?\b|summar|:[ .]*$|\bin (?:mill|thous)",
    re.IGNORECASE,
)
_FOOTNOTE = re.compile(r"[*†‡_]|[(\[](?:\d{1,2}|[a-zA-Z])[)\]]")
AMOUNT = re.compile(r"%|[$€£]\s?\d")
_SMALL_WORD = re.compile(r"an?|and|as|at|by|for|from|in|of|on|or|per|the|to|vs\.|with")


def is_heading(block: Text) -> bool:
    text = block.text
    if len(text) > LONGEST_HEADING or not text[:1].isalnum() or AMOUNT.search(text):
        return False
    words = text.split()
    if block.heading:
        return len(words) <= 10 or not text.endswith((".", ":"))
    if len(words) > 12 or (text.endswith((".", ",", ";")) and not text.isupper()):
        return False
    capitalised = all(not word[0].islower() or _SMALL_WORD.fullmatch(word) for word in words)
    return (capitalised and text[0].isupper()) or (len(words) <= 8 and opens_a_chapter(text))


def heading_name(text: str, note: ScaleNote | None) -> str:
    """Without its scale, footnote marks and "(continued)"."""
    if note and note.source.startswith("("):
        text = text.replace(note.source, "")
    return _CONTINUED.sub("", tidy(text))


def opens_a_chapter(text: str) -> bool:
    return _CHAPTER.match(text) is not None


def run_in_chapter(text: str) -> str | None:
    """The "NOTE 15. INCOME TAXES" that opens a paragraph, where it has no line of its own."""
    match = _RUN_IN.match(text)
    return match[1] if match else None


def names_a_statement(text: str) -> bool:
    is_named = _STATEMENT.match(text) or _STATEMENT_WITHIN.search(text)
    return bool(is_named) and not text.lower().endswith(("classification", "location", "caption"))


def is_aside(text: str, note: ScaleNote | None) -> bool:
    """A line of a caption that is not its title: the company, the period or the scale."""
    if len(text) > 2 * LONGEST_HEADING:
        return False
    rest = (text.replace(note.source, "") if note else text).strip(" .,:;")
    lower = rest.lower()
    if lower.strip("()") in ("", "unaudited", "audited") or is_only_a_period(rest):
        return True
    if len(rest) >= 70 or rest == lower or AMOUNT.search(rest):
        return False
    is_bracketed = rest[0] == "(" and rest[-1] == ")"
    return is_bracketed or lower.startswith("see ") or _COMPANY.search(lower[-24:]) is not None


def is_footnote(text: str) -> bool:
    return _FOOTNOTE.match(text) is not None and not text.endswith(":")


def introduces_a_table(sentence: str) -> bool:
    return _INTRODUCES.search(sentence) is not None
