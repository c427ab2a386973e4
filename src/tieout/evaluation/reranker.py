"""A second opinion on the generator's programs, from trees that see each one whole.

The generator never sees a result, so it cannot tell that a share of 4,000% is unlikely. The trees
never see its probabilities, so they can learn from beams on questions that it was trained on.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from tieout.answering.choose import signal_matrix
from tieout.answering.encoder_input import POINTER_FEATURES, Evidence
from tieout.answering.fact_relations import relations
from tieout.answering.generator import Pool
from tieout.answering.trees import Trees
from tieout.evaluation.official import printed_value
from tieout.modelfolder import ModelFolder
from tieout.program.execute import ProgramError, execute
from tieout.program.language import Constant, Figure, Program

RERANKER_FILE = "reranker.onnx"
SAYS = "says "
_GENERATORS_WEIGHT = 0.55
_OF_THE_QUESTION = ("asks_", "follows_", "years_", "has_sides", "turns_before")
_OF_AN_OPERAND = (
    *("score", "coverage", "name_recall", "line_recall", "side_leaning", "total_row", "in_table"),
    *("first_side_recall", "second_side_recall", "in_question", "is_fraction", "negative"),
    *("year_asked", "latest_year_asked", "earliest_year_asked", "sums_its_column", "last_turn_"),
    *("two_turns_ago_", "cited_before", "line_of_last_turn", "column_of_last_turn"),
)

Signals = dict[str, float]


@dataclass(frozen=True, slots=True)
class Reranker:
    trees: Trees
    feature_names: Sequence[str]

    @classmethod
    def load(cls, folder: ModelFolder) -> "Reranker | None":
        if not (folder.path / RERANKER_FILE).exists():
            return None
        with folder.loading():
            return cls(Trees.load(folder.file(RERANKER_FILE)), folder.config["features"])

    def best(self, evidence: Evidence, pools: Sequence[Pool]) -> Pool:
        """Every pool has a program."""
        signals = list(described(evidence, pools, self.feature_names))
        margins = self.trees.margins(signal_matrix(signals, self.trees.names))
        own = np.log([each.probability for each in pools])
        return pools[int(np.argmax(margins + _GENERATORS_WEIGHT * own))]


def described(
    evidence: Evidence, pools: Sequence[Pool], feature_names: Sequence[str]
) -> Iterator[Signals]:
    """For each pool's program: the question, the arithmetic, the operands and how they relate."""
    features = dict(zip((*feature_names, *POINTER_FEATURES), evidence.features.T, strict=True))
    asked = {n: float(each[0]) for n, each in features.items() if n.startswith(_OF_THE_QUESTION)}
    asked |= dict.fromkeys(_wording(evidence), 1)
    kept = [name for name in features if name.startswith(_OF_AN_OPERAND)]
    table = np.array([features[name] for name in kept], np.float32).T
    related = relations(evidence.traits)
    pairs = np.stack([*related.values()], -1)
    places = {pointer: at for at, pointer in enumerate(evidence.pointers)}
    for program in (each.program for each in pools if each.program):
        cited = [places[each] for each in program.operands() if each in places] or [0]
        own, rows = list(dict.fromkeys(cited)), table[cited]
        views = {"first": rows[0], "last": rows[-1], "least": rows.min(0), "mean": rows.mean(0)}
        links = {
            "opening": pairs[own[0], own[:2][-1]],
            "closing": pairs[own[-2:][0], own[-1]],
            "all": pairs[np.ix_(own, own)].mean((0, 1)),
        }
        signals = asked | _arithmetic(program) | _spread(evidence, cited, program)
        for names, named in ((kept, views), (related, links)):
            for view, values in named.items():
                signals |= zip((f"{view} {n}" for n in names), values.tolist(), strict=True)
        yield signals


def _wording(evidence: Evidence) -> Iterator[str]:
    said = (evidence.words[at] for at in evidence.asking())
    words = [word for word in said if word.isalpha() or word == "%"]
    return (SAYS + each for each in (*words, *map(" ".join, pairwise(words))))


def _arithmetic(program: Program) -> Signals:
    steps = program.steps
    constants = [each.value for each in program.operands() if isinstance(each, Constant)]
    signals: Signals = {
        "steps": len(steps),
        "constants": len(constants),
        "largest constant": max(constants, default=0),
        f"opens with {steps[0].operator}": 1,
        f"ends with {steps[-1].operator}": 1,
    }
    for step in steps:
        for name in (step.operator, f"{step.operator} {type(step.operands[-1]).__name__}"):
            signals[name] = signals.get(name, 0) + 1
    for name, some in (("first result", steps[:1]), ("result", steps)):
        with suppress(ProgramError):
            value = float(execute(Program(some), printed_value))
            signals[f"{name} size"] = math.log10(abs(value) + 1e-9)
            signals[f"{name} is negative"] = value < 0
            signals[f"{name} is whole"] = abs(value - round(value)) < 1e-6
    return signals


def _spread(evidence: Evidence, cited: list[int], program: Program) -> Signals:
    """How alike the operands are, and which likely ones the program leaves out."""
    traits, scores = evidence.traits, evidence.features[:, -len(POINTER_FEATURES)].tolist()
    used = {fact.id for fact in program.facts}
    pointers = zip(evidence.pointers, scores, strict=True)
    left = [s for each, s in pointers if isinstance(each, Figure) and each.fact.id not in used]
    kinds = ("scale", "unit", "line", "year", "column")
    return {f"different {kind}s": len({*getattr(traits, kind)[cited]}) for kind in kinds} | {
        "operands": len({*cited}),
        "repeated operands": len(cited) - len({*cited}),
        "ends on its first operand": cited[0] == cited[-1],
        "sizes apart": float(np.ptp(np.log10(np.abs(traits.value[cited]) + 1e-4))),
        "best left out": max(left, default=0),
        "likely left out": sum(score > 0.5 for score in left),
        "all left out": sum(left),
    }
