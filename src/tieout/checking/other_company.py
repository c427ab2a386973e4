"""Recognising, by its name, that a text is about another company than a report."""

import re
from difflib import get_close_matches

from tieout.financials.same_company import telling_words
from tieout.report.records import Report

_OPENING = 3000
_NAME = r"(?P<name>[A-Z][\w&'’-]*(?: (?:[A-Z][\w&'’-]*|&|and|of)){0,4}?)"
_NAMINGS = tuple(
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        rf"{_NAME},? (?:Inc|Incorporated|Corp|Corporation|Ltd|Limited|[Pp][Ll][Cc]|Holdings|AG)\b",
        rf"{_NAME} \((?:(?:NYSE|NASDAQ|Nasdaq|LSE|TSX): ?[A-Z.]{{1,5}})\)",
        rf"[Ww]elcome to (?:the )?{_NAME}(?:['’]s)? "
        r"(?:(?i:first|second|third|fourth|fiscal|earnings|q\d)\b|\d{4})",
        rf"(?:^|\. )[#* ]*{_NAME}(?:['’]s (?:revenue|sales|net|results)| (?:reported|posted)\b)",
        rf"\A[#* ]*{_NAME}(?: \([A-Z.]{{1,5}}\))?(?::| [-–—])? (?:Q\d|FY|[Ff]iscal|\d{{4}})",
    )
)
_COMMON = telling_words(
    "we our the today management it analyst research note draft update review summary results "
    "earnings preview notes memo in for during quarterly annual full year fiscal equity "
    "strong solid weak good great mixed record another first take thoughts recap after into"
)


def other_company(text: str, report: Report) -> str | None:
    """The name that the text's opening gives, if neither file has the other's."""
    own = telling_words(report.company or "")
    names = [found["name"] for each in _NAMINGS for found in each.finditer(text, 0, _OPENING)]
    if not (own and names):
        return None
    if report.ticker and re.search(rf"\b{re.escape(report.ticker)}\b", text):
        return None
    # Speech recognition misspells names, and the first word of one is often all that is said.
    if get_close_matches(own[0], set(re.findall(r"\w+", text.lower())), 1, 0.85):
        return None
    prose = (paragraph.text for paragraph in report.paragraphs)
    printed = " ".join((*prose, *(fact.label for fact in report.facts))).lower()
    unknown = (name for name in names if name.lower() not in printed)
    return next((name for name in unknown if set(telling_words(name)) - set(_COMMON)), None)
