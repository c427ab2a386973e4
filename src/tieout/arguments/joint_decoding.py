"""Choosing a turn's roles and links together, from the reader's probabilities."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tieout.arguments.network_inputs import CLAIM, PREMISE, ROLES

_MOST_SWEEPS = 5


@dataclass(frozen=True, slots=True)
class Decoding:
    link_weight: float
    """What a right link is worth, where a right role is worth 1."""
    link_threshold: float
    """A link less probable than this costs more than it gains."""


def link_probabilities(
    roles: NDArray[np.float32], choice: NDArray[np.float32]
) -> NDArray[np.float32]:
    """That the row's sentence is a premise and the column's is its claim, [n, n]."""
    return roles[:, PREMISE, None] * choice


def decode(
    roles: NDArray[np.float32], choice: NDArray[np.float32], decoding: Decoding
) -> tuple[list[int], dict[int, int]]:
    """Each sentence's role, and the claim of each premise that has one.

    Seeks the map with the most roles and links expected to be right, by changing one role at a
    time. So a doubtful sentence becomes a claim when the premises around it point to it.
    """
    gains = link_probabilities(roles, choice) - decoding.link_threshold
    chosen = roles.argmax(1)

    def usable() -> NDArray[np.float32]:
        return np.where((chosen == PREMISE)[:, None] & (chosen == CLAIM)[None], gains, 0)

    def worth(sentence: int, role: int) -> float:
        chosen[sentence] = role
        return float(roles[sentence, role] + decoding.link_weight * usable().max(1).sum())

    for _ in range(_MOST_SWEEPS):
        before = chosen.copy()
        for sentence in range(len(chosen)):
            chosen[sentence] = np.argmax([worth(sentence, role) for role in range(len(ROLES))])
        if (before == chosen).all():
            break
    links = {premise: int(row.argmax()) for premise, row in enumerate(usable()) if row.max() > 0}
    return chosen.tolist(), links
