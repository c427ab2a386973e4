"""Words as they are compared between a question and a report."""

import re
from functools import lru_cache

_WORD = re.compile(r"[a-z]+(?:&[a-z]+)*")
_FILLERS = frozenset(
    _WORD.findall(
        "a an and are as at be been by did do does during for from had has have how in is it its "
        "many much of on or s that the their this to was were what which with"
    )
)
_ENDINGS = ("ies", "ing", "es", "ed", "s", "e", "y")
# "ROAE" is not "ROA".
_WHOLE = ("ss", "ae")


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    for ending in _ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) >= 3 and not word.endswith(_WHOLE):
            return word[: -len(ending)]
    return word


@lru_cache(maxsize=1 << 14)
def terms(text: str) -> tuple[str, ...]:
    """The stems of the words that carry meaning, in order."""
    words = _WORD.findall(text.lower().replace("u.s.", "us"))
    return tuple(stem(word) for word in words if word not in _FILLERS)
