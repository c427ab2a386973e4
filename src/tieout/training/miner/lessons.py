"""One stretch of the miner's training, whichever networks it is for."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from tieout.training.folders import Log, make_folder
from tieout.training.loop import Loop, Pace
from tieout.training.miner.miner_losses import Batch, Encode, Example, batches, decoded_scores, loss
from tieout.training.miner.miner_networks import TurnReader

_WARMUP_SHARE = 0.08
_DEV_SENTENCES = 128


@dataclass(frozen=True, slots=True, kw_only=True)
class Lesson:
    reader: TurnReader
    encode: Encode
    rates: Mapping[Any, float]
    """The learning rate of each network that is trained."""
    epochs: int
    size: int
    """Sentences a step."""
    checks: int
    seed: int
    loss_of: Callable[[TurnReader, Tensor, Batch], Tensor] = loss
    weight_decay: float = 0.01

    def run(
        self, examples: Sequence[Example], dev: Sequence[Example], folder: Path, log: Log
    ) -> None:
        """Leaves the networks as they were at the best roles and links on dev."""
        plan = batches(examples, self.size, self.epochs, self.seed)
        held_out = batches(dev, _DEV_SENTENCES, 1, 0)

        def step_loss(batch: Batch) -> Tensor:
            return self.loss_of(self.reader, self.encode(batch), batch) / self.size

        def score() -> float:
            scores = decoded_scores(self.reader, self.encode, held_out)
            log(f"dev, by sentence ({folder.name}): {scores}")
            return scores.roles.macro_f1 + scores.links.f1

        make_folder(folder)
        groups = [
            {"params": [p for p in network.parameters() if p.requires_grad], "lr": rate}
            for network, rate in self.rates.items()
        ]
        optimizer = torch.optim.AdamW(groups, weight_decay=self.weight_decay, fused=True)
        pace = Pace(warmup_steps=round(_WARMUP_SHARE * len(plan)), checks=self.checks)
        loop = Loop(nn.ModuleList(self.rates), optimizer, pace, folder, self.seed, log)
        loop.run(plan, step_loss, score)
