"""Typeset characters as plain ones: ligatures, hyphens, bullets."""

import re
import unicodedata
from collections.abc import Iterable

UNKNOWN = "\ufffd"
LINE_END_HYPHEN = "\x02"
BREAK = "\xad"
"""Stands for the hyphen where two lines were joined, until the whole text shows if it belongs."""

_UNPLAIN = re.compile(
    r"[\x00-\x08\x0e-\x1b\xad\u200b\u2010\u2011\ue000-\uf8ff\ufb00-\ufb06\ufffd\ufffe]"
)
_PLAIN = {LINE_END_HYPHEN: "-", "\xad": "-", "\u2010": "-", "\u2011": "-", "\u200b": ""}
# Some fonts do not say what their ligatures stand for. In English the letters around them do.
_LIGATURES = {
    "ffi": r"(?<=[aeiouAEIOU])\ufffd(?=c[eiu]|li|rm|da)(?<![dDn]e.)",
    "ff": r"(?:(?<=\b[aeoAEO])|(?<=[dD]i)|(?<=ari)|(?<=sta)|(?<=[-y]o))\ufffd|(?<=ine)\ufffd(?=e)",
    "fl": r"\ufffd(?=o[aowu]|at|e[cex]t?|u[ceo]|ig|ict|a[gs])",
    "fi": r"\ufffd(?=[a-z])",
}
_LOST_LIGATURE = re.compile(
    "(?<![\\d.])(?:" + "|".join(f"(?P<{key}>{near})" for key, near in _LIGATURES.items()) + ")"
)


_BROKEN_WORD = re.compile(rf"\b(\w*){BREAK}(\w*)")


def vocabulary_of(texts: Iterable[str]) -> set[str]:
    return {word.strip(".,;:()") for word in set(" ".join(texts).lower().split())}


def mend_breaks(text: str, vocabulary: set[str]) -> str:
    """ "opera-tions" loses its hyphen if the report writes "operations"; "long-term" keeps it."""

    def mend(match: re.Match[str]) -> str:
        whole, hyphenated = match[1] + match[2], f"{match[1]}-{match[2]}"
        is_one_word = whole.lower() in vocabulary and hyphenated.lower() not in vocabulary
        return whole if is_one_word else hyphenated

    return _BROKEN_WORD.sub(mend, text)


def plain(text: str) -> str:
    """A character that cannot be told stays as U+FFFD, and so spoils any number that it is in."""
    if not _UNPLAIN.search(text):
        return text
    text = _UNPLAIN.sub(_plain_character, text)
    if UNKNOWN not in text:
        return text
    return _LOST_LIGATURE.sub(lambda match: match.lastgroup or "", text)


def _plain_character(match: re.Match[str]) -> str:
    character, text = match[0], match.string
    if character in _PLAIN:
        return _PLAIN[character]
    if "\ufb00" <= character <= "\ufb06":
        return unicodedata.normalize("NFKC", character)
    # Symbol fonts draw bullets with private codes.
    opens_item = match.start() == 0 and (len(text) == 1 or (text[1] == " " and text[2:3].isalpha()))
    return "•" if opens_item else UNKNOWN
