"""The words of a sentence that name a number."""

import re
from collections.abc import Iterable

_LABEL_WORDS = 12
_CLAUSE = re.compile(
    r"[;:•]|\b(?:while|whereas|but|which|including|offset by|driven by|due to|reflecting)\b"
)
# "Debt, including the current portion, was" is about the debt.
_ASIDE = re.compile(
    r", (?:including|which) [^;]*,"
    r"(?= (?:w(?:as|ere)|is|are|total|amount|(?:in|de)creas|grew|rose|fell))"
)
_FILLER = re.compile(
    r"an?|about|also|and|approximately|are|as|at|be|been|by|company(?:['’]s)?|compare[ds]|during"
    r"|for|from|ha[dsv]e?|in|include[ds]|is|its?|nearly|now|of|on|or|our|over|partially|primarily"
    r"|respectively|that|the|there|this|to|total(?:l?ed|ing)?|versus|was|we|were|will|with"
    r"|accounted|amounted|ended|reached|recogni[sz]ed|recorded|reported|represent(?:ed|ing|s)"
    r"|(?:in|de)creased|grew|rose|fell|declined|up|down",
    re.IGNORECASE,
)
_NOUN = re.compile(
    r"(?: (?:of|in))?(?: (?:the|our|its|an?)\b)?((?: (?!(?:and|or|as|at|by|compared|during|for|from"
    r"|in|on|to|was|were|is|are|with|which|that|respectively|primarily|due|over|under|versus)\b)"
    r"[A-Za-z][\w’'&/-]*){1,6})"
)
_WORD = re.compile(r"[^\W\d][\w’'&/.-]*")
_PREPOSITION = re.compile(r"\b(?:as of|in|for|on|at|during|of)(?: the)? $", re.IGNORECASE)
_ITEM = re.compile(r",? and |, ")
_BLANK = "\0"


def blanked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """The text without its phrases about time, and with all else in its place."""
    for start, end in spans:
        preposition = _PREPOSITION.search(text, max(start - 12, 0), start)
        first = preposition.start() if preposition else start
        text = text[:first] + _BLANK * (end - first) + text[end:]
    return text


def subject_of(before: str) -> str:
    """The last clause that says anything, without the filler at its ends."""
    for clause in reversed(_CLAUSE.split(_ASIDE.sub("", before))):
        words = list(_WORD.finditer(clause))
        first = next((n for n, word in enumerate(words) if not _FILLER.fullmatch(word[0])), None)
        if first is None:
            continue
        words = words[first - (first > 0 and words[first - 1][0].lower() == "total") :]
        del words[_LABEL_WORDS:]
        while _FILLER.fullmatch(words[-1][0]):
            words.pop()
        phrase = clause[words[0].start() : words[-1].end()]
        return " ".join(filter(None, (part.strip(", ") for part in phrase.split(_BLANK))))
    return ""


def noun_after(text: str, start: int, limit: int) -> tuple[str, int]:
    """The "stores" of "42 stores" or the "debt" of "$5 million of debt", and where it ends."""
    match = _NOUN.match(text, start, limit)
    if not match or match[1] in (" of", " the"):
        return "", start
    return match[1].strip().removesuffix(" the").removesuffix(" of"), match.end()


def shared_out(subject: str, count: int) -> list[str]:
    """In "Europe and Asia were 5% and 6%, respectively", each number has its own subject."""
    items = _ITEM.split(subject)
    return items if len(items) == count else [subject] * count
