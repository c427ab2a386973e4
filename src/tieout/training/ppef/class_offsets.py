"""Offsets to the labels' logits, since macro-F1 rewards guessing a rare label more readily."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax
from sklearn.metrics import roc_auc_score

from tieout.evaluation.label_scores import LabelScores, score_labels
from tieout.training.ppef.finarg1 import LABELS, Example, Task

# Finer steps would only fit the handful of attacks in dev.
_STEPS = [step / 2 for step in range(-8, 9)]


def best_labels(task: Task, logits: NDArray[np.float32], offsets: Sequence[float]) -> list[str]:
    return [LABELS[task][best] for best in (logits + np.array(offsets)).argmax(1)]


def score_logits(
    examples: Sequence[Example], logits: NDArray[np.float32], offsets: Sequence[float]
) -> LabelScores:
    task, expected = examples[0].task, [example.label for example in examples]
    return score_labels(LABELS[task], expected, best_labels(task, logits, offsets))


def tune_offsets(examples: Sequence[Example], logits: NDArray[np.float32]) -> tuple[float, ...]:
    """The smallest offsets with the best macro-F1. The first label's is always 0."""
    return max(
        ((0.0, *others) for others in product(_STEPS, repeat=logits.shape[1] - 1)),
        key=lambda x: (score_logits(examples, logits, x).macro_f1, -sum(map(abs, x))),
    )


def mean_auc(examples: Sequence[Example], logits: NDArray[np.float32]) -> float:
    """How well each label is ranked against the others, in percent.

    Checkpoints are chosen by it, since one lucky attack pair moves macro-F1 by seven points.
    """
    expected, scores = np.array([example.label for example in examples]), log_softmax(logits, 1)
    areas = [
        roc_auc_score(expected == label, scores[:, at])
        for at, label in enumerate(LABELS[examples[0].task])
        if 0 < (expected == label).sum() < len(expected)
    ]
    return 100 * float(np.mean(areas or [0]))
