"""The optimiser's loop: seeded, resumable, and keeping the weights that scored best on dev."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import torch
from torch import Tensor, nn

from tieout.training.folders import Log, whole

Batch = TypeVar("Batch")

_SAVE_SECONDS = 120
_MOST_SHARE_SAVING = 0.03
_MAX_GRADIENT_NORM = 2.0


@contextmanager
def _without_denormals() -> Iterator[None]:
    """They slow a CPU down severalfold late in training."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


@dataclass(frozen=True, slots=True, kw_only=True)
class Pace:
    start_rate: float = 1.0
    end_rate: float = 0.0
    """The learning rates fall linearly between these two fractions of their full values."""
    warmup_steps: int = 150
    checks: int = 4
    """How often the weights are scored on dev."""

    def rate(self, step: int, total: int) -> float:
        falling = self.start_rate + (self.end_rate - self.start_rate) * (step - 1) / total
        return falling * min(1, step / max(self.warmup_steps, 1))


@dataclass(frozen=True, slots=True)
class Loop:
    network: nn.Module
    optimizer: torch.optim.Optimizer
    pace: Pace
    folder: Path
    seed: int
    log: Log

    @_without_denormals()
    def run(
        self,
        batches: Sequence[Batch],
        loss_of: Callable[[Batch], Tensor],
        score: Callable[[], float] = lambda: 0,
        patience: int | None = None,
    ) -> float:
        """Train from wherever the folder's checkpoint stands. End on the best weights and score.

        With `patience`, stop after that many checks in a row have scored below the best.
        """
        rates = [group["lr"] for group in self.optimizer.param_groups]
        progress = self._restore()
        first, total = progress["step"], len(batches)
        checks = {round(total * (n + 1) / self.pace.checks) for n in range(self.pace.checks)}
        began = time.monotonic()
        due = began + _SAVE_SECONDS
        recent: list[float] = []
        for step in range(first + 1, total + 1):
            if progress["stale"] == patience:
                self.log(f"stopped at step {step - 1} of {total}: dev no longer improves")
                break
            # Seeding each step makes a resumed run the same as an unbroken one.
            torch.manual_seed(self.seed * 1_000_003 + step)
            for group, rate in zip(self.optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * self.pace.rate(step, total)
            recent.append(self._step(loss_of, batches[step - 1]))
            if step in checks:
                progress["stale"] += 1
                if (scored := self._check(score)) >= progress["best"]:
                    progress |= {"best": scored, "stale": 0}
                    self._save("best.pt", self._learned())
            if step in checks or time.monotonic() > due:
                saved = time.monotonic()
                self._keep(progress | {"step": step})
                # A large network's checkpoint is gigabytes, so it is written less often.
                due = saved + max(_SAVE_SECONDS, (time.monotonic() - saved) / _MOST_SHARE_SAVING)
                left = (saved - began) / (step - first) * (total - step) / 60
                loss = sum(recent) / len(recent)
                self.log(f"step {step} of {total}, loss {loss:.3f}, {left:.0f} min left")
                recent.clear()
        best = torch.load(self.folder / "best.pt", "cpu")
        self.network.eval().load_state_dict(best, strict=False)
        return float(progress["best"])

    def _step(self, loss_of: Callable[[Batch], Tensor], batch: Batch) -> float:
        self.network.train()
        loss = loss_of(batch)
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self.network.parameters(), _MAX_GRADIENT_NORM)
        self.optimizer.step()
        self.optimizer.zero_grad()
        return loss.item()

    def _check(self, score: Callable[[], float]) -> float:
        self.network.eval()
        with torch.no_grad():
            return score()

    def _learned(self) -> dict[str, Tensor]:
        return {name: p.data for name, p in self.network.named_parameters() if p.requires_grad}

    def _save(self, name: str, state: object) -> None:
        with whole(self.folder / name) as partial:
            torch.save(state, partial)

    def _keep(self, progress: dict[str, Any]) -> None:
        state = {"network": self._learned(), "optimizer": self.optimizer.state_dict()}
        self._save("checkpoint.pt", state | {"progress": progress})

    def _restore(self) -> dict[str, Any]:
        start = {"step": 0, "best": -float("inf"), "stale": 0}
        if not (self.folder / "checkpoint.pt").exists():
            return start
        state = torch.load(self.folder / "checkpoint.pt", "cpu")
        self.network.load_state_dict(state["network"], strict=False)
        self.optimizer.load_state_dict(state["optimizer"])
        return start | dict(state["progress"])
