"""The words and signs that stand next to numbers. Keys are in lower case."""

import re
from collections.abc import Iterable
from functools import lru_cache

from tieout.text.measures import Unit

SCALE_WORDS = {
    **dict.fromkeys(("thousand", "thousands", "thous", "tsd", "ths"), 1e3),
    **dict.fromkeys(("lakh", "lakhs", "lacs"), 1e5),
    **dict.fromkeys(("million", "millions", "mn", "mm", "mln", "mio", "mil", "mill"), 1e6),
    **dict.fromkeys(("crore", "crores"), 1e7),
    "hundred million": 1e8,
    **dict.fromkeys(("billion", "billions", "bn", "bln", "mrd", "bil"), 1e9),
    **dict.fromkeys(("trillion", "trillions", "tn", "trn", "lakh crore"), 1e12),
}
SCALE_LETTERS = {"k": 1e3, "m": 1e6, "b": 1e9}

SUBUNITS = {
    **dict.fromkeys(("cent", "cents", "¢", "sen", "öre", "øre", "centavos", "centimes")),
    **dict.fromkeys(("pence", "penny"), "GBP"),
    **dict.fromkeys(("euro cent", "euro cents", "eurocent", "eurocents", "€ cents"), "EUR"),
    **dict.fromkeys(("us cents", "u.s. cents", "us¢"), "USD"),
    "hk cents": "HKD",
    "rmb cents": "CNY",
    "paise": "INR",
    "kobo": "NGN",
    "satang": "THB",
    "agorot": "ILS",
    "halalas": "SAR",
}
"""Hundredths, and the currency that they are part of where only one has them."""

MEASURES: dict[str, tuple[float, Unit | None]] = {
    **dict.fromkeys(("%", "percent", "per cent", "pct"), (0.01, "fraction")),
    **dict.fromkeys(("percentage point", "percentage points", "% points"), (0.01, "fraction")),
    **dict.fromkeys(("point", "points", "pt", "pts", "pp", "ppt", "ppts"), (0.01, "fraction")),
    **dict.fromkeys(("basis point", "basis points", "bp", "bps"), (0.0001, "fraction")),
    **dict.fromkeys(SUBUNITS, (0.01, "per_share")),
    **dict.fromkeys(("x", "×", "times"), (1.0, "ratio")),
    **dict.fromkeys(("m²", "m³"), (1.0, "count")),
    **dict.fromkeys(("day", "days"), (1.0, "days")),
    **dict.fromkeys(("year", "years", "yrs"), (1.0, None)),
}

CELL_MEASURES = {"c": "cents", "p": "pence"}
"""Too short to be trusted in prose, unless they touch the digits."""

_CODES = (
    *("USD", "EUR", "GBP", "JPY", "CHF", "CAD", "AUD", "NZD", "CNY", "HKD", "SGD", "TWD", "KRW"),
    *("INR", "SEK", "NOK", "DKK", "ISK", "PLN", "CZK", "HUF", "BRL", "MXN", "CLP", "ZAR", "NGN"),
    *("KES", "EGP", "AED", "QAR", "KWD", "ILS", "IDR", "MYR", "THB", "VND", "PKR", "LKR"),
)
_WORDLIKE_CODES = ("TRY", "SAR", "PHP", "RUB", "RON", "COP", "PEN", "ARS")
CAPITALS_ONLY = frozenset((*(code.lower() for code in _WORDLIKE_CODES), "rm", "nis", "us $"))
"""In lower case, these are ordinary words."""
CURRENCY_SIGNS = {
    **{code.lower(): code for code in (*_CODES, *_WORDLIKE_CODES)},
    **dict.fromkeys(("$", "us$", "u.s.$", "us $", "u.s. $", "$us"), "USD"),
    **dict.fromkeys(("c$", "ca$", "cdn$", "cad$"), "CAD"),
    **dict.fromkeys(("a$", "au$"), "AUD"),
    **dict.fromkeys(("₹", "rs.", "rs"), "INR"),
    **dict.fromkeys(("¥", "￥"), "JPY"),
    **dict.fromkeys(("kr", "kr."), "SEK"),
    "nz$": "NZD",
    "hk$": "HKD",
    "nt$": "TWD",
    "s$": "SGD",
    "r$": "BRL",
    **dict.fromkeys(("mx$", "ps."), "MXN"),
    "ch$": "CLP",
    "zł": "PLN",
    "฿": "THB",
    "€": "EUR",
    "£": "GBP",
    "₩": "KRW",
    "₪": "ILS",
    "₺": "TRY",
    "₱": "PHP",
    "₦": "NGN",
    "rmb": "CNY",
    "rm": "MYR",
    "rp": "IDR",
    "nis": "ILS",
}
_NAMES = {
    "USD": ("dollar", "u.s. dollar", "us dollar", "united states dollar"),
    "EUR": ("euro",),
    "CAD": ("canadian dollar",),
    "AUD": ("australian dollar",),
    "NZD": ("new zealand dollar",),
    "HKD": ("hong kong dollar", "hk dollar"),
    "SGD": ("singapore dollar",),
    "TWD": ("new taiwan dollar", "nt dollar"),
    "GBP": ("british pound",),
    "CHF": ("swiss franc",),
    "INR": ("rupee", "indian rupee"),
    "MXN": ("mexican peso",),
    "CLP": ("chilean peso",),
    "COP": ("colombian peso",),
    "ARS": ("argentine peso",),
    "PHP": ("philippine peso",),
    "PLN": ("zloty",),
    "ILS": ("shekel",),
    "SAR": ("saudi riyal",),
}
CURRENCY_NAMES = {
    **{code.lower(): code for code in _CODES},
    **{name + s: code for code, names in _NAMES.items() for name in names for s in ("", "s")},
    **dict.fromkeys(("pounds sterling", "sterling"), "GBP"),
    **dict.fromkeys(("yen", "japanese yen"), "JPY"),
    **dict.fromkeys(("renminbi", "yuan", "chinese yuan", "rmb"), "CNY"),
    **dict.fromkeys(("kronor", "swedish kronor", "swedish krona"), "SEK"),
    **dict.fromkeys(("norwegian kroner", "norwegian krone"), "NOK"),
    **dict.fromkeys(("danish kroner", "danish krone"), "DKK"),
    **dict.fromkeys(("reais", "brazilian reais"), "BRL"),
    **dict.fromkeys(("rand", "south african rand"), "ZAR"),
    **dict.fromkeys(("won", "korean won"), "KRW"),
    "ringgit": "MYR",
    "rupiah": "IDR",
    "baht": "THB",
    "turkish lira": "TRY",
}
CURRENCIES = CURRENCY_SIGNS | CURRENCY_NAMES

SHARED_SIGNS = {
    **dict.fromkeys(
        ("$", "dollar", "dollars"),
        ("USD", "CAD", "AUD", "NZD", "HKD", "SGD", "TWD", "MXN", "CLP", "COP", "ARS"),
    ),
    "ps.": ("MXN", "ARS", "COP", "PHP"),
    **dict.fromkeys(("¥", "￥"), ("JPY", "CNY")),
    **dict.fromkeys(("kr", "kr."), ("SEK", "NOK", "DKK", "ISK")),
    **dict.fromkeys(("rs", "rs.", "rupee", "rupees"), ("INR", "PKR", "LKR")),
}
"""The currencies that each of these may stand for, the likeliest first."""

UNITS_TO_A_DOLLAR = {
    **dict.fromkeys(("SEK", "NOK", "DKK", "CNY", "HKD", "MXN", "ZAR", "CZK", "TWD", "THB"), 10.0),
    **dict.fromkeys(("JPY", "INR", "ISK", "HUF", "PHP", "RUB", "PKR", "LKR", "KES"), 100.0),
    **dict.fromkeys(("KRW", "CLP", "COP", "ARS", "NGN"), 1e3),
    **dict.fromkeys(("IDR", "VND"), 1e4),
}
"""Orders of magnitude, for judging whether a figure could be an amount. Nothing is converted."""

CODE_PREFIXES = {"k": 1e3, "t": 1e3, "m": 1e6, "b": 1e9}
"""As in kEUR, TEUR, MSEK and BSEK."""
PREFIXED = (*(code.lower() for code in _CODES), "€", "£", "$", "kr")

_BELOW_TWENTY = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
SMALL_NUMBERS = {word: float(n) for n, word in enumerate(_BELOW_TWENTY.split())} | {
    word: 10.0 * n for n, word in enumerate(_TENS.split(), 2)
}

# After one of these, digits name something.
REFERENCE_WORDS = (
    *("note", "notes", "item", "items", "form", "page", "pages", "part", "section", "sections"),
    *("rule", "exhibit", "table", "figure", "slide", "schedule", "chapter", "article", "footnote"),
    *("no", "topic", "subtopic", "asc", "asu", "sfas", "fas", "fin", "sab", "ifrs", "ias", "eitf"),
    *("level", "tier", "phase", "series", "class", "step", "suite", "box", "s&p", "fortune"),
    *("fiscal", "fy", "covid", "pillar", "scope"),
)


def in_words(text: str) -> int | None:
    """The whole number that is spelled out, as in "two hundred and forty-five thousand"."""
    total = group = 0
    for word in re.findall(r"\w+", text.lower()) or [""]:
        if word in SMALL_NUMBERS:
            group += int(SMALL_NUMBERS[word])
        elif word == "hundred":
            group *= 100
        elif word in SCALE_WORDS:
            total, group = total + group * int(SCALE_WORDS[word]), 0
        elif word != "and":
            return None
    return total + group


def one_of_signs() -> str:
    """A pattern, for text in its own letter case, for any currency sign or code."""
    capitals = one_of(sign.upper() for sign in CAPITALS_ONLY)
    return f"(?:(?-i:{capitals})(?![A-Za-z])|{one_of(CURRENCY_SIGNS.keys() - CAPITALS_ONLY)})"


@lru_cache(maxsize=256)
def currency_of(sign: str, *around: str | None) -> str:
    """The code for a sign or name. "$" is the first dollar among the codes `around` it."""
    return next((c for c in around if c and c in SHARED_SIGNS.get(sign, ())), CURRENCIES[sign])


def one_of(*vocabularies: Iterable[str]) -> str:
    """A pattern for any of the words, the longest first, and never as part of a longer word."""
    words = sorted({word for words in vocabularies for word in words}, key=lambda w: (-len(w), w))
    whole = "|".join(re.escape(word) for word in words if word[-1].isalpha())
    signs = [re.escape(word) for word in words if not word[-1].isalpha()]
    # Most places start no word, and one look at the first letter spares trying them all.
    firsts = re.escape("".join(sorted({word[0] for word in words})))
    return f"(?:(?=[{firsts}])(?:" + "|".join([*signs, f"(?:{whole})(?![a-z])"]) + "))"
