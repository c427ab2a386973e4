"""The words and signs that stand next to numbers. Keys are in lower case."""

import re
from collections.abc import Iterable

from tieout.text.measures import Unit

SCALE_WORDS = {
    **dict.fromkeys(("thousand", "thousands", "thous"), 1e3),
    **dict.fromkeys(("lakh", "lakhs"), 1e5),
    **dict.fromkeys(("million", "millions", "mn", "mm", "mln", "mio", "mil"), 1e6),
    **dict.fromkeys(("crore", "crores"), 1e7),
    **dict.fromkeys(("billion", "billions", "bn", "bln"), 1e9),
    **dict.fromkeys(("trillion", "trillions", "tn"), 1e12),
}
SCALE_LETTERS = {"k": 1e3, "m": 1e6, "b": 1e9}

MEASURES: dict[str, tuple[float, Unit | None]] = {
    **dict.fromkeys(("%", "percent", "per cent", "pct"), (0.01, "fraction")),
    **dict.fromkeys(("percentage point", "percentage points", "% points"), (0.01, "fraction")),
    **dict.fromkeys(("point", "points", "pt", "pts", "pp", "ppt", "ppts"), (0.01, "fraction")),
    **dict.fromkeys(("basis point", "basis points", "bp", "bps"), (0.0001, "fraction")),
    **dict.fromkeys(("cent", "cents", "¢", "pence"), (0.01, "per_share")),
    **dict.fromkeys(("x", "×", "times"), (1.0, "ratio")),
    **dict.fromkeys(("day", "days"), (1.0, "days")),
    **dict.fromkeys(("year", "years", "yrs"), (1.0, None)),
}

CELL_MEASURES = {"c": "cents", "p": "pence"}
"""Too short to be trusted in prose."""

_CODES = ("USD", "EUR", "GBP", "JPY", "CHF", "CAD", "AUD", "CNY", "INR", "SEK", "NOK", "DKK", "HKD")
CURRENCY_SIGNS = {
    **{code.lower(): code for code in _CODES},
    "$": "USD",
    "us$": "USD",
    "u.s.$": "USD",
    "c$": "CAD",
    "ca$": "CAD",
    "a$": "AUD",
    "hk$": "HKD",
    "nt$": "TWD",
    "s$": "SGD",
    "r$": "BRL",
    "€": "EUR",
    "£": "GBP",
    "¥": "JPY",
    "₹": "INR",
    "rs.": "INR",
    "₩": "KRW",
    "rmb": "CNY",
}
CURRENCY_NAMES = {
    **{code.lower(): code for code in _CODES},
    **dict.fromkeys(("dollar", "dollars", "u.s. dollars", "us dollars"), "USD"),
    **dict.fromkeys(("euro", "euros"), "EUR"),
    **dict.fromkeys(("pounds sterling", "sterling"), "GBP"),
    "canadian dollars": "CAD",
    "australian dollars": "AUD",
    "swiss francs": "CHF",
    "yen": "JPY",
    "rupees": "INR",
    "renminbi": "CNY",
    "yuan": "CNY",
}
CURRENCIES = CURRENCY_SIGNS | CURRENCY_NAMES

SMALL_NUMBERS = {
    word: float(number)
    for number, word in enumerate(
        ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
    )
} | {"eleven": 11.0, "twelve": 12.0, "fifteen": 15.0, "twenty": 20.0, "fifty": 50.0}

# After one of these, digits name something.
REFERENCE_WORDS = (
    *("note", "notes", "item", "items", "form", "page", "pages", "part", "section", "sections"),
    *("rule", "exhibit", "table", "figure", "slide", "schedule", "chapter", "article", "footnote"),
    *("no", "topic", "subtopic", "asc", "asu", "sfas", "fas", "fin", "sab", "ifrs", "ias", "eitf"),
    *("level", "tier", "phase", "series", "class", "step", "suite", "box", "s&p", "fortune"),
    *("fiscal", "fy", "covid", "pillar", "scope"),
)


def one_of(*vocabularies: Iterable[str]) -> str:
    """A pattern for any of the words, the longest first, and never as part of a longer word."""
    words = sorted({word for words in vocabularies for word in words}, key=lambda w: (-len(w), w))
    whole = "|".join(re.escape(word) for word in words if word[-1].isalpha())
    signs = [re.escape(word) for word in words if not word[-1].isalpha()]
    return "(?:" + "|".join([*signs, f"(?:{whole})(?![a-z])"]) + ")"
