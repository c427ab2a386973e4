"""Picking one answer, with a calibrated confidence, or declining."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tieout.answering.trees import Trees

_ABSENT = -1.0


def signal_matrix(
    options: Sequence[Mapping[str, float]], names: Sequence[str]
) -> NDArray[np.float32]:
    rows = [[option.get(name, _ABSENT) for name in names] for option in options]
    return np.array(rows, np.float32)


@dataclass(frozen=True, slots=True)
class Chooser:
    trees: Trees
    threshold: float
    """The least confidence at which an answer is given."""
    slope: float = 1.0
    intercept: float = 0.0
    """Platt scaling of the trees' log-odds."""

    def confidences(self, options: Sequence[Mapping[str, float]]) -> list[float]:
        """From each option's signals. Options exclude one another, and all of them may be wrong."""
        if not options:
            return []
        alone = self.trees.predict(signal_matrix(options, self.trees.names)).astype(np.float64)
        odds = alone / np.maximum(1 - alone, 1e-7)
        chances = np.clip(odds / (1 + odds.sum()), 1e-4, 1 - 1e-4)
        margins = self.slope * np.log(chances / (1 - chances)) + self.intercept
        return [*map(float, 1 / (1 + np.exp(-margins)))]
