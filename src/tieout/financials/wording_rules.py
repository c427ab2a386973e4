"""Recognising a title or a line by its words, with the rules of statement_wording.toml."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal, get_args

from tieout.text.glossary import Entry, Glossary, Statement, keywords

Words = frozenset[str]
Wording = tuple[Words, ...]
"""Groups of words. A text has the wording if it has a word of each."""

Core = Words | tuple[str, ...]
"""The order of two words matters, as in "service cost" and "cost of services"."""

RuleSet = Statement | Literal["bank"]
KINDS: tuple[Statement, ...] = get_args(Statement)

_ASIDE = re.compile(
    r"\((?:[^()]*\d[^()]*|(?:[^() ]+ ){4,}[^()]*|[A-Z](?:\W+[A-Z])*)\)"
    r"|(?i:\(notes? \w\w?\)|\bnotes? \d\d?\b(?![.\d]*%))"
    r"|(?i:\band (?:total )?comprehensive\W+(?:income|loss|earnings))"
)
_QUALIFIER = re.compile(
    r"[,;:–—(-]?\s*\b(?:net of|less|exclusive of|excluding|at cost|at lower|at the lower)\b.*"
    r"|[$€£]\s?\d.*",
    re.IGNORECASE,
)
_LEADING = re.compile(r"^\W*(?:less|add|plus|deduct)\b\W*", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Rule:
    key: str
    needs: tuple[Wording, ...]
    allows: Words | None
    never: Words
    within: str | None
    summed: bool

    def rank(self, label: "Label") -> int | None:
        """0 where the label has the best wording, and None where it does not fit."""
        if label.words & self.never:
            return None
        for rank, wording in enumerate(self.needs):
            if has_wording(label.head, wording) and (
                self.allows is None or label.head.difference(*wording) <= self.allows
            ):
                return rank
        return None


@dataclass(frozen=True, slots=True)
class Label:
    words: Words
    head: Words
    """Without a closing qualifier, such as "net of allowances of $25"."""
    core: Words
    """The head without "total" and a closing "net"."""
    order: Core


@lru_cache(maxsize=1 << 13)
def label_of(text: str) -> Label:
    text = _LEADING.sub("", _ASIDE.sub(" ", text))
    for phrase, reading in _phrases():
        text = phrase.sub(reading, text)
    head = [word for word in keywords(_QUALIFIER.sub("", text)) if not word[0].isdigit()]
    kept = head[:-1] if head[-1:] == ["net"] else head
    core = tuple(dict.fromkeys(word for word in kept if word not in word_class("IDLE")))
    order = core if len(core) == 2 else frozenset(core)
    return Label(frozenset(keywords(text)), frozenset(head), frozenset(core), order)


def has_wording(words: Words, wording: Wording) -> bool:
    return not any(words.isdisjoint(group) for group in wording)


@cache
def rules(kind: RuleSet) -> tuple[Rule, ...]:
    return tuple(
        Rule(
            key,
            tuple(map(_wording, rule.get("needs", ()))),
            None if rule.get("allows") == "*" else _words(f"IDLE {rule.get('allows', '')}"),
            _words(rule.get("never", "")),
            rule.get("within"),
            rule.get("summed", False),
        )
        for key, rule in _content()[kind].items()
    )


@lru_cache(maxsize=1 << 13)
def fitting(kind: RuleSet, text: str) -> tuple[tuple[Rule, int], ...]:
    """The rules of a statement that a label fits, each with its rank."""
    label = label_of(text)
    if label.head.isdisjoint(_openers(kind)):
        return ()
    return tuple((rule, rank) for rule in rules(kind) if (rank := rule.rank(label)) is not None)


@cache
def wordings(table: str, name: str) -> tuple[Wording, ...]:
    return tuple(map(_wording, _content()[table][name]))


@cache
def word_list(table: str, name: str) -> Words:
    return _words(_content()[table][name])


def key_list(table: str, name: str) -> list[str]:
    return list(_content()[table][name])


def standard_label(entry: Entry) -> str:
    return str(_content()["labels"].get(entry.key, entry.name[0].upper() + entry.name[1:]))


def word_class(name: str) -> Words:
    return word_list("classes", name)


@lru_cache(maxsize=4)
def glossary_keys(glossary: Glossary) -> dict[Core, tuple[str, bool]]:
    """By a label's core, the key of the entry so worded, and whether only loosely so."""
    entries = glossary.entries.values()
    loose = {label_of(label).order: (e.key, True) for e in entries for label in e.labels}
    return loose | {label_of(name).order: (e.key, False) for e in entries for name in e.names}


@cache
def _phrases() -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(rf"{p}\b", re.IGNORECASE), to) for p, to in _content()["phrases"].items()]


@cache
def _openers(kind: RuleSet) -> Words:
    return frozenset().union(*(wording[0] for rule in rules(kind) for wording in rule.needs))


def _wording(text: str) -> Wording:
    return tuple(_words(group.replace("|", " ")) for group in text.split())


def _words(text: str) -> Words:
    return frozenset().union(*(word_class(w) if w.isupper() else keywords(w) for w in text.split()))


@cache
def _content() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("statement_wording.toml").read_text("utf-8"))
