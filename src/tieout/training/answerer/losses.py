"""The program loss and the Arguments Set Loss of Lim et al. (2024), equations 5 to 10.

Shapes: B examples, L positions, V tokens. Each loss is summed within an example.
"""

import torch
from torch import Tensor

from tieout.program.grammar import STEP_LENGTH

_EPSILON = 1e-6


def program_loss(log_probabilities: Tensor, accepted: Tensor) -> Tensor:
    """Equation 5. `accepted` [B, L, V] marks the gold token and any that has the same value."""
    likelihood = log_probabilities.masked_fill(~accepted, -1e4).logsumexp(-1)
    return -(likelihood * accepted.any(-1)).sum(-1)


def argument_mask(live: Tensor) -> Tensor:
    """Equation 6: the positions of a program [B, L] that hold an argument, not an operator."""
    return live & (torch.arange(live.shape[1], device=live.device) % STEP_LENGTH > 0)


def aggregate_arguments(probabilities: Tensor, mask: Tensor) -> Tensor:
    """Equations 7 and 8: each token's highest probability at any argument position, [B, V]."""
    return (probabilities * mask[..., None]).amax(1)


def arguments_set_loss(pooled: Tensor, gold: Tensor, counted: Tensor) -> Tensor:
    """Equation 9 over the `counted` tokens.

    The pooled vector is not a distribution, so the cross-entropy is binary, against the multi-hot
    set of gold arguments.
    """
    agreement = torch.where(gold, pooled, 1 - pooled)
    return -(agreement.clamp(min=_EPSILON).log() * counted).sum(-1)
