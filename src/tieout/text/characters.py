"""A report's words, made safe to show and easy to compare."""

import re

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: str) -> str:
    """Without the characters that a terminal or renderer would obey, or that cannot be encoded."""
    return _CONTROL.sub(" ", text)


def singular(word: str) -> str:
    """Enough to match a label with its plural. The word is in lower case."""
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word.removesuffix("es" if word.endswith("sses") else "s" * (not word.endswith("ss")))
