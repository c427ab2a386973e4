"""Picking one answer, with a calibrated confidence, or declining."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tieout.answering.answer import Answer
from tieout.answering.pooling import ABSENT, Option
from tieout.answering.question import Doubt, Question
from tieout.answering.trees import Trees

_UNSURE = "No calculation from this report is certain enough. Name the line and the period."


def signal_matrix(options: Sequence[Option], names: Sequence[str]) -> NDArray[np.float32]:
    rows = [[option.signals.get(name, ABSENT) for name in names] for option in options]
    return np.array(rows, np.float32)


@dataclass(frozen=True, slots=True)
class Chooser:
    trees: Trees
    threshold: float
    """The least confidence at which an answer is given."""
    slope: float = 1.0
    intercept: float = 0.0
    """Platt scaling of the trees' log-odds."""

    def confidences(self, options: Sequence[Option]) -> list[float]:
        """Options exclude one another, and all of them may be wrong."""
        if not options:
            return []
        alone = self.trees.predict(signal_matrix(options, self.trees.names)).astype(np.float64)
        odds = alone / np.maximum(1 - alone, 1e-7)
        chances = np.clip(odds / (1 + odds.sum()), 1e-4, 1 - 1e-4)
        margins = self.slope * np.log(chances / (1 - chances)) + self.intercept
        return [*map(float, 1 / (1 + np.exp(-margins)))]

    def best(self, options: Sequence[Option]) -> tuple[Option | None, float]:
        rated = zip(options, self.confidences(options), strict=True)
        return max(rated, key=lambda pair: pair[1], default=(None, 0.0))

    def choose(self, question: Question, options: Sequence[Option], doubt: Doubt | None) -> Answer:
        option, confidence = self.best(options)
        if option and confidence >= self.threshold:
            chosen = option.proposal
            return Answer.computed(
                question, chosen.program, confidence, unit=chosen.unit, definition=chosen.definition
            )
        doubt = doubt or Doubt(_UNSURE, option.proposal.program.facts if option else ())
        return Answer(question, None, confidence, reason=doubt.reason, nearest=doubt.nearest)
