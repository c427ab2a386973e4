"""A question's words in one spelling, with the glossary's phrases kept whole."""

import re
from collections.abc import Iterator

from tieout.answering.formulas import cues
from tieout.answering.formulas.spelling import Speller
from tieout.answering.formulas.vocabulary import is_loose
from tieout.text.glossary import Entry, Glossary, keywords

_REWRITES = tuple(
    (re.compile(pattern, re.I), replacement)
    for pattern, replacement in (
        (r"['’](?:s|d|ll|ve|re)\b|['’\"“”]", ""),
        (r"\bu\.([sk])\.?(?![a-z])", lambda found: f"U{found[1].upper()}"),
        (r"\bi\.?e\.?,?(?= )|\bthat is,", " = "),
        (r"\b(non|pre)[-‐‑– ](?=[a-z])", r"\1"),
        (r"\bex[-‐‑](?=[a-z])", "ex "),
        (
            r"(?<=[a-z])(?<! and)(?<! but) (?:(?:that|which) )?(?:(?:is|are|was|were|did|does) )?"
            r"not (?:(?:come |coming )?from|related to|attributable to"
            r"|(?:in|at|to|by|for|with)(?= [a-z]))\b",
            " excluding",
        ),
        (r"\b(?:but )?(?:not (?:including|counting)|leaving out|exclusive of)\b", "excluding"),
        (r"\baccounts (?=for\b)", "account "),
        (r"\bw/o\b", "without"),
        (r"\bw/", "with "),
        (r"\b([a-z])/([a-z])\b", r"\1\2"),
        (r"/ ?(?:share|sh|shr)\b", " per share"),
        (r" & | and/or ", " and "),
        (r"\bshort(?:[- ]term|-)? (?:and|plus|\+) (?=long[- ]term)", "short-term plus "),
        (r"\bcurrent and (?=noncurrent|long[- ]term)", "current plus "),
        (r"#", " number "),
        (r"(?<=\w)-plus\b", ""),
        (
            r"^([^:=(]*) [-–] (?=.* (?:over|less|minus|plus|/) |(?:does|did|is|was|how|what)\b)",
            r"\1 : ",
        ),
        (r"(?<= )[-–](?= )", "−"),
        (r"(?<=\w)\+(?!\w)", " "),
        (r"[-‐‑–_](?!\d)|(?<=\w)[-–]", " "),
        (r"—", " , "),
        (r"([%$€£/()+*×÷=:;?!]|[,.](?!\d))", r" \1 "),
    )
)
_SLASHED = re.compile(r"([A-Za-z]{2,}) ?/ ?\(?([A-Za-z]{2,})")
_CUE_IN_NAME = cues.pattern(r"""
    (?<!\S)(?:(?:high|low) growth(?= [a-z]{3})(?! rate| was| were| for| did)
    |(?:greater|higher|lower|growth|improvement|expansion|reduction|change) [a-z]+)(?!\S)""")
_DENIAL = re.compile(r"(?<!, )\bnot ([a-z]+ed|yet|subject)\b")
_LONGEST_PHRASE = 10


def tidy(text: str, speller: Speller) -> str:
    text = _SLASHED.sub(lambda found: _unslashed(found, speller), text)
    text = re.sub(r"\bIT\b", "information technology", text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    words = [speller.corrected(word) for word in text.split()]
    # An everyday word counts where it is a row's whole name, as a company called Grab may be.
    words[1:] = [
        f"{w}_" if w.istitle() and is_loose(w) and speller.is_row(w) else w for w in words[1:]
    ]
    words = [f"{word}_" if speller.is_ticker(word) else word for word in words]
    text = " ".join(_bound(words, speller.catalog.glossary))
    text = _CUE_IN_NAME.sub(lambda found: _cue_in_name(found, speller), text)
    return _DENIAL.sub(lambda found: _denial(found, speller), text)


def _cue_in_name(found: re.Match[str], speller: Speller) -> str:
    """Nothing is compared in "Greater China", and nothing grows in "high-growth markets"."""
    first, second = found[0].split()
    is_item = keywords(second) in speller.catalog.glossary.named
    is_name = not is_item and not is_loose(second) and speller.are_one_name(first, second)
    return f"{first}_{second}" if is_name or first.lower() in ("high", "low") else found[0]


def _denial(found: re.Match[str], speller: Speller) -> str:
    """The "not" of "not designated as hedges" is part of a name, where the report has it."""
    is_printed = speller.catalog.where("not", *keywords(found[1])).any()
    return f"not_{found[1]}" if is_printed else found[0]


def _unslashed(found: re.Match[str], speller: Speller) -> str:
    """The slash of a name such as "Africa/Eurasia" does not divide."""
    return f"{found[1]} {found[2]}" if speller.is_slashed(found[1], found[2]) else found[0]


def _bound(words: list[str], glossary: Glossary) -> Iterator[str]:
    start, in_full = 0, [_in_full(word, glossary) for word in words]
    while start < len(words):
        runs = (
            each[start : start + size]
            for size in range(min(_LONGEST_PHRASE, len(words) - start), 1, -1)
            for each in (words, in_full)
        )
        run = next((run for run in runs if _is_phrase(run, glossary)), [words[start]])
        yield "_".join(word for word in run if word != ",") or ","
        start += len(run)


def _in_full(word: str, glossary: Glossary) -> str:
    """What an abbreviation such as "op" stands for."""
    for other in glossary.synonyms.get(keywords(word), ())[:1]:
        if (
            len(word) <= 5
            and other.isalpha()
            and re.match(".*".join(map(re.escape, word.lower())), other)
        ):
            return other
    return word


def _is_phrase(run: list[str], glossary: Glossary) -> bool:
    if not keywords(run[0]) or not keywords(run[-1]):
        return False
    if " ".join(run[:2]).lower() in ("net of", "share of"):
        return False
    words = tuple(word for each in run for word in keywords(each))
    entry = glossary.named.get(words)
    if not entry and words not in glossary.synonyms:
        return False
    # "Debt and equity" is not "debt to equity", though only their small words differ.
    links = {word.lower() for word in run if not keywords(word)} - {"the", "of"}
    own = set(re.findall(r"\w+|,", " ".join(entry.names))) if entry else set()
    return links <= own


def entries_in(text: str, glossary: Glossary) -> list[tuple[str, Entry]]:
    named = ((token, glossary.named.get(keywords(token))) for token in text.split())
    return [(token, entry) for token, entry in named if entry]


def content(text: str) -> list[str]:
    """The tokens that could name a figure."""
    return [token for token in text.split() if not is_loose(token)]


def has_arithmetic(text: str) -> bool:
    is_listed = bool(cues.CUMULATIVE.search(text) and " and " in text)
    return is_listed or any(content(a) and content(b) for a, _, b in around(cues.ARITHMETIC, text))


def without(text: str, *cues: re.Pattern[str]) -> str:
    for cue in cues:
        text = " ".join(cue.sub(" ", text).split())
    return text


def around(cue: re.Pattern[str], text: str) -> Iterator[tuple[str, str, str]]:
    """The text before each use of a cue, the cue, and the text after."""
    for found in cue.finditer(text):
        yield text[: found.start()].strip(), found[0].lower(), text[found.end() :].strip()
