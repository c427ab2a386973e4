"""The number formats of inline XBRL: versions 1 to 5 of its registry, and the SEC's words."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache, partial

_GROUPING = r"\s'`´’′"
_DECIMAL = re.compile(r"[0-9]{0,24}\.?[0-9]{1,24}|[0-9]{1,24}\.")
_UNIT_DECIMAL = re.compile(rf"(\d[\d.,{_GROUPING}]*+)\D++(\d\d?)\D*")
_BELOW_TWENTY = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ADDED = (
    {word: number for number, word in enumerate(_BELOW_TWENTY.split())}
    | {word: 10 * number for number, word in enumerate(_TENS.split(), 2)}
    | dict.fromkeys(("no", "none", "nil", "and"), 0)
)
_GROUPS = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_SMALL = re.compile(r"material|significan|nominal|minim|negligible|less than", re.IGNORECASE)
"""Filers tag these as zero, though the words say that there is an amount."""
_LONGEST = 200


def _marked(text: str, point: str, comma: str) -> str | None:
    digits = re.sub(f"[{comma}{_GROUPING}]", "", text).replace(point, ".")
    return digits if _DECIMAL.fullmatch(digits) else None


def _with_units(text: str) -> str | None:
    """Such as "3,000 dollars 5 cents"."""
    match = _UNIT_DECIMAL.fullmatch(unicodedata.normalize("NFKC", text))
    return match and re.sub(r"\D", "", match[1]) + "." + match[2].zfill(2)


def _in_words(text: str) -> str | None:
    total = group = 0
    for word in re.findall(r"\w+", text.lower()) or [""]:
        if word in _ADDED:
            group += _ADDED[word]
        elif word == "hundred":
            group *= 100
        elif word in _GROUPS:
            total, group = total + group * _GROUPS[word], 0
        else:
            return None
    return str(total + group)


_NAMES: dict[str, Callable[[str], str | None]] = {
    "plain numdotdecimal numdotdecimalin numdotdecimalapos numcommadot numspacedot": partial(
        _marked, point=".", comma=","
    ),
    "numcommadecimal numcommadecimalapos numdotcomma numspacecomma numcomma": partial(
        _marked, point=",", comma="."
    ),
    "numunitdecimal numunitdecimalin numunitdecimalapos": _with_units,
    "fixedzero zerodash numdash": lambda text: None if _SMALL.search(text) else "0",
    "numwordsen": _in_words,
}
_FORMATS = {name: read for names, read in _NAMES.items() for name in names.split()}


@lru_cache(maxsize=1 << 12)
def transformed(text: str, format_name: str | None) -> str | None:
    """The unsigned decimal that the text stands for. None if it is not in the format named."""
    read = _FORMATS.get((format_name or "plain").rpartition(":")[2].replace("-", ""))
    return read(text) if read and len(text) <= _LONGEST else None
