"""The losses of Lim et al. (2024), equations 5 to 10, and those of learning from a teacher.

Shapes: B examples, L positions, V tokens. A program's losses are summed within an example.
"""

import torch
from torch import Tensor

from tieout.program.grammar import STEP_LENGTH

_EPSILON = 1e-6
_TEMPERATURE = 2.0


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


def divergence(logits: Tensor, taught: Tensor, live: Tensor) -> Tensor:
    """How far the choices [B, L, V] are from a teacher's, both softened to show the runners-up."""
    own, theirs = ((each / _TEMPERATURE).log_softmax(-1) for each in (logits, taught))
    return ((theirs.exp() * (theirs - own)).sum(-1) * live).sum(-1)


def misfit(vectors: Tensor, taught: Tensor, live: Tensor) -> Tensor:
    """The batch's mean squared distance from a teacher's vectors [B, N, H], in their own spread.

    A few dimensions of a pretrained encoder are huge, and would otherwise be all that is learnt.
    """
    weights = live[..., None] / live.sum().clamp(min=1)
    centred = taught - (taught * weights).sum((0, 1))
    spread = ((centred.square() * weights).sum((0, 1)) + _EPSILON).sqrt()
    return ((vectors - centred / spread).square() * weights).sum((0, 1)).mean()
