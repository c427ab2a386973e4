"""Training the chooser on questions that neither proposer has seen, and calibrating it on dev."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from tieout.answering.choose import Chooser, signal_matrix
from tieout.answering.model import Answerer
from tieout.answering.question import Question
from tieout.answering.trees import Trees
from tieout.evaluation.question_scores import Label
from tieout.program.language import Program
from tieout.questions.query import Query
from tieout.training.boosting import directions, fit_trees

_RAISING = """formula_score generator_score generator_shares_operands formula_shares_operands margin
    plan_odds operands_as_slots words_met met_weight weakest_ least_"""
_LOWERING = """formula_rival generator_rival generator_declines rank wrong_
    words_behind_best_line most_missing most_unasked"""
"""Signals, or the beginnings of their names, that can only count for or only against an option."""
_LOWEST_THRESHOLD = 0.5
_NEWTON_STEPS = 25


@dataclass(frozen=True, slots=True)
class Trial:
    """The signals of each option for one question, and whether it is right."""

    label: Label
    signals: list[Mapping[str, float]]
    labels: list[bool]


def trial(answerer: Answerer, label: Label, *, with_generator: bool) -> Trial:
    history, queries = label.question.history, tuple[Query, ...]()
    earlier: tuple[Program | None, ...] = ()
    for turn, text in enumerate(history):
        readings = answerer.describer.readings(text, queries)
        weighing = answerer.weigh(Question(text, history[:turn]), readings, None)
        best = max(weighing.options if weighing else (), key=lambda o: o.score, default=None)
        earlier += (best.program if best else None,)
        queries += (weighing.attempt.query,) if weighing else ()
    readings = answerer.describer.readings(label.question.text, queries)
    weighing = answerer.weigh(label.question, readings, earlier if with_generator else None)
    options = weighing.options if weighing else []
    return Trial(label, [o.signals for o in options], [label.accepts(o.result) for o in options])


def fit_chooser(held_out: Sequence[Trial], seed: int) -> Trees:
    signals = [each for trial in held_out for each in trial.signals]
    names = sorted({name for each in signals for name in each})
    return fit_trees(
        names,
        signal_matrix(signals, names),
        [label for trial in held_out for label in trial.labels],
        groups=np.repeat(np.arange(len(held_out)), [len(trial.labels) for trial in held_out]),
        # Few signals a tree, so that the audit has its say where a proposer is sure and wrong.
        feature_share=0.15,
        rounds=900,
        leaves=16,
        min_leaf=40,
        learning_rate=0.025,
        monotone=directions(names, _RAISING, _LOWERING),
        seed=seed,
    )


def outcomes(chooser: Chooser, some: Sequence[Trial]) -> NDArray[np.float64]:
    """The confidence of each question's best option, and whether it is right, surest first."""
    rated = (zip(chooser.confidences(t.signals), t.labels, strict=True) for t in some if t.labels)
    best = [max(each, key=lambda pair: pair[0]) for each in rated]
    return np.array(sorted(best, reverse=True), np.float64).T


def calibrate(trees: Trees, dev: Sequence[Trial], most_wrong: float) -> Chooser:
    """Platt scaling, then the lowest threshold that keeps the share of wrong answers in bounds."""
    confidences, right = outcomes(Chooser(trees, 0), dev)
    inputs = np.stack([np.log(confidences / (1 - confidences)), np.ones(len(right))], axis=1)
    line = unchanged = np.array([1.0, 0.0])
    for _ in range(_NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-inputs @ line))
        # A weak pull towards no change keeps the fit finite on a small dev set.
        slope = inputs.T @ (chances - right) + 2 * (line - unchanged)
        curvature = (inputs.T * chances * (1 - chances)) @ inputs + 2 * np.eye(2)
        line = line - np.clip(np.linalg.solve(curvature, slope), -0.3, 0.3)
    chooser = Chooser(trees, 0, *line.tolist())
    # The wrong answers to be expected, since the few that a dev set holds come in by chance.
    surest, _ = outcomes(chooser, dev)
    wrong = np.cumsum(1 - surest) / np.arange(1, len(surest) + 1)
    lowest = surest[wrong <= most_wrong].min(initial=surest[0])
    return replace(chooser, threshold=max(float(lowest), _LOWEST_THRESHOLD))
