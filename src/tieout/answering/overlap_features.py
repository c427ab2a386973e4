"""Features for how well the words around each fact match the question's."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tieout.answering.question_terms import Query
from tieout.answering.ratio_sides import sides_of
from tieout.answering.word_index import Index, Line
from tieout.report.records import Fact
from tieout.text.words import terms

_MEASURES = ("recall", "precision", "phrases", "current", "glossary", "order", "initials")
_CHARACTERS_BEFORE, _CHARACTERS_AFTER = 75, 45
_NEUTRAL = frozenset(terms("total net"))
_DIGITS = re.compile(r"\d+")


class _Matcher:
    def __init__(self, index: Index, query: Query) -> None:
        question = query.question
        self.idf = cache(index.idf)
        self.order = terms(question.text)
        self.current = set(self.order)
        spoken = terms(" ".join((*question.history, question.text)))
        self.asked = set(filter(index.holds, spoken))
        self.phrases = set(pairwise(spoken))
        self.known = set(query.weights)
        self.wordings = {frozenset(terms(wording)) - _NEUTRAL for wording in query.wordings}
        self.mass = self.weigh(self.asked)
        self.measure = cache(self._measure)

    def weigh(self, some: Iterable[str]) -> float:
        # An exact sum does not depend on the order of a set, which differs from run to run.
        return math.fsum(map(self.idf, some)) + 1e-6

    def _measure(self, text: str) -> tuple[float, ...]:
        """One value for each of `_MEASURES`."""
        words = terms(text)
        own = set(words)
        initials = "".join(word[0] for word in words)
        abbreviated = any(len(term) > 1 and initials.startswith(term) for term in self.current)
        if own.isdisjoint(self.known):
            return (0, 0, 0, 0, 0, 0, abbreviated)
        mass, hit = self.weigh(own), self.weigh(own & self.asked)
        places = [at for at, term in enumerate(self.order, 1) if term in own]
        named = bool(own - _NEUTRAL) and own - _NEUTRAL in self.wordings
        return (
            hit / self.mass,
            hit / mass,
            min(len(self.phrases.intersection(pairwise(words))), 4) / 4,
            self.weigh(own & self.current) / mass,
            (self.weigh(own & self.known) / mass + named) / 2,
            sum(places) / len(places) / len(self.order) if places else 0,
            abbreviated,
        )

    def fit(self, own: set[str], other: set[str], name: str, column: str) -> tuple[float, ...]:
        """Recall of one side's words, precision, and recall of those that the other side lacks."""
        if not own:
            return 0, 0, 0
        words = set(_tokens(name))
        hits = own.intersection((*words, *_tokens(column)))
        return (
            self.weigh(hits) / self.weigh(own) * bool(hits),
            self.weigh(words & own) / self.weigh(words) * bool(words),
            self.weigh(hits - other) / self.weigh(own - other) * bool(hits - other),
        )

    def glued(self, text: str) -> float:
        """The share of the question's words that stand inside others, as in "targetallocation"."""
        words, lowered = terms(text), text.lower()
        inside = [w for w in self.current if len(w) > 3 and w in lowered and w not in words]
        return min(len(inside), 3) / 3

    def coverage(self, *texts: str) -> float:
        return self.weigh(self.asked & {t for text in texts for t in terms(text)}) / self.mass


def overlap_features(lines: Sequence[Line], index: Index, query: Query) -> dict[str, ArrayLike]:
    matcher = _Matcher(index, query)
    pairs = [(line, fact) for line in lines for fact in line.facts]
    in_table = np.array([line.table is not None for line, _ in pairs])
    in_prose = np.array([line.table is None and line.number >= 0 for line, _ in pairs])
    fields = {
        "line": [line.text if line.number >= 0 else "" for line, _ in pairs],
        "name": [_before(line, fact) for line, fact in pairs],
        "column": [_after(line, fact) for line, fact in pairs],
        "context": [f"{line.section} {line.title}" for line, _ in pairs],
    }
    found: dict[str, NDArray[np.float64]] = {}
    for field, texts in fields.items():
        measured = np.array([matcher.measure(text) for text in texts], np.float64)
        found |= {f"{field}_{name}": measured[:, at] for at, name in enumerate(_MEASURES)}
    covered = cache(matcher.coverage)
    coverage = np.array([*map(covered, fields["line"], fields["column"], fields["context"])])
    fit = found["line_recall"] * (found["name_precision"] + found["line_precision"])
    digits = set(_DIGITS.findall(query.question.text))
    return {
        **found,
        "coverage": coverage,
        "coverage_gap": coverage.max() - coverage,
        "recall_gap": found["line_recall"].max() - found["line_recall"],
        "row_rank": _rank(fit * in_table),
        "sentence_rank": _rank(found["line_recall"] * in_prose),
        "name_rank": _rank(found["name_recall"]),
        "column_rank": _rank(found["column_recall"] * found["column_precision"]),
        "best_row_recall": (found["line_recall"] * in_table).max(),
        "best_sentence_recall": (found["line_recall"] * in_prose).max(),
        "name_digits_asked": [_share_of(digits, text) for text in fields["name"]],
        "column_digits_asked": [_share_of(digits, text) for text in fields["column"]],
        **_side_features(matcher, query, fields["name"], fields["column"], in_table),
        **_digit_features(query, fields["name"], fields["column"]),
        "name_glued": [*map(cache(matcher.glued), fields["name"])],
        "column_glued": [*map(cache(matcher.glued), fields["column"])],
        "unknown_words": 1 - np.mean([index.holds(term) for term in matcher.current] or [True]),
    }


def _side_features(
    matcher: _Matcher,
    query: Query,
    names: Sequence[str],
    columns: Sequence[str],
    in_table: NDArray[np.bool_],
) -> dict[str, ArrayLike]:
    """How well each fact fits the numerator's words and the denominator's."""
    found: dict[str, ArrayLike] = {}
    fits = []
    first, second = (set(_tokens(side)) for side in sides_of(query.question.text))
    texts = [*zip(names, columns, strict=True)]
    for side, own, other in (("first", first, second), ("second", second, first)):
        measured = {pair: matcher.fit(own, other, *pair) for pair in set(texts)}
        recall, precision, telling = np.array([measured[pair] for pair in texts]).T
        fits.append(recall * (1 + precision) / 2)
        found[f"{side}_side_recall"], found[f"{side}_side_precision"] = recall, precision
        found[f"{side}_side_telling"] = telling
        found[f"{side}_side_rank"] = _rank(fits[-1] * in_table) + _rank(fits[-1] * ~in_table)
    return found | {"has_sides": bool(first), "side_leaning": fits[1] - fits[0]}


def _digit_features(
    query: Query, names: Sequence[str], columns: Sequence[str]
) -> dict[str, ArrayLike]:
    """Numbers that name a thing, as in "tier 2" and "notes due 2021"."""
    asked = set(_DIGITS.findall(query.question.text))
    pairs = set(pairwise(_tokens(query.question.text)))
    numbered = {word: number for word, number in pairs if number.isdigit() and word.isalpha()}

    @cache
    def compare(name: str, column: str) -> tuple[float, bool, bool]:
        tokens = _tokens(f"{name} {column}")
        same = [numbered[a] == b for a, b in pairwise(tokens) if a in numbered and b.isdigit()]
        held = len(asked.intersection(tokens)) / max(len(asked), 1)
        return held, any(same), bool(same) and not any(same)

    held, same, other = np.array([*map(compare, names, columns)]).T
    return {"asked_digits_held": held, "numbered_as_asked": same, "numbered_otherwise": other}


@lru_cache(maxsize=1 << 14)
def _tokens(text: str) -> tuple[str, ...]:
    """Terms and numbers, in order."""
    parts = re.split(r"(\d+)", text)
    return tuple(each for part in parts for each in ((part,) if part.isdigit() else terms(part)))


def _before(line: Line, fact: Fact) -> str:
    """A row's own label, or the words that lead up to a number in prose."""
    span = fact.location.span
    return line.text[max(span[0] - _CHARACTERS_BEFORE, 0) : span[0]] if span else line.leaf


def _after(line: Line, fact: Fact) -> str:
    """A cell's column heading, or the words that follow a number in prose."""
    span = fact.location.span
    return line.text[span[1] : span[1] + _CHARACTERS_AFTER] if span else fact.column


def _share_of(asked: set[str], text: str) -> float:
    own = _DIGITS.findall(text) if asked else []
    return sum(digits in asked for digits in own) / len(own) if own else 0


def _rank(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    """1 for the best score, 1/2 for the next best and so on; 0 for no score."""
    _, order = np.unique(-scores.round(6), return_inverse=True)
    return np.asarray((scores > 1e-4) / (1 + order))
