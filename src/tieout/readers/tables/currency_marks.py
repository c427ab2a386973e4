"""The currency, or the hundredth of one, that a note, a head or a label names."""

import re
from functools import lru_cache
from typing import NamedTuple

from tieout.text.number_words import (
    CURRENCY_NAMES,
    SHARED_SIGNS,
    SUBUNITS,
    currency_of,
    one_of,
    one_of_signs,
)

_LONGEST = 200
_CURRENCY = rf"(?:{one_of(CURRENCY_NAMES)}|{one_of_signs()})"
_ANYWHERE = re.compile(rf"(?<![a-z]){_CURRENCY}", re.IGNORECASE)
_CLOSE = r"(?=\s*(?:$|[),;/]|per\b|\(|note\b|(?:19|20)\d\d\b(?![,.]\d)))"
_IN_HEAD = re.compile(rf"(?<![a-z])({_CURRENCY}){_CLOSE}", re.IGNORECASE)
_IN_LABEL = re.compile(
    rf"(?:(?:\(|, | [-–] |\bin |^in )({_CURRENCY})|(?<=[a-z)] )({one_of_signs()})$)"
    r"(?=\s*(?:$|[):/]|per\b))",
    re.IGNORECASE,
)
_IN_CAPTION = re.compile(
    rf"(?:^\(?(?:in )?|\((?:in )?|(?:amounts|figures|expressed|stated|currency:?|unit:)(?: in)? )"
    rf"({_CURRENCY})(?=\s*(?:$|[),;.]|unless|except))",
    re.IGNORECASE,
)
# "Loans in euros" are owed in euros, and stated in the currency of their table.
_DENOMINATED = re.compile(
    r"denominat|loans?\b|bonds?\b|notes\b|debt|borrowing|deposits|cash(?! flow| div)|held|payable"
    r"|receivable|facilit|swap|forward|contracts|hedg|exposure|change|against",
    re.IGNORECASE,
)
_NAMES_ONE = re.compile(rf"{_CURRENCY}\s*", re.IGNORECASE)
_SUBUNIT = re.compile(
    rf"(?<![a-z])(?<!\d)(?:(?<!\d )|(?<=20\d\d ))(?<!per )({one_of(SUBUNITS)})"
    r"|(?:^|\(|(?<=\d{4} )|(?<=share )|(?<=eps )|, )(p)(?:\)|$| per\b)"
    r"|(?:^|\()(?:(cps|pps|€c|usc|zac|gbx|(?-i:GBp))|(c)(?= per\b))(?:\)|$| per\b)",
    re.IGNORECASE,
)
_MAY_NAME_SUBUNIT = re.compile("|".join(map(re.escape, SUBUNITS)) + r"|p\b|ps\b|c\b|gbx")
_SHORT_SUBUNITS = {
    "p": "GBP",
    "pps": "GBP",
    "gbp": "GBP",
    "gbx": "GBP",
    "€c": "EUR",
    "usc": "USD",
    "zac": "ZAR",
}


class Subunit(NamedTuple):
    word: str
    currency: str | None


def first_sign(note: str) -> str | None:
    """In lower case. In 'dollars ("C$")', the sign that says which dollar."""
    signs = [match[0].lower() for match in _ANYWHERE.finditer(note)]
    if not signs:
        return None
    family = SHARED_SIGNS.get(signs[0], ())
    exact = (sign for sign in signs if sign not in SHARED_SIGNS and currency_of(sign) in family)
    return next(exact, signs[0])


@lru_cache(maxsize=1 << 12)
def head_sign(head: str) -> str | None:
    """The "RMB" of "2024 RMB", but not the "Euro" of "Euro notes"."""
    match = _IN_HEAD.search(head[:_LONGEST])
    return match[1].lower() if match else None


@lru_cache(maxsize=1 << 13)
def label_sign(label: str) -> str | None:
    """The "USD" of "Revenue (USD)" or "Revenue in USD"."""
    match = _IN_LABEL.search(label, max(len(label) - 40, 0))
    if not match or _DENOMINATED.search(label) or _NAMES_ONE.fullmatch(label, 0, match.start()):
        return None
    return (match[1] or match[2]).lower()


@lru_cache(maxsize=1 << 13)
def subunit_in(text: str) -> Subunit | None:
    """The "pence" of "EPS (pence)", but not that of "Dividend of 5 pence"."""
    match = _SUBUNIT.search(text[:_LONGEST]) if _MAY_NAME_SUBUNIT.search(text.lower()) else None
    if not match:
        return None
    word = next(filter(None, match.groups()))
    return Subunit(word, SUBUNITS.get(word.lower()) or _SHORT_SUBUNITS.get(word.lower()))


@lru_cache(maxsize=1 << 12)
def caption_sign(line: str) -> str | None:
    """From a line such as "RMB", "(US$)" or "Balance sheet (in euros)"."""
    match = _IN_CAPTION.search(line)
    return match[1].lower() if match else None
