"""What analysts call things, what reports call them, and how metrics are computed."""

import ast
import os
import re
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Literal, get_args

from tieout.errors import InputError
from tieout.text.measures import Unit
from tieout.text.words import terms

FORMAT_VERSION = 1
SHIPPED = tuple(Path(__file__).with_name(name) for name in ("glossary.toml", "sectors.toml"))
MAX_FORMULA_LENGTH = 400

Statement = Literal["income", "balance", "cash_flow"]
Keywords = tuple[str, ...]
Content = dict[str, Any]

_FUNCTIONS = ("average", "prior", "optional")
_ARITHMETIC = (ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.Div, ast.Load)
_LISTS = ("names", "labels", "concepts", "formulas")
_CHOICES = {
    "statement": get_args(Statement),
    "unit": get_args(Unit),
    "outflow": (True, False),
    "prefer_printed": (True, False),
}
_PREFIX = re.compile(r"\b(non|pre)[-‐‑– ](?=[a-z])")
_SLASHED = re.compile(r"\b([a-z])/([a-z])\b")
_BRITISH = re.compile(r"(?<=[a-z]{3})is(?=(?:e[sd]?|ations?|ing)(?![a-z]))")
_ACCENT = re.compile(r"[\u0300-\u036f]")
_PIECE = re.compile(r"(\d+(?:\.\d+)?)")


@lru_cache(maxsize=1 << 15)
def keywords(text: str) -> Keywords:
    """The terms of a text with its numbers kept. "Non-current" is one word, and not "current"."""
    text = text if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFD", text))
    text = _SLASHED.sub(r"\1\2", _PREFIX.sub(r"\1", text.lower().replace("u.s.", "us")))
    pieces = _PIECE.split(_BRITISH.sub("iz", text))
    return tuple(w for at, p in enumerate(pieces) for w in ((p,) if at % 2 else terms(p)))


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    """A line item, or a metric that is computed from line items."""

    key: str
    is_metric: bool
    names: tuple[str, ...] = ()
    """What a question or a report may call it. The first is its name in answers."""
    labels: tuple[str, ...] = ()
    """Further wordings in reports, too loose to mean this entry in a question."""
    concepts: tuple[str, ...] = ()
    formulas: tuple[str, ...] = ()
    """Alternatives, best first."""
    statement: Statement | None = None
    unit: Unit | None = None
    outflow: bool = False
    """Reports print it with either sign, and analysts mean its size."""
    prefer_printed: bool = False
    """Companies define it in their own ways, so a printed figure beats the formula."""

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def token(self) -> str:
        """Its name as one word of a tidied question."""
        return re.sub(r"[\s,'-]+", "_", self.name)

    @property
    def ingredients(self) -> tuple[str, ...]:
        """The keys of the entries that its formulas use."""
        return tuple(dict.fromkeys(_keys_in(" ".join(self.formulas))))

    @property
    def required(self) -> tuple[tuple[str, ...], ...]:
        """For each formula, the ingredients that it cannot do without."""
        needed = (re.sub(r"optional\(\w+\)", "", formula) for formula in self.formulas)
        return tuple(tuple(_keys_in(formula)) for formula in needed)


def _keys_in(formula: str) -> list[str]:
    return [w for w in re.findall(r"[a-zA-Z_]\w*", formula) if w not in (*_FUNCTIONS, "days")]


class Glossary:
    def __init__(self, entries: Mapping[str, Entry], words: Mapping[str, Sequence[str]]) -> None:
        self.entries = dict(entries)
        self.named = {keywords(name): e for e in entries.values() for name in e.names}
        self.tagged = {
            concept: e for e in reversed(self.entries.values()) for concept in e.concepts
        }
        self.wordings = {word: tuple(others) for word, others in words.items()}
        """The synonyms by their words as written."""

    @cached_property
    def synonyms(self) -> dict[Keywords, tuple[str, ...]]:
        found: dict[Keywords, tuple[str, ...]] = {}
        for word, others in self.wordings.items():
            found[keywords(word)] = (*found.get(keywords(word), ()), *others)
        return found

    @cached_property
    def _longest(self) -> int:
        return max(map(len, [*self.named, *self.synonyms]), default=0)

    @classmethod
    def load(cls, *extra_paths: str | os.PathLike[str]) -> "Glossary":
        """The shipped glossary, extended by each file in turn."""
        fields: Content = {}
        words: dict[str, list[str]] = {}
        for path in (*SHIPPED, *map(Path, extra_paths)):
            content = _read(path)
            # Checking takes as long as reading, and the tests check the shipped files.
            if path not in SHIPPED:
                _check(content, fields, path)
            _extend(fields, words, content, is_users=path not in SHIPPED)
        return cls({key: Entry(key, **each) for key, each in fields.items()}, words)

    def phrases(self, words: Keywords) -> Iterator[Keywords]:
        """Cut words into the longest phrases that the glossary knows, and single other words."""
        start = 0
        while start < len(words):
            spans = (words[start : start + size] for size in range(self._longest, 1, -1))
            known = (span for span in spans if span in self.named or span in self.synonyms)
            phrase = next(known, words[start : start + 1])
            yield phrase
            start += len(phrase)

    def expand(self, text: str) -> tuple[str, ...]:
        """The wordings a report may use for what the text mentions, and for its ingredients."""
        wordings: list[str] = []
        entries: list[Entry] = []
        for phrase in self.phrases(keywords(text)):
            wordings += self.synonyms.get(phrase, ())
            if phrase in self.named:
                entries.append(self.named[phrase])
        for entry in entries:
            wordings += (*entry.names, *entry.labels)
            if entry.is_metric:
                parts = (self.entries[key] for key in entry.ingredients)
                entries += [part for part in parts if part not in entries]
        return tuple(dict.fromkeys(wordings))


def _entries(content: Content) -> list[tuple[str, str, Any]]:
    tables = ("items", "metrics")
    return [(t, key, given) for t in tables for key, given in content.get(t, {}).items()]


def _extend(fields: Content, words: dict[str, list[str]], content: Content, is_users: bool) -> None:
    for word, others in content.get("words", {}).items():
        words[word] = [*words.get(word, ()), *others]
    for table, key, given in _entries(content):
        # A user's entry moves to the end, so that its names win over shipped ones.
        known = fields.pop(key, None) if is_users else fields.get(key)
        fields[key] = known = known or {"is_metric": table == "metrics"}
        if "formulas" in given:
            known |= {"formulas": (), "prefer_printed": False}
        for field, value in given.items():
            known[field] = (*known.get(field, ()), *value) if field in _LISTS else value


def _read(path: Path) -> Content:
    try:
        content = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}). Check the path.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not TOML in UTF-8 ({error}). Correct the file.") from error
    if content.pop("format_version", None) != FORMAT_VERSION:
        raise InputError(
            f"{path} is not a glossary of format {FORMAT_VERSION}. "
            f"Start it with `format_version = {FORMAT_VERSION}`, or upgrade tieout."
        )
    for name, table in content.items():
        if name not in ("words", "items", "metrics") or not isinstance(table, dict):
            raise InputError(f"{path} has a stray {name!r}. Use [words], [items.*], [metrics.*].")
    return content


def _check(content: Content, known: Content, path: Path) -> None:
    for word, others in content.get("words", {}).items():
        _check_texts(others, f"{path}: words.{word}")
    entries = _entries(content)
    keys = {*known, *(key for _, key, _ in entries)}
    for table, key, given in entries:
        place = f"{path}: {table}.{key}"
        if not isinstance(given, dict):
            raise InputError(f"{place} is not a table. Give it a [heading] of its own, with names.")
        for field, value in given.items():
            _check_field(field, value, place)
        if key not in known and not given.get("names"):
            raise InputError(f'{place} has no names. Add names = ["what you call it"].')
        for formula in given.get("formulas", ()):
            _check_formula(formula, keys, f"{path}: the formula of {key}")


def _check_texts(value: Any, place: str) -> None:
    if not isinstance(value, list) or not all(isinstance(v, str) and keywords(v) for v in value):
        raise InputError(f'{place} is not a list of wordings. Write it as ["one", "another"].')


def _check_field(field: str, value: Any, place: str) -> None:
    if field in _LISTS:
        _check_texts(value, f"{place}.{field}")
    elif field not in _CHOICES:
        allowed = ", ".join([*_LISTS, *_CHOICES])
        raise InputError(f"{place} has an unknown field {field!r}. Use {allowed}.")
    elif value not in _CHOICES[field]:
        allowed = ", ".join(str(choice).lower() for choice in _CHOICES[field])
        raise InputError(f"{place}.{field} cannot be {value!r}. Use one of {allowed}.")


def _check_formula(formula: str, known: set[str], place: str) -> None:
    remedy = "Use keys, numbers, + - * /, days, average(), prior() and optional()."
    if len(formula) > MAX_FORMULA_LENGTH:
        raise InputError(f"{place} is over {MAX_FORMULA_LENGTH} characters. Name a part of it.")
    try:
        nodes = list(ast.walk(ast.parse(formula, mode="eval").body))
    except (SyntaxError, ValueError) as error:
        raise InputError(f"{place} is not arithmetic. {remedy}") from error
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    for node in nodes:
        match node:
            case ast.Name(id=name) if node not in called and name != "days" and name not in known:
                raise InputError(f"{place} uses {name}, which is unknown. Define [items.{name}].")
            case ast.Call(func=ast.Name(id=name), args=[_], keywords=[]) if name in _FUNCTIONS:
                pass
            case ast.Name() | ast.Constant(value=int() | float()):
                pass
            case _ if not isinstance(node, _ARITHMETIC):
                raise InputError(f"{place} is not plain arithmetic. {remedy}")
