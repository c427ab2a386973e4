"""A question as tokens: glossary terms, cue phrases, numbers and plain words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from tieout.questions.wording import COUNTS, ROLES, SHORTHAND
from tieout.text.characters import singular
from tieout.text.glossary import Entry, Glossary, Keywords, keywords
from tieout.text.measures import Unit
from tieout.text.number_words import one_of
from tieout.text.numbers import find_numbers
from tieout.text.period import Period
from tieout.text.period_mentions import Mention

_WORD = re.compile(
    r"""(?:non-)?(?:[a-z]\.){2,}               # U.S.
    |(?:(?:non|pre)-)?[^\W_]+(?:(?:&|'(?!s\b)|(?<=\d)[.,](?=\d))[^\W_]+)*(?:'s\b|\+(?![\w(]))?
    |(?<=\s)[-–—]+(?=\s)|[^\w\s'"“”\-–—]""",
    re.IGNORECASE | re.VERBOSE,
)
_SHORTHAND = re.compile(rf"(?<![\w/])(?:{one_of(SHORTHAND)})(?![\w/])", re.IGNORECASE)
_PER_SHARE = re.compile(r"/sh(?:are)?\b")
_NO_AMOUNTS = (" %", "01k", "year", "years")
NUMBER = frozenset({"number"})
_LONGEST_PHRASE = 9
_FREE_IN_NAMES = {"of", "the", "for", "a"}
_LINKS = {"and", "&", "of", "in", "on", "for", "from", "to", "by", "at"}
_MAY_BE_NAMES = (
    "more",
    "most",
    "change",
    "growth",
    "share",
    "instruction",
    "guidance",
    "loose",
    "ask",
    "carries_on",
)
_MAY_OWN = ("whole", "loose", "silent", "segment", "region")
_PARTICLES = ("up", "down", "off", "back", "same")
"""With a hyphen, as in "catch-up", they are part of a name."""
_SAME_LINK = {"&": "and", "/": "to", "+": "plus"}


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    span: tuple[int, int] = (0, 0)
    roles: frozenset[str] = frozenset()
    """Those of wording.toml, and `term` (known to the glossary), `number` or `time`."""
    entry: Entry | None = None
    value: float | None = None
    unit: Unit | None = None
    mention: Mention | None = None
    periods: tuple[Period, ...] = ()

    def plays(self, *roles: str) -> bool:
        return not self.roles.isdisjoint(roles)

    @property
    def word(self) -> str:
        return self.text.lower()

    @property
    def is_silent(self) -> bool:
        return not self.entry and (self.plays("silent", "time") or not keywords(self.text))

    @property
    def is_content(self) -> bool:
        """Whether the figure that is meant must account for it."""
        return bool(self.entry) or not (self.is_silent or self.plays("loose", "whole"))


Tokens = tuple[Token, ...]


def longhand(text: str) -> str:
    text = _PER_SHARE.sub(" per share", text)
    spaced = " ".join(text.replace("’", "'").split())
    is_shouted = spaced.isupper() and sum(map(str.isalpha, spaced.split())) > 1

    def in_full(found: re.Match[str]) -> str:
        exact = not is_shouted and SHORTHAND.get(found[0])
        return exact or SHORTHAND.get(found[0].lower(), found[0])

    return _SHORTHAND.sub(in_full, spaced)


@lru_cache(maxsize=2048)
def tokenize(text: str, glossary: Glossary) -> Tokens:
    """The longest known phrase wins, so no cue is found inside a term of the glossary."""
    words, tokens = list(_words(text)), []
    while words:
        size, token = _longest(words[:_LONGEST_PHRASE], text, glossary)
        if size > 1:
            # "Net cash from operations" holds no "net cash".
            later, other = _longest(words[1:_LONGEST_PHRASE], text, glossary)
            if later > size and other.entry:
                size, token = _longest(words[:1], text, glossary)
        tokens.append(token)
        del words[:size]
    return tuple(_unless_named(tokens))


def _longest(words: Sequence[Token], text: str, glossary: Glossary) -> tuple[int, Token]:
    known = ((size, _known(words[:size], text, glossary)) for size in range(len(words), 0, -1))
    return next(((size, token) for size, token in known if token), (1, words[0]))


def _words(text: str) -> Iterator[Token]:
    numbers = (n for n in find_numbers(text) if not n.printed.endswith(_NO_AMOUNTS))
    marked = {number.span[0]: number for number in numbers if number.scale or number.unit}
    end = 0
    for found in _WORD.finditer(text):
        if found.start() < end:
            continue
        word, span = found[0], found.span()
        # "9M23" holds no nine million.
        if (number := marked.get(found.start())) and not text[number.span[1] :][:1].isalnum():
            end = number.span[1]
            yield Token(number.printed, number.span, NUMBER, value=number.value, unit=number.unit)
        elif word.replace(",", "").replace(".", "", 1).isdecimal():
            yield Token(word, span, NUMBER, value=float(word.replace(",", "")))
        else:
            yield Token("-" if word[0] in "-–—" else word, span, value=COUNTS.get(word.lower()))


def _known(run: Sequence[Token], text: str, glossary: Glossary) -> Token | None:
    span = run[0].span[0], run[-1].span[1]
    said = text[slice(*span)] if run[1:] else run[0].text
    roles = ROLES.get(" ".join(token.word for token in run), frozenset())
    if not roles and not run[1:] and said.lower().endswith("'s"):
        roles = ROLES.get(said[:-2].lower(), roles).intersection(_MAY_OWN)
    entry, stems = None, keywords(said)
    is_bounded = keywords(run[0].text) and keywords(run[-1].text)
    is_cue = "plain" in roles or said.lower().startswith("net of ")
    if not is_cue and (is_bounded or (len(said) == 3 and said[1] == "/")):
        entry = glossary.named.get(stems) or glossary.named.get(_in_full(stems, glossary))
        if entry and is_bounded and not any(_links(said) <= _links(name) for name in entry.names):
            entry = None
        # "Rose" is not ROS, although the two stem alike.
        is_short = len(stems) == 1 and (len(stems[0]) < 4 or roles)
        if entry and is_short and not any(_is_spelled(said, name) for name in entry.names):
            entry = None
        is_synonym = len(stems) > 1 and stems in glossary.synonyms and not _links(said) - {"and"}
        if entry or (is_synonym and run[1:]):
            kept = roles & {"adjusted", "restated", "due"} if entry else roles - {"silent", "loose"}
            return Token(said, span, kept | {"term"}, entry)
    if not roles or (said in _PARTICLES and "-" in text[max(span[0] - 1, 0) : span[1] + 1]):
        return None
    return Token(said, span, roles) if run[1:] else replace(run[0], roles=run[0].roles | roles)


def _in_full(stems: Keywords, glossary: Glossary) -> Keywords:
    """With each clipped word written out: "op margin" is "operating margin"."""
    full = _clippings(glossary) if stems[1:] else {}
    return tuple(word for stem in stems for word in full.get(stem, (stem,)))


@lru_cache(maxsize=4)
def _clippings(glossary: Glossary) -> dict[str, Keywords]:
    def is_clipped(short: str, long: str) -> bool:
        letters = iter(long)
        return len(short) < min(6, len(long) - 2) and all(letter in letters for letter in short)

    single = ((word[0], others[0]) for word, others in glossary.synonyms.items() if not word[1:])
    return {short: keywords(long) for short, long in single if is_clipped(short, long.lower())}


def _is_spelled(said: str, name: str) -> bool:
    first, second = (singular(re.sub(r"'s\b|\W", "", each.lower())) for each in (said, name))
    return first == second


def _links(name: str) -> set[str]:
    """The small words of a name, which tell "debt to equity" from "debt and equity"."""
    words = (_SAME_LINK.get(word, word) for word in _WORD.findall(name.lower()))
    return {word for word in words if not keywords(word)} - _FREE_IN_NAMES


def _unless_named(tokens: Sequence[Token]) -> Iterator[Token]:
    """A capital makes a name of a cue word beside another name: "Greater China", "Marlow One"."""
    is_cased = any(token.text.islower() for token in tokens) or len(tokens) < 5
    padded = [Token(""), Token(""), *tokens, Token(""), Token("")]
    for at, token in enumerate(tokens, 2):
        before = padded[at - 2] if padded[at - 1].text in ("&", "and") else padded[at - 1]
        after = padded[at + 2] if padded[at + 1].text == "&" else padded[at + 1]
        is_beside = any(
            t.text[:2].istitle() and t.text[1:2].islower() and not t.roles for t in (before, after)
        )
        is_beside |= padded[at - 1].plays("preposition") and padded[at - 1].text != ","
        is_ending = token.roles == {"silent"} and before.text.istitle() and not before.roles
        may_be = token.plays(*_MAY_BE_NAMES) or (is_ending and bool(keywords(token.text)))
        is_name = is_cased and is_beside and token.text.istitle() and may_be
        is_name = is_name and not token.plays(
            "segment", "region", "generic", "modifier", "question"
        )
        if token.text.istitle() and token.plays("instruction") and (after.entry or not after.text):
            # "Express revenue" is a segment's, unless it opens "Express revenue as ...".
            is_name |= is_cased and not (
                padded[at - 1].text in ".?!;:" and says(tokens, "as", "in")
            )
        yield replace(token, roles=frozenset()) if is_name else token


def has(tokens: Iterable[Token], *roles: str) -> bool:
    return any(token.plays(*roles) for token in tokens)


def says(tokens: Iterable[Token], *words: str) -> bool:
    return any(token.word in words for token in tokens)


def says_total(tokens: Iterable[Token]) -> bool:
    """Also within a term of the glossary, as in "total assets"."""
    return any(token.plays("whole") or token.word.startswith("total ") for token in tokens)


def is_shown_apart(tokens: Iterable[Token]) -> bool:
    """Whether it is what a balance leaves out anyway, as debt does its current portion."""
    return any(t.word.startswith(("current", "restricted")) or "leases" in t.word for t in tokens)


def without(tokens: Iterable[Token], *roles: str) -> Tokens:
    return tuple(token for token in tokens if not token.plays(*roles))


def content(tokens: Sequence[Token]) -> Tokens:
    named = tuple(token for token in tokens if token.is_content)
    return named or tuple(token for token in tokens if token.plays("generic"))


def entries(tokens: Iterable[Token]) -> list[Entry]:
    return [token.entry for token in tokens if token.entry]


def words_of(tokens: Iterable[Token]) -> str:
    """The tokens that may name a figure, and the small words between them, as text."""
    words: list[str] = []
    link = ""
    for token in tokens:
        if not token.is_silent:
            words += [link, token.text] if link and words else [token.text]
        link = token.word if token.word in _LINKS else link if token.word == "the" else ""
    return " ".join(words)


def cuts(tokens: Tokens, *roles: str) -> Iterator[tuple[Tokens, Token, Tokens]]:
    """What stands before and after each token of these roles, outside brackets."""
    depth = 0
    for at, token in enumerate(tokens):
        depth += (token.text == "(") - (token.text == ")")
        if depth <= 0 and token.plays(*roles):
            yield tokens[:at], token, tokens[at + 1 :]


def cut(tokens: Tokens, *roles: str) -> tuple[Tokens, Token | None, Tokens]:
    """At the first token of these roles, or at the end."""
    return next(cuts(tokens, *roles), (tokens, None, ()))
