"""Training the chooser on questions that neither proposer has seen, and calibrating it on dev."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
import torch

from tieout.answering.choose import Chooser, signal_matrix
from tieout.answering.generator import Generator
from tieout.answering.pooling import Option, Proposers
from tieout.answering.question import Question
from tieout.answering.trees import Trees
from tieout.evaluation.question_scores import Example, Label
from tieout.program.language import Program
from tieout.text.glossary import Glossary
from tieout.training.boosting import fit_trees

_RAISING = """formula_score generator_score generator_shares_operands formula_shares_operands margin
    plan_odds printed_agrees operands_as_slots words_met words_in_names met_weight copies unit_fit
    order_of_operands divides_by_its_total weakest_ least_"""
_LOWERING = """formula_rival generator_rival generator_declines rank faults words_behind_best_line
    words_unused one_sided_words only_in_prose is_span_for_date is_outlook_unasked
    wrong_ unmet_ stray_ most_missing most_unasked"""
"""Signals, or the beginnings of their names, that can only count for or only against an option."""
_LOWEST_THRESHOLD = 0.5


@dataclass(frozen=True, slots=True)
class Trial:
    label: Label
    options: list[Option]


def trials(
    examples: Iterable[Example], generator: Generator, slot_scorer: Trees, glossary: Glossary
) -> list[Trial]:
    found = []
    for report, own in groupby(examples, lambda example: example.report):
        proposers = Proposers(report, generator, slot_scorer, glossary)
        for example in own:
            history = example.question.history
            earlier: tuple[Program | None, ...] = ()
            for turn, text in enumerate(history):
                options = proposers.options(Question(text, history[:turn]), earlier)[0]
                best = max(options, key=lambda option: option.support, default=None)
                earlier += (best.proposal.program if best else None,)
            found.append(Trial(example.label, proposers.options(example.question, earlier)[0]))
    return found


def fit_chooser(held_out: Sequence[Trial], seed: int) -> Trees:
    options = [option for trial in held_out for option in trial.options]
    labels = [trial.label.accepts(each.result) for trial in held_out for each in trial.options]
    names = sorted({name for option in options for name in option.signals})
    directions = ((tuple(_RAISING.split()), 1), (tuple(_LOWERING.split()), -1))
    monotone = {
        name: way for starts, way in directions for name in names if name.startswith(starts)
    }
    matrix = signal_matrix(options, names)
    return fit_trees(
        names,
        matrix,
        labels,
        groups=np.repeat(np.arange(len(held_out)), [len(trial.options) for trial in held_out]),
        # Few signals a tree, so that the audit has its say where a proposer is sure and wrong.
        feature_share=0.15,
        rounds=400,
        leaves=6,
        learning_rate=0.03,
        monotone=monotone,
        seed=seed,
    )


def outcomes(chooser: Chooser, some: Sequence[Trial]) -> list[tuple[float, bool]]:
    """The confidence of each question's best option and whether it is right, surest first."""
    chosen = [(trial, *chooser.best(trial.options)) for trial in some]
    judged = [(sure, trial.label.accepts(best.result)) for trial, best, sure in chosen if best]
    return sorted(judged, reverse=True)


def calibrate(trees: Trees, dev: Sequence[Trial], most_wrong: float) -> Chooser:
    """Platt scaling, then the lowest threshold that keeps the share of wrong answers in bounds."""
    confidences, right = torch.tensor(outcomes(Chooser(trees, 0), dev), dtype=torch.float64).T
    line = torch.tensor([1.0, 0.0], dtype=torch.float64, requires_grad=True)
    optimizer = torch.optim.LBFGS([line], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        line.grad = None
        margins = line[0] * confidences.logit() + line[1]
        total = torch.nn.functional.binary_cross_entropy_with_logits(
            margins, right, reduction="sum"
        )
        # A weak pull towards no change keeps the fit finite on a small dev set.
        total = total + (line[0] - 1) ** 2 + line[1] ** 2
        torch.autograd.backward(total)
        return total

    optimizer.step(loss)  # type: ignore[no-untyped-call]
    chooser = Chooser(trees, 0, *line.tolist())
    surest, hits = np.array(outcomes(chooser, dev)).T
    wrong = np.cumsum(1 - hits) / np.arange(1, len(hits) + 1)
    lowest = surest[wrong <= most_wrong].min(initial=surest[0])
    return replace(chooser, threshold=max(float(lowest), _LOWEST_THRESHOLD))
