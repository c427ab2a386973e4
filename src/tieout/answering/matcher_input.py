"""What the matcher reads of a phrase, of a report's line and of a spoken figure."""

import re
import unicodedata
import zlib
from bisect import bisect
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from tieout.report.records import PATH_SEPARATOR, Fact, Report

Part = tuple[str, str]
"""A role, such as "label" or "title", and the words that play it."""

SPARE_ROWS = 2048
"""Random vectors come first in the table. They stand for words that the model never saw."""

_DISTANCES = (2, 4, 7, 12, 22)
_MOST_CROSSED = 3
_CHARACTERS_BEFORE, _CHARACTERS_AFTER = 700, 120
_TITLE_CHARACTERS = 160
_AFTER_IN_TITLE = 50
_PREFIX_LETTERS = 5
ROLES = (
    *("phrase", "label", "parent", "column", "title", "section", "unit", "figure"),
    *(
        f"{side} {distance} {figures} {stops}"
        for side in ("before", "after")
        for distance in range(len(_DISTANCES) + 1)
        for figures in range(_MOST_CROSSED)
        for stops in range(_MOST_CROSSED)
    ),
)

# The weights are tied to these words, so they must not follow changes to tieout's own stemmer.
_WORD = re.compile(r"[a-z]+(?:&[a-z]+)*|[%$]|(?<![\d.,(])\d{1,3}(?![\d.,)])")
_JOINED = re.compile(r"(?<=\bnon)[-‐‑– ]|(?<=\bpre)-|(?<=\b[a-z])[/.](?=[a-z]\b)|['’]s\b")
_ACCENT = re.compile(r"[\u0300-\u036f]")
_PLURAL = re.compile(r"(?<=[a-z]{2}[^siu])s$")
_LINKS = frozenset(("a", "an", "and", "of", "our", "the"))
_DATE_WORDS = re.compile(
    r"\b(?:(?:for the |as of |at )|(?:three|six|nine|twelve|\d+)[- ](?:months?|weeks?)|years?"
    r"|(?:first |second |third |fourth )?quarters?|end(?:ed|ing)|fiscal|unaudited|[qh]\d|fy\d*"
    r"|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sept?(?:ember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|\d+)\b[.,]?",
    re.I,
)


@dataclass(frozen=True, slots=True)
class LineText:
    """The words that name a line. Steps of a label or a section are joined by " > "."""

    label: str
    column: str = ""
    """What its column's heading says besides the period, such as a segment."""
    title: str = ""
    section: str = ""
    unit: str | None = None
    is_change: bool = False

    @classmethod
    def of(cls, fact: Fact, report: Report) -> "LineText":
        """The line of a fact. A figure in prose has the words around it for a title."""
        title, section, place = "", "", fact.location
        if place.table is not None:
            title, section = report.tables[place.table].title, report.tables[place.table].section
        elif place.sentence is not None:
            sentence = report.sentences[place.sentence]
            end = max(_TITLE_CHARACTERS, place.span[1] + _AFTER_IN_TITLE if place.span else 0)
            title, section = sentence.text[end - _TITLE_CHARACTERS : end], sentence.section
        return cls(fact.label, _undated(fact.column), title, section, fact.unit, fact.is_change)

    @property
    def parts(self) -> list[Part]:
        parents, _, label = self.label.rpartition(PATH_SEPARATOR)
        return [
            ("label", label),
            ("parent", parents),
            ("column", self.column),
            ("title", self.title[:_TITLE_CHARACTERS]),
            ("section", " ".join(self.section.split(PATH_SEPARATOR)[-2:])),
            ("unit", f"{self.unit or ''} {'change' * self.is_change}"),
        ]


@lru_cache(maxsize=1 << 12)
def _undated(column: str) -> str:
    steps = (" ".join(_DATE_WORDS.sub("", step).split()) for step in column.split(PATH_SEPARATOR))
    return PATH_SEPARATOR.join(step for step in steps if words_of(step))


def figure_parts(text: str, start: int, end: int) -> list[Part]:
    """The words around `text[start:end]`, by how far off they are. No digit is kept."""
    before = text[max(0, start - _CHARACTERS_BEFORE) : start].split()
    after = text[end : end + _CHARACTERS_AFTER].split()
    parts = [("figure", re.sub(r"[\d.,]", " ", text[start:end]))]
    for side, words in (("before", before[::-1]), ("after", after)):
        runs: dict[str, list[str]] = {}
        figures = stops = 0
        for at, word in enumerate(words):
            is_stop = word.endswith((".", "?"))
            stops += is_stop and side == "before"
            if re.match(r"[$€£]\d|[\d.,]+%|\d+[.,]\d", word):
                figures += 1
            crossed = (min(count, _MOST_CROSSED - 1) for count in (figures, stops))
            role = " ".join(map(str, (side, bisect(_DISTANCES, at), *crossed)))
            runs.setdefault(role, []).append(re.sub(r"\d", "", word))
            stops += is_stop and side == "after"
        order = -1 if side == "before" else 1
        parts += [(role, " ".join(run[::order])) for role, run in runs.items()]
    return parts


@lru_cache(maxsize=1 << 14)
def _singular(word: str) -> str:
    return word[:-3] + "y" if word.endswith("ies") and len(word) > 4 else _PLURAL.sub("", word)


def words_of(text: str) -> list[str]:
    if not text.isascii():
        text = _ACCENT.sub("", unicodedata.normalize("NFD", text))
    words = _WORD.findall(_JOINED.sub("", text.lower()))
    return [_singular(word) for word in words if word not in _LINKS]


def word_groups(words: list[str]) -> Iterable[str]:
    """Neighbouring pairs, and the openings that a word shares with its relatives."""
    yield from map(" ".join, pairwise(words))
    yield from (f"{word[:_PREFIX_LETTERS]}-" for word in words if len(word) >= _PREFIX_LETTERS)


def rows_of(text: str, vocabulary: Mapping[str, int]) -> tuple[list[int], float]:
    """The rows of the table that add up to a text, and the weight of each."""
    words = words_of(text)
    rows = [vocabulary[group] for group in word_groups(words) if group in vocabulary]
    for word in words:
        if word in vocabulary:
            rows.append(vocabulary[word])
        else:
            # Two rows, so that two unknown words are all but never taken for one.
            code = zlib.crc32(word.encode())
            rows += (code % SPARE_ROWS, code // SPARE_ROWS % SPARE_ROWS)
    return rows, max(len(words), 1) ** -0.5
