"""What an analyst would call a line or a glossary entry."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from random import Random

from tieout.financials.measurer import Measurer
from tieout.text.glossary import Entry
from tieout.training.generated.askable_lines import BASIS_WORDS, Ledger, Line, bag, tag_words
from tieout.training.generated.phrasings import WORDING, draw_form, pattern

_LONGEST_NAME = 10
_LONGEST_QUALIFIER = 5
_CAPITALS = frozenset(WORDING["names"]["capitals"].split())
_ABBREVIATIONS: dict[str, list[str]] = WORDING["abbreviations"]
_PHRASES = "|".join(map(re.escape, sorted(_ABBREVIATIONS, key=len, reverse=True)))
_ABBREVIATED = re.compile(rf"(?<![\w-])(?:{_PHRASES})(?![\w-])", re.IGNORECASE)
_CUT = re.compile(r",| (?:and other|net of|and|attributable|related|included|including|under|to) ")
_TRIM = re.compile(r"^(?:total|net) |,? net$", re.IGNORECASE)
_COMPANY_FORM = re.compile(
    r"^[\d -]+\s|^the |,? (?:inc|corp|co|company|companies|ltd|plc|holdings?|group|incorporated"
    r"|corporation|s\.a|n\.v)\b.*",
    re.IGNORECASE,
)


@cache
def entry_names(entry: Entry, *, negative: bool = False) -> tuple[str, ...]:
    """Its names, with the first few, which are the usual ones, repeated."""
    loss = pattern("names", "only_when_negative")
    names = [
        " ".join(w.upper() if w in _CAPITALS or "&" in w else w for w in name.split())
        for name in entry.names
        if name not in WORDING["names"]["unsaid"]
        and (negative or loss.search(entry.name) or not loss.search(name))
    ]
    return (*names, *names[:3], *names[:2] * (1 + len(names) // 4))


def company_name(company: str | None) -> str | None:
    name = _COMPANY_FORM.sub("", company or "").strip()
    if name.lower() in ("", "company") or len(name.split()) > 4:
        return None
    return name.title() if name.isupper() and len(name) > 4 else name


def shared_labels(ledgers: Iterable[Ledger]) -> dict[str, tuple[str, ...]]:
    """By concept, the labels that companies give it and no other concept."""
    concepts: dict[str, Counter[str]] = defaultdict(Counter)
    for ledger in ledgers:
        for line in ledger.lines:
            if line.is_consolidated and line.table is not None and not line.column:
                concepts[line.leaf.lower()][line.concept] += 1
    labels: dict[str, list[str]] = defaultdict(list)
    for label, counts in concepts.items():
        concept, count = counts.most_common(1)[0]
        shared = bag(label) & bag(tag_words(concept))
        is_telling = len(shared) >= max(2, 0.6 * len(bag(label))) and len(label.split()) <= 7
        is_telling &= not pattern("labels", "unasked").search(label)
        if is_telling and count >= 0.8 * counts.total():
            labels[concept].append(label)
    return {concept: tuple(found) for concept, found in labels.items()}


def line_names(
    line: Line, ledger: Ledger, measurer: Measurer, borrowed: Iterable[str], draw: Random
) -> tuple[str, ...]:
    """The wordings that mean this line and nothing else. None, if it cannot be asked about."""
    unasked = pattern("labels", "unasked")
    if line.first.unit is None or any(unasked.search(t.lower()) for t in (line.leaf, line.column)):
        return ()

    def is_fit(name: str) -> bool:
        if len(name.split()) > _LONGEST_NAME or measurer.named(name):
            return False
        unit = line.first.unit
        if unit in ("per_share", "fraction") and not pattern("labels", unit).search(name):
            return False
        return ledger.is_clear(line, name)

    def completed(leaf: str, qualifier: str) -> str:
        name = _qualify(_qualify(lowered(leaf), line.column, draw), qualifier, draw)
        basis = BASIS_WORDS[line.first.basis]
        return name if bag(basis) <= bag(name) else f"{basis} {name}"

    for qualifier in _qualifiers(line):
        if is_fit(name := completed(line.leaf, qualifier)):
            shorter = (completed(leaf, qualifier) for leaf in _shortened(line.leaf))
            others = borrowed if line.is_consolidated else ()
            other = [each for each in others if is_fit(each)]
            chosen = draw.sample(other, min(2, len(other)))
            return (name, completed(line.leaf, qualifier), *filter(is_fit, shorter), *chosen)
    return ()


def lowered(label: str) -> str:
    """Without the capital that only starts a row."""
    is_sentence = label[1:2].islower() and label[1:].islower()
    return label.lower() if is_sentence or (label.isupper() and len(label) > 6) else label


def abbreviated(name: str, draw: Random, rate: float) -> str:
    def shorten(match: re.Match[str]) -> str:
        # Analysts nearly always shorten a phrase, and only at times a word.
        if draw.random() < (min(1, 3 * rate) if len(match[0]) > 12 else rate):
            return draw.choice(_ABBREVIATIONS[match[0].lower()])
        return match[0]

    return _ABBREVIATED.sub(shorten, name)


def mistyped(name: str, draw: Random) -> str:
    words = list(re.finditer(r"[A-Za-z]{7,}", name))
    if not words:
        return name
    word = draw.choice(words)
    at = draw.randrange(word.start() + 2, word.end() - 2)
    slip = draw.choice((name[at + 1] + name[at], name[at + 1], name[at] + name[at : at + 2]))
    return name[:at] + slip + name[at + 2 :]


def _qualifiers(line: Line) -> Iterator[str]:
    """What may be added to the row's own words, the least first."""
    concept = tag_words(line.concept)
    stands_alone = len(line.core) > 1 and bag(line.leaf) and not line.first.members
    if stands_alone or (line.is_consolidated and line.core and line.core == bag(concept)):
        yield ""
    for text in (line.parent, line.heading, "" if bag(concept) & line.core else concept):
        is_short = len(text.split()) <= _LONGEST_QUALIFIER
        if (
            is_short
            and bag(text) - line.core
            and not pattern("labels", "unasked").search(text.lower())
        ):
            yield text


def _qualify(name: str, qualifier: str, draw: Random) -> str:
    if not qualifier or bag(qualifier) <= bag(name):
        return name
    if not bag(name):
        return f"{name} {lowered(qualifier)}".strip()
    return draw_form(draw, WORDING["style"]["qualified"]).format(x=name, q=lowered(qualifier))


def _shortened(leaf: str) -> Iterator[str]:
    for short in dict.fromkeys((_TRIM.sub("", leaf), _CUT.split(leaf)[0])):
        if short != leaf and len(bag(short)) >= 2:
            yield short
