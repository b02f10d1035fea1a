"""The training loop: AdamW with warm-up, the best epoch kept, and resumption from a checkpoint."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import ceil, inf
from pathlib import Path
from time import monotonic

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from ilp_eci.neural.device import mixed_precision
from ilp_eci.options import NeuralSettings
from ilp_eci.progress import track
from ilp_eci.storage import staged

_WARM_UP = 0.1
_BATCHES_SORTED_TOGETHER = 8
# A large model's checkpoint takes longer than an epoch on a GPU, so some epochs go unsaved.
_MOST_TIME_SAVING = 0.05


@dataclass(frozen=True)
class Schedule:
    epochs: int
    rate: float
    batch_size: int
    weight_decay: float

    def under(self, settings: NeuralSettings) -> "Schedule":
        return Schedule(
            settings.epochs or self.epochs,
            settings.learning_rate or self.rate,
            settings.batch_size or self.batch_size,
            self.weight_decay,
        )


@dataclass(frozen=True)
class Workshop:
    """Where training happens. Only the seed and the device bear on its result."""

    device: torch.device
    seed: int = 0
    jobs: int = 1
    checkpoints: Path | None = None

    def checkpoint(self, name: str) -> Path | None:
        return None if self.checkpoints is None else self.checkpoints / f"{name}.safetensors"


class Training:
    """A resumed run ends with the weights of an unbroken one: each epoch has a seed of its own."""

    def __init__(
        self, model: nn.Module, schedule: Schedule, seed: int, checkpoint: Path | None = None
    ) -> None:
        self.model, self.schedule, self.seed, self.checkpoint = model, schedule, seed, checkpoint
        self.device = next(model.parameters()).device
        self.optimizer = torch.optim.AdamW(
            model.parameters(), schedule.rate, weight_decay=schedule.weight_decay, fused=True
        )
        self.epochs_done = 0
        self.best_score = -inf
        self.best: dict[str, Tensor] = {}

    def run(
        self,
        sizes: Sequence[int],
        loss: Callable[[Sequence[int]], Tensor],
        judge: Callable[[], float] | None = None,
        title: str | None = None,
    ) -> None:
        """`loss` takes the numbers of a batch's items. With a `judge`, its best epoch is kept."""
        self._resume()
        next_save = 0.0
        epochs = range(self.epochs_done, self.schedule.epochs)
        for epoch in track(epochs, title) if title else epochs:
            self._train_epoch(epoch, sizes, loss)
            self.epochs_done += 1
            if judge and (score := judge()) >= self.best_score:
                self.best_score = score
                self.best = {k: v.detach().clone() for k, v in self.model.state_dict().items()}
            started = monotonic()
            if self.checkpoint and (started >= next_save or epoch == epochs[-1]):
                self._save(self.checkpoint)
                next_save = started + (monotonic() - started) / _MOST_TIME_SAVING
        if self.best:
            self.model.load_state_dict(self.best)
        self.model.eval()

    def _train_epoch(
        self, epoch: int, sizes: Sequence[int], loss: Callable[[Sequence[int]], Tensor]
    ) -> None:
        random = np.random.default_rng([self.seed, epoch])
        steps = ceil(len(sizes) / self.schedule.batch_size)
        self.model.train()
        with torch.random.fork_rng([self.device] if self.device.type == "cuda" else []):
            torch.manual_seed(random.integers(2**31))
            for step, batch in enumerate(self._batches(sizes, random)):
                done = (epoch * steps + step + 0.5) / (self.schedule.epochs * steps)
                for group in self.optimizer.param_groups:
                    group["lr"] = self.schedule.rate * min(
                        done / _WARM_UP, (1 - done) / (1 - _WARM_UP)
                    )
                with mixed_precision(self.device):
                    value = loss(batch)
                value.backward()
                nn.utils.clip_grad_norm_(self.model.parameters(), 1.0, foreach=True)
                self.optimizer.step()
                self.optimizer.zero_grad()
        self.model.eval()

    def _batches(self, sizes: Sequence[int], random: np.random.Generator) -> Iterator[list[int]]:
        """Items of like size go together, so that little of a batch is padding."""
        order, size = random.permutation(len(sizes)).tolist(), self.schedule.batch_size
        pool = size * _BATCHES_SORTED_TOGETHER
        for start in range(0, len(order), pool):
            order[start : start + pool] = sorted(order[start : start + pool], key=sizes.__getitem__)
        for start in random.permutation(range(0, len(order), size)):
            yield order[start : start + size]

    def _save(self, path: Path) -> None:
        tensors = {
            "progress": torch.tensor([self.epochs_done, self.best_score], dtype=torch.double)
        }
        parts = {"model": self.model.state_dict(), "best": self.best}
        parts |= {
            str(number): state for number, state in self.optimizer.state_dict()["state"].items()
        }
        for part, state in parts.items():
            tensors |= {f"{part}/{name}": value.contiguous() for name, value in state.items()}
        with staged(path) as scratch:
            save_file(tensors, scratch)

    def _resume(self) -> None:
        try:
            tensors = load_file(self.checkpoint) if self.checkpoint else {}
        except (OSError, SafetensorError):
            return
        if not tensors:
            return
        epochs_done, self.best_score = tensors.pop("progress").tolist()
        self.epochs_done = int(epochs_done)
        parts: dict[str, dict[str, Tensor]] = {"best": {}}
        for key, value in tensors.items():
            part, name = key.split("/")
            parts.setdefault(part, {})[name] = value
        self.model.load_state_dict(parts.pop("model"))
        self.best = parts.pop("best")
        state = {int(number): values for number, values in parts.items()}
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": state})
