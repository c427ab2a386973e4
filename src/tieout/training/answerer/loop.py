"""The optimiser's loop: seeded, resumable, and keeping the weights that scored best on dev."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import torch
from torch import Tensor, nn

from tieout.training.answerer.recipe import Stage

Batch = TypeVar("Batch")
Log = Callable[[str], None]

_SAVE_SECONDS = 120
_MAX_GRADIENT_NORM = 2.0


def save(state: object, path: Path) -> None:
    """An interrupted save leaves the last good file in place."""
    partial = path.with_suffix(".partial")
    torch.save(state, partial)
    partial.replace(path)


@dataclass(frozen=True, slots=True)
class Loop:
    network: nn.Module
    optimizer: torch.optim.Optimizer
    stage: Stage
    folder: Path
    seed: int
    log: Log

    def run(
        self,
        batches: Sequence[Batch],
        loss_of: Callable[[Batch], Tensor],
        score: Callable[[], float],
    ) -> None:
        """Train from wherever the folder's checkpoint stands, and end on the best weights."""
        rates = [group["lr"] for group in self.optimizer.param_groups]
        progress = self._restore()
        first, total = progress["step"], len(batches)
        checks = {round(total * (n + 1) / self.stage.checks) for n in range(self.stage.checks)}
        began = saved = time.monotonic()
        recent: list[float] = []
        for step in range(first + 1, total + 1):
            # Seeding each step makes a resumed run the same as an unbroken one.
            torch.manual_seed(self.seed * 1_000_003 + step)
            for group, rate in zip(self.optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * self._rate(step, total)
            recent.append(self._step(loss_of, batches[step - 1]))
            if step in checks and (scored := score()) >= progress["best"]:
                progress["best"] = scored
                save(self.network.state_dict(), self.folder / "best.pt")
            if step in checks or time.monotonic() - saved > _SAVE_SECONDS:
                saved = time.monotonic()
                self._keep(progress | {"step": step})
                left = (saved - began) / (step - first) * (total - step) / 60
                loss = sum(recent) / len(recent)
                self.log(f"step {step} of {total}, loss {loss:.3f}, {left:.0f} min left")
                recent.clear()
        self.network.load_state_dict(torch.load(self.folder / "best.pt", "cpu"))

    def _rate(self, step: int, total: int) -> float:
        stage = self.stage
        falling = stage.start_rate + (stage.end_rate - stage.start_rate) * (step - 1) / total
        return falling * min(1, step / max(stage.warmup_steps, 1))

    def _step(self, loss_of: Callable[[Batch], Tensor], batch: Batch) -> float:
        self.network.train()
        loss = loss_of(batch)
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self.network.parameters(), _MAX_GRADIENT_NORM)
        self.optimizer.step()
        self.optimizer.zero_grad()
        return loss.item()

    def _keep(self, progress: dict[str, Any]) -> None:
        state = {"network": self.network.state_dict(), "optimizer": self.optimizer.state_dict()}
        save(state | {"progress": progress}, self.folder / "checkpoint.pt")

    def _restore(self) -> dict[str, Any]:
        if not (self.folder / "checkpoint.pt").exists():
            return {"step": 0, "best": -float("inf")}
        state = torch.load(self.folder / "checkpoint.pt", "cpu")
        self.network.load_state_dict(state["network"])
        self.optimizer.load_state_dict(state["optimizer"])
        return dict(state["progress"])
