"""The optimiser's loop: seeded, resumable, and keeping the weights that scored best on dev."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader

from tieout.training.folders import Log, whole

Batch = TypeVar("Batch")

_SAVE_SECONDS = 600
_MOST_SHARE_SAVING = 0.02
_MAX_GRADIENT_NORM = 2.0
_MOST_WORKERS = 5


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
        loss_of: Callable[[Any], Tensor],
        score: Callable[[], float] = lambda: 0,
        patience: int | None = None,
        prepare: Callable[[Batch], Any] | None = None,
    ) -> float:
        """Train from wherever the folder's checkpoint stands. End on the best weights and score.

        With `patience`, stop after that many checks in a row have scored below the best.
        `prepare` turns a batch into what `loss_of` takes, in other processes if a GPU waits for it.
        """
        rates = [group["lr"] for group in self.optimizer.param_groups]
        progress = self._restore()
        first, total = progress["step"], len(batches)
        checks = {round(total * (n + 1) / self.pace.checks) for n in range(self.pace.checks)}
        began = time.monotonic()
        due = began + _SAVE_SECONDS
        recent: list[Tensor] = []
        to_come = () if progress["stale"] == patience else batches[first:]
        for step, batch in enumerate(_ahead(to_come, prepare), first + 1):
            # Seeding each step makes a resumed run the same as an unbroken one.
            torch.manual_seed(self.seed * 1_000_003 + step)
            for group, rate in zip(self.optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * self.pace.rate(step, total)
            recent.append(self._step(loss_of, batch))
            progress["step"] = step
            if step in checks:
                progress["stale"] += 1
                if (scored := self._check(score)) >= progress["best"]:
                    best = {name: each.clone() for name, each in self._learned().items()}
                    progress |= {"best": scored, "stale": 0, "best_weights": best}
            is_due = time.monotonic() > due
            if step in checks or is_due:
                left = (time.monotonic() - began) / (step - first) * (total - step) / 60
                loss = torch.stack(recent).mean().item()
                self.log(f"step {step} of {total}, loss {loss:.3f}, {left:.1f} min left")
                recent.clear()
            if step == total or progress["stale"] == patience:
                if step < total:
                    self.log(f"stopped at step {step} of {total}: dev no longer improves")
                self._save(progress)
                break
            if is_due:
                saved = time.monotonic()
                state = {"network": self._learned(), "optimizer": self.optimizer.state_dict()}
                self._save(progress | state)
                # A large network's checkpoint is gigabytes, so it is written less often.
                due = saved + max(_SAVE_SECONDS, (time.monotonic() - saved) / _MOST_SHARE_SAVING)
        self.network.eval().load_state_dict(progress["best_weights"], strict=False)
        return float(progress["best"])

    def _step(self, loss_of: Callable[[Any], Tensor], batch: object) -> Tensor:
        if not self.network.training:
            self.network.train()
        loss = loss_of(batch)
        torch.autograd.backward(loss)
        trained = [each for group in self.optimizer.param_groups for each in group["params"]]
        nn.utils.clip_grad_norm_(trained, _MAX_GRADIENT_NORM)
        self.optimizer.step()
        self.optimizer.zero_grad()
        return loss.detach()

    def _check(self, score: Callable[[], float]) -> float:
        self.network.eval()
        with torch.no_grad():
            return score()

    def _learned(self) -> dict[str, Tensor]:
        return {name: p.data for name, p in self.network.named_parameters() if p.requires_grad}

    def _save(self, state: dict[str, Any]) -> None:
        with whole(self.folder / "checkpoint.pt") as partial:
            torch.save(state, partial)

    def _restore(self) -> dict[str, Any]:
        """The checkpoint of a finished run holds only its progress, with the best weights."""
        self.network.train()
        state: dict[str, Any] = {"step": 0, "best": -float("inf"), "stale": 0, "best_weights": {}}
        if (self.folder / "checkpoint.pt").exists():
            state = torch.load(self.folder / "checkpoint.pt", "cpu")
        if "optimizer" in state:
            self.network.load_state_dict(state.pop("network"), strict=False)
            self.optimizer.load_state_dict(state.pop("optimizer"))
        return state


def _ahead(batches: Sequence[Batch], prepare: Callable[[Batch], Any] | None) -> Iterator[Any]:
    if prepare is None or not batches or not torch.cuda.is_available():
        return map(prepare, batches) if prepare else iter(batches)
    loader: DataLoader[Any] = DataLoader(
        batches,  # type: ignore[arg-type]
        batch_size=None,
        collate_fn=prepare,  # type: ignore[arg-type]
        num_workers=min(_MOST_WORKERS, os.cpu_count() or 1),
        pin_memory=True,
        multiprocessing_context="fork" if hasattr(os, "fork") else None,
    )
    return iter(loader)
