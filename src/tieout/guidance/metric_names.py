"""The words of a sentence that name a metric."""

import re
from dataclasses import dataclass
from itertools import groupby

from tieout.guidance.outlook_wording import find_cues, word_lists
from tieout.text.glossary import Glossary, keywords

_TOKEN = re.compile(r"[^\W\d_](?:\w|[&'’-](?=\w)|\.(?=\w\.)|(?<=\.\w)\.)*|\d[\w.,%]*|\S")
SHARE_OF = re.compile(
    r"(?:\bas a percent(?:age)?|(?<=%)|(?<=percent)) ?of (?:\w+ )?(sales|revenues?)\b",
    re.IGNORECASE,
)
_THE_CALL = re.compile(r"\bearnings (?:call|release|presentation)\b", re.IGNORECASE)
_LONGEST_ENTRY = 7


@dataclass(frozen=True, slots=True)
class Name:
    text: str
    span: tuple[int, int]
    is_metric: bool
    """Whether the glossary knows it, or it holds a word such as "margin" or "expense"."""
    is_move: bool
    """Whether it only says how something moves: "growth", "operational growth", "headwind"."""


def find_names(text: str, skipped: list[tuple[int, int]], glossary: Glossary) -> list[Name]:
    """The runs of words between figures, periods, verbs and little words, in order."""
    lists = word_lists("names")
    tokens = list(_TOKEN.finditer(text))
    cuts = [cue[1:] for cue in find_cues(text) if cue.kind != "world"]
    skipped = skipped + [match.span() for match in SHARE_OF.finditer(text)]
    skipped += [match.span() for match in _THE_CALL.finditer(text)]
    words = [token[0].lower().replace("’", "'") for token in tokens]
    is_free = [not _within(token.start(), skipped) for token in tokens]
    is_plain = [
        free and word[0].isalpha() and word not in lists["glue"] and not _within(t.start(), cuts)
        for t, word, free in zip(tokens, words, is_free, strict=True)
    ]
    known = _in_glossary(words, is_free, is_plain, glossary)
    names = []
    for is_kept, group in groupby(range(len(tokens)), lambda at: is_plain[at] or at in known):
        if is_kept:
            run = list(group)
            span = tokens[run[0]].start(), tokens[run[-1]].end()
            name = text[span[0] : span[1]]
            bases = [(span[0] + cue.start, span[0] + cue.end) for cue in find_cues(name, "basis")]
            bare = [at for at in run if not _within(tokens[at].start(), bases)]
            own = {words[at] for at in bare} - lists["moves"]
            is_named = bool(own and (known.intersection(bare) or own & lists["heads"]))
            # "Marine growth" names what grows, and "organic growth" does not.
            is_named |= bool(own) and words[run[-1]] in lists["moves"]
            if bare:
                names.append(Name(name, span, is_named, not own))
    return names


def _in_glossary(
    words: list[str], is_free: list[bool], is_plain: list[bool], glossary: Glossary
) -> set[int]:
    """The places of words in an entry's name, whose little words hold it together."""
    known: set[int] = set()
    moves = word_lists("names")["moves"]
    for start in (at for at, plain in enumerate(is_plain) if plain):
        for end in range(start, min(start + _LONGEST_ENTRY, len(words))):
            if not is_free[end] or not (words[end][0].isalpha() or words[end] == "&"):
                break
            phrase = " ".join(words[start : end + 1])
            if is_plain[end] and phrase not in moves and keywords(phrase) in glossary.named:
                known.update(range(start, end + 1))
    return known


def _within(place: int, spans: list[tuple[int, int]]) -> bool:
    return any(start <= place < end for start, end in spans)
