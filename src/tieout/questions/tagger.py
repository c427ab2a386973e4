"""The learned part of reading: each token's part, and whether a question follows the one before.

The first is a linear-chain CRF, and the second a logistic regression.
"""

import math
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from tieout.modelfolder import ModelFolder
from tieout.questions.clauses import Tag, is_arithmetic, substance
from tieout.questions.tokens import Token, Tokens, entries

TAGS: tuple[Tag, ...] = get_args(Tag)
WEIGHTS = "weights.npz"
Floats = NDArray[np.float32]

_MARKS = ",:;-().?!"
_CLUES = (
    *("ask", "question", "auxiliary", "speaker", "source", "instruction", "negation", "defines"),
    *("add", "subtract", "divide", "multiply", "may_divide", "excluding", "including", "and"),
    *("divide_first", "subtract_first", "add_first", "pronoun", "percent", "time", "as"),
    *("work", "because"),
)
"""The roles that say something of a whole clause or sentence."""


@dataclass(frozen=True, slots=True)
class Tagger:
    rows: dict[str, int]
    weights: Floats
    """[feature, 2, tag]: what it adds to a token's having the tag, and to a run's start."""
    switches: Floats
    """[tag before, tag]"""
    leanings: dict[str, float]
    """What each feature of a core adds to the log-odds that it is a follow-up."""

    def follows(self, core: Tokens) -> float:
        """The chance that a question, asked after another, leaves something to that one."""
        log_odds = sum(self.leanings.get(name, 0) for name in core_features(core))
        return (1 + math.tanh(log_odds / 2)) / 2

    def tags(self, sentences: Sequence[Tokens], cautions: Sequence[float]) -> list[list[Tag]]:
        """For each caution, a tag for each token. Caution favours leaving a word in the core."""
        known = ([self.rows[f] for f in own if f in self.rows] for own in features(sentences))
        scores = np.array([self.weights[rows].sum(axis=0) for rows in known])
        steps = step_scores(scores, self.switches)
        return [_best_path(steps + np.eye(len(TAGS))[0] * caution) for caution in cautions]


@cache
def shipped_tagger() -> Tagger:
    folder = ModelFolder(None, "reader")
    with folder.loading(), np.load(folder.file(WEIGHTS)) as stored:
        rows = {name: at for at, name in enumerate(bytes(stored["names"]).decode().split("\n"))}
        weights = stored["weights"].astype(np.float32)
        return Tagger(rows, weights, stored["switches"], folder.config["leanings"])


def step_scores(scores: Floats, switches: Floats) -> Floats:
    """[token, tag before, tag], from each token's summed weights. The core comes before all."""
    is_switch = 1 - np.eye(len(TAGS), dtype=np.float32)
    return scores[..., :1, :] + is_switch * (scores[..., 1:, :] + switches)


def _best_path(steps: NDArray[np.floating]) -> list[Tag]:
    best, before = steps[0, 0], []
    for step in steps[1:]:
        totals = best[:, None] + step
        before.append(totals.argmax(axis=0))
        best = totals.max(axis=0)
    path = [int(best.argmax())]
    for choices in reversed(before):
        path.append(int(choices[path[-1]]))
    return [TAGS[at] for at in reversed(path)]


def features(sentences: Sequence[Tokens]) -> Iterator[list[str]]:
    """The names of each token's features: its neighbours, its clause and its sentence."""
    asking = sum(sentence[-1].text == "?" for sentence in sentences)
    for number, sentence in enumerate(sentences):
        words = ["", "", *map(_word, sentence), "", ""]
        place = f"{min(number, 2)} {number + 1 == len(sentences)}"
        kind = f"{sentence[-1].text == '?'} {bool(asking)}"
        asks = next((at for at, t in enumerate(sentence) if t.plays("ask", "question")), None)
        whole = [f"sentence {place} {kind}", f"opens {words[2]} {kind}", f"size {len(words) // 6}"]
        whole += [f"sentence has {clue} {kind}" for clue in _clues(sentence)]
        others = [each for each in sentences if each is not sentence]
        rivals = sorted({(each[-1].text == "?", bool(entries(each))) for each in others})
        whole.append(f"among {rivals} {sentence[-1].text == '?'} {bool(entries(sentence))}")
        # The tokens from which the rest of the sentence is still arithmetic.
        computing = bisect(range(len(sentence)), 0, key=lambda n: not is_arithmetic(sentence[n:]))
        marks = [at for at, token in enumerate(sentence) if token.text in _MARKS]
        for at, token in enumerate(sentence):
            far, before, word, after, beyond = words[at : at + 5]
            start = max((mark + 1 for mark in marks if mark < at), default=0)
            end = next((mark for mark in marks if mark >= at), len(sentence))
            side = f"{asks is not None and (at > asks) - (at < asks)} {bool(start)}"
            computes = at < computing
            yield [
                *whole,
                *(f"={word}", f"<{before}", f">{after}", f"<<{far}", f">>{beyond}"),
                *(f"<{before} {word}", f"={word} {after}", f"={word} {after} {beyond}"),
                *(f"is {role}" for role in token.roles),
                *(f"after {role}" for role in (sentence[at - 1].roles if at else ())),
                *(f"ahead {clue}" for clue in _clues(sentence[at + 1 : end])),
                *(f"behind {clue}" for clue in _clues(sentence[start:at])),
                *(f"earlier {clue}" for clue in _clues(sentence[:start])),
                *(f"later {clue}" for clue in _clues(sentence[end:])),
                f"clause {words[start + 2]} {side}",
                f"clause {words[start + 2]} {words[start + 3]}",
                f"between {words[start + 1]} {words[end + 2]} {side}",
                f"computes {computes} {bool(entries(sentence[:at]))} {side}",
                *(f"{role} computes {computes}" for role in token.roles.intersection(_CLUES)),
                f"{before} computes {computes}",
                f"clause ends {words[end + 1]} {side}",
            ]


def core_features(core: Tokens) -> set[str]:
    named = substance(core)
    plain = [token for token in named if token.text.islower() and not token.entry]
    kinds = ["START", *("WORD" if token in plain else _word(token) for token in core), "END"]
    pairs = pairwise((*core, Token("")))
    size = f"{min(len(named), 3)} {bool(entries(named))}"
    return {
        *("", f"names {size}", f"length {min(len(core), 6)} {size}"),
        *(token.word for token in core if token.text.islower() or not token.span[0]),
        *(f"{first} {second}" for first, second in pairwise(kinds)),
        *(f"{role} {own}" for t in core for role in t.roles for own in ("", size)),
        *(f"{role} {then in named}" for token, then in pairs for role in token.roles),
        *(f"opens {role}" for token in core[:1] for role in token.roles),
    }


def _word(token: Token) -> str:
    """Figures and names are known by their kind, so that no company is learned."""
    if token.entry:
        return "METRIC" if token.entry.is_metric else "ITEM"
    if token.plays("time", "number"):
        return "TIME" if token.plays("time") else "NUMBER"
    is_name = token.span[0] and token.text[0].isupper() and token.is_content and not token.roles
    return "NAME" if is_name else token.word


def _clues(tokens: Tokens) -> list[str]:
    roles = frozenset().union(*(token.roles for token in tokens))
    return [f"items {min(len(entries(tokens)), 3)}", *roles.intersection(_CLUES)]
