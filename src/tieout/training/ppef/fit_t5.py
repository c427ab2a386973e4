"""Teaching a T5 to answer prompts with targets, in all its layers or through LoRA."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from torch import Tensor

from tieout.training.folders import Log
from tieout.training.hardware import mixed_precision
from tieout.training.loop import Loop, Pace
from tieout.training.ppef.labeller import tokenize

LORA_RATE = 1e-3
BATCH = 16
_LORA_RANK = 16
_TOKENS_A_ROW = 96
_IGNORED = -100
_WARMUP_STEPS = 10
_WARMUP_SHARE = 0.05

Pair = tuple[str, str]


def with_lora(network: Any, *, everywhere: bool = False) -> Any:
    """Adapts attention's queries and values, or every matrix inside the layers."""
    targets = "all-linear" if everywhere else ["q", "v"]
    config = LoraConfig(r=_LORA_RANK, lora_alpha=2 * _LORA_RANK, target_modules=targets)
    return get_peft_model(network, config)


@dataclass(frozen=True, slots=True)
class Fit:
    epochs: int
    learning_rate: float
    seed: int
    folder: Path
    log: Log
    checks_an_epoch: int = 1
    patience: int | None = None
    """Stop after this many epochs without a better score."""
    batch_size: int = BATCH

    def run(
        self,
        network: Any,
        tokenizer: Any,
        pairs: Sequence[Pair],
        score: Callable[[], float] = lambda: 0,
    ) -> None:
        """Leaves the network as it was at the last check with the best score."""

        def loss_of(batch: list[Pair]) -> Tensor:
            prompts, wanted = (tokenize(tokenizer, list(x)) for x in zip(*batch, strict=True))
            labels = wanted.input_ids.masked_fill(wanted.attention_mask == 0, _IGNORED)
            inputs = {
                name: each.to(network.device, non_blocking=True)
                for name, each in {**prompts, "labels": labels}.items()
            }
            with mixed_precision(network.device):
                loss: Tensor = network(**inputs, use_cache=False).loss
            return loss

        # The vocabulary is half of a small T5's weights, and a few thousand rows cannot improve it.
        network.get_input_embeddings().requires_grad_(False)
        network.get_output_embeddings().requires_grad_(False)
        shuffler = random.Random(self.seed)
        prompts = tokenizer([prompt for prompt, _ in pairs], verbose=False).input_ids
        sized = [*zip(map(len, prompts), pairs, strict=True)]
        batches = [
            batch
            for _ in range(self.epochs)
            for batch in _batches(sized, self.batch_size, shuffler)
        ]
        parameters = [parameter for parameter in network.parameters() if parameter.requires_grad]
        optimizer = torch.optim.AdamW(parameters, self.learning_rate, fused=True)
        warmup = max(_WARMUP_STEPS, round(_WARMUP_SHARE * len(batches)))
        pace = Pace(warmup_steps=warmup, checks=self.epochs * self.checks_an_epoch)
        Loop(network, optimizer, pace, self.folder, self.seed, self.log).run(
            batches, loss_of, score, self.patience and self.patience * self.checks_an_epoch
        )


def _batches(
    sized: Sequence[tuple[int, Pair]], size: int, shuffler: random.Random
) -> list[list[Pair]]:
    """Batches of roughly equal length, to spare padding, in random order.

    The longest rows go in smaller batches, or they alone would set the memory that a run needs.
    """
    batches: list[list[Pair]] = [[]]
    # The slack also keeps the copies of a repeated row out of one batch.
    for tokens, pair in sorted(sized, key=lambda x: x[0] * shuffler.uniform(1, 1.1)):
        if len(batches[-1]) * max(1, tokens / _TOKENS_A_ROW) >= size:
            batches.append([])
        batches[-1].append(pair)
    return shuffler.sample(batches, len(batches))
