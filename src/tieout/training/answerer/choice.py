"""Training the chooser on questions that neither proposer has seen, and calibrating it on dev."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from tieout.answering.choose import Chooser, signal_matrix
from tieout.answering.model import Answerer
from tieout.answering.question import Question
from tieout.answering.single_values import Weighing, weigh
from tieout.answering.trees import Trees
from tieout.evaluation.question_scores import Label
from tieout.program.language import Program
from tieout.questions.query import Query
from tieout.training.boosting import fit_trees

_RAISING = """formula_score generator_score generator_shares_operands formula_shares_operands margin
    plan_odds printed_agrees operands_as_slots words_met words_in_names met_weight copies unit_fit
    order_of_operands divides_by_its_total all_keyed weakest_ least_"""
_LOWERING = """formula_rival generator_rival generator_declines rank faults words_behind_best_line
    one_sided_words only_in_prose is_span_for_date is_outlook_unasked
    wrong_ unmet_ stray_ most_missing most_unasked"""
"""Signals, or the beginnings of their names, that can only count for or only against an option."""
_LOWEST_THRESHOLD = 0.5
_NEWTON_STEPS = 25


@dataclass(frozen=True, slots=True)
class Trial:
    """The signals of each option for one question, and whether it is right."""

    signals: list[Mapping[str, float]]
    labels: list[bool]
    has_generator: bool


def trials(answerer: Answerer, label: Label, *, is_new_to_generator: bool) -> Iterator[Trial]:
    """Without the generator, as a built query is answered, and then with it."""
    history, queries = label.question.history, tuple[Query, ...]()
    earlier: tuple[Program | None, ...] = ()
    for turn, text in enumerate(history):
        readings = answerer.describer.readings(text, queries)
        weighing = answerer.weigh(Question(text, history[:turn]), readings, None)
        best = max(weighing.options if weighing else (), key=lambda o: o.support, default=None)
        earlier += (best.proposal.program if best else None,)
        queries += (weighing.attempt.query,) if weighing else ()
    readings = answerer.describer.readings(label.question.text, queries)
    if alone := answerer.weigh(label.question, readings, None):
        yield _trial(alone, label, has_generator=False)
        if is_new_to_generator:
            generated = answerer.generate(label.question, readings, earlier)
            yield _trial(
                weigh(alone.attempt, generated, answerer.single.formulas), label, has_generator=True
            )


def _trial(weighing: Weighing, label: Label, *, has_generator: bool) -> Trial:
    options = weighing.options
    return Trial(
        [o.signals for o in options], [label.accepts(o.result) for o in options], has_generator
    )


def fit_chooser(held_out: Sequence[Trial], seed: int) -> Trees:
    signals = [each for trial in held_out for each in trial.signals]
    names = sorted({name for each in signals for name in each})
    directions = ((tuple(_RAISING.split()), 1), (tuple(_LOWERING.split()), -1))
    monotone = {n: way for starts, way in directions for n in names if n.startswith(starts)}
    return fit_trees(
        names,
        signal_matrix(signals, names),
        [label for trial in held_out for label in trial.labels],
        groups=np.repeat(np.arange(len(held_out)), [len(trial.labels) for trial in held_out]),
        # Few signals a tree, so that the audit has its say where a proposer is sure and wrong.
        feature_share=0.15,
        rounds=400,
        leaves=10,
        learning_rate=0.04,
        monotone=monotone,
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
    surest, hits = outcomes(chooser, dev)
    wrong = np.cumsum(1 - hits) / np.arange(1, len(hits) + 1)
    lowest = surest[wrong <= most_wrong].min(initial=surest[0])
    return replace(chooser, threshold=max(float(lowest), _LOWEST_THRESHOLD))
