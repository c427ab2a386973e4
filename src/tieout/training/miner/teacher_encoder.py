"""The teacher: an encoder too slow to ship, which reads each sentence among its neighbours."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
import torch
from torch import Tensor, nn

from tieout.arguments.network_inputs import even_runs
from tieout.training.hardware import mixed_precision
from tieout.training.miner.miner_networks import load_encoder, pool

_SPREAD = 0.3
"""The standard deviation that each dimension of the vectors is given before fine-tuning."""

_WINDOW_CHARACTERS = 1900
_MOST_TOKENS = 512
# bfloat16 kernels are compiled anew for each shape.
_LENGTH_STEP = 8
_DROPOUT = 0.1


class TeacherEncoder(nn.Module):
    centre: Tensor
    scale: Tensor

    def __init__(self, name: str, layers: int | None) -> None:
        super().__init__()
        self.transformer, self.tokenizer = load_encoder(name, layers, _DROPOUT)
        stack = self.transformer.encoder.layer
        # The lowest layers change least in fine-tuning, and freezing them saves time.
        stack[: len(stack) // 3].requires_grad_(False)
        self.width = 2 * self.transformer.config.hidden_size
        self.register_buffer("centre", torch.zeros(self.width))
        self.register_buffer("scale", torch.ones(self.width))

    def inputs(self, turns: Sequence[Sequence[str]]) -> Tensor:
        """The ids, the mask and each token's sentence, [3, windows, tokens]."""
        # The space makes a sentence's first word the token that it is in running text.
        windows = [
            [f" {sentence}" for sentence in sentences[run]]
            for sentences in turns
            for run in even_runs(list(map(len, sentences)), _WINDOW_CHARACTERS)
        ]
        tokens = self.tokenizer(
            windows,
            is_split_into_words=True,
            padding=True,
            pad_to_multiple_of=_LENGTH_STEP,
            truncation=True,
            max_length=_MOST_TOKENS,
        )
        firsts = accumulate(map(len, windows[:-1]), initial=0)
        owners = [
            [-1 if owner is None else first + owner for owner in tokens.word_ids(row)]
            for row, first in enumerate(firsts)
        ]
        inputs = np.array([tokens.input_ids, tokens.attention_mask, owners], np.int64)
        return torch.from_numpy(inputs).to(self.centre.device, non_blocking=True)

    def forward(self, inputs: Tensor, turns: int, sentences: int) -> Tensor:
        """The vectors of turns that are equally long, [turns, sentences, width]."""
        ids, mask, owners = inputs
        with mixed_precision(ids.device):
            states = self.transformer(ids, attention_mask=mask).last_hidden_state
        pooled = pool(states.float().flatten(0, 1), owners.flatten(), turns * sentences)
        return ((pooled - self.centre) * self.scale).view(turns, sentences, -1)

    def standardise(self, vectors: Sequence[Tensor]) -> list[Tensor]:
        """Takes the centre and scale from what it has given so far, and returns that rescaled."""
        every = torch.cat(list(vectors))
        centre, scale = every.mean(0), _SPREAD / every.std(0).clamp(min=1e-3)
        self.centre.copy_(centre)
        self.scale.copy_(scale)
        return [(each - centre) * scale for each in vectors]
