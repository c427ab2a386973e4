"""The teacher: an encoder too slow to ship, which reads each sentence among its neighbours."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from tieout.arguments.network_inputs import even_runs
from tieout.training.hardware import mixed_precision
from tieout.training.miner.miner_networks import load_encoder, pool

SPREAD = 0.3
"""The standard deviation that each dimension of the vectors is given before fine-tuning."""

_WINDOW_CHARACTERS = 1500
_MOST_TOKENS = 512
# bfloat16 kernels are compiled anew for each shape.
_LENGTH_STEP = 8


class TeacherEncoder(nn.Module):
    centre: Tensor
    scale: Tensor

    def __init__(self, name: str, layers: int | None) -> None:
        super().__init__()
        self.transformer, self.tokenizer = load_encoder(name, layers)
        stack = self.transformer.encoder.layer
        # The lowest layers change least in fine-tuning, and freezing them saves time.
        stack[: len(stack) // 3].requires_grad_(False)
        self.width = 2 * self.transformer.config.hidden_size
        self.register_buffer("centre", torch.zeros(self.width))
        self.register_buffer("scale", torch.ones(self.width))

    def forward(self, sentences: Sequence[str]) -> Tensor:
        """One turn's vectors, [sentences, width]."""
        # The space makes a sentence's first word the token that it is in running text.
        windows = [
            [f" {sentence}" for sentence in sentences[run]]
            for run in even_runs(list(map(len, sentences)), _WINDOW_CHARACTERS)
        ]
        device = self.centre.device
        inputs = self.tokenizer(
            windows,
            is_split_into_words=True,
            padding=True,
            pad_to_multiple_of=_LENGTH_STEP,
            truncation=True,
            max_length=_MOST_TOKENS,
            return_tensors="pt",
        ).to(device)
        with mixed_precision(device):
            read = self.transformer(**inputs).last_hidden_state
        pooled = []
        for row, states in enumerate(read.float()):
            owners = [-1 if owner is None else owner for owner in inputs.word_ids(row)]
            pooled.append(pool(states, torch.tensor(owners, device=device), len(windows[row])))
        return (torch.cat(pooled) - self.centre) * self.scale

    def standardise(self, vectors: Sequence[Tensor]) -> list[Tensor]:
        """Takes the centre and scale from what it has given so far, and returns that rescaled."""
        every = torch.cat(list(vectors))
        centre, scale = every.mean(0), SPREAD / every.std(0).clamp(min=1e-3)
        self.centre.copy_(centre)
        self.scale.copy_(scale)
        return [(each - centre) * scale for each in vectors]
