"""The number formats of inline XBRL: versions 1 to 5 of its registry, and the SEC's words."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache, partial

from tieout.text.number_words import in_words

_GROUPING = r"\s'`´’′"
_DECIMAL = re.compile(r"[0-9]{0,24}\.?[0-9]{1,24}|[0-9]{1,24}\.")
_UNIT_DECIMAL = re.compile(rf"(\d[\d.,{_GROUPING}]*+)\D++(\d\d?)\D*")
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
    number = 0 if text.strip().lower() in ("no", "none", "nil") else in_words(text)
    return None if number is None else str(number)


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
