"""Several small networks that vote. They train side by side, one on each core."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, Self

import torch
from joblib import Parallel, delayed
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from ilp_eci.errors import InputError
from ilp_eci.neural.loop import Schedule, Training, Workshop
from ilp_eci.progress import track

# So that a smaller ensemble is the first members of the usual one.
_SEEDS_APART = 4


class Network(nn.Module):
    def loss(self, lessons: Sequence[Any]) -> Tensor:
        raise NotImplementedError

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device


class Ensemble(nn.ModuleList):
    """Networks of one kind, each built by `network(**arguments)`."""

    name: ClassVar[str]
    network: ClassVar[Callable[..., Network]]

    def __init__(self, members: Iterable[Network], arguments: dict[str, Any]) -> None:
        super().__init__(members)
        self.arguments = arguments

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @classmethod
    def train_on(
        cls,
        courses: Sequence[Sequence[Sized]],
        arguments: dict[str, Any],
        schedule: Schedule,
        workshop: Workshop,
    ) -> Self:
        """One member for each course of lessons."""
        if not all(courses):
            raise InputError(f"There are too few labelled documents to learn {cls.name} from.")
        tasks = (
            delayed(_train_member)(
                partial(cls.network, **arguments),
                lessons,
                schedule,
                workshop.seed * max(len(courses), _SEEDS_APART) + number,
                workshop.device,
                workshop.checkpoint(f"{cls.name}-{number}"),
            )
            for number, lessons in enumerate(courses)
        )
        jobs = min(workshop.jobs, len(courses)) if workshop.device.type == "cpu" else 1
        trained = Parallel(jobs, return_as="generator", max_nbytes=None)(tasks)
        return cls(track(trained, f"Learning {cls.name}", len(courses)), arguments)

    def save(self, folder: Path) -> dict[str, Any]:
        """Write the weights in half precision, and describe what `load` must build."""
        weights = {name: value.half() for name, value in self.state_dict().items()}
        save_file(weights, folder / f"{self.name}.safetensors")
        return {self.name: {"members": len(self), "arguments": self.arguments}}

    @classmethod
    def load(cls, folder: Path, stored: dict[str, Any], device: torch.device) -> Self:
        arguments, size = stored[cls.name]["arguments"], stored[cls.name]["members"]
        with torch.random.fork_rng([]):
            members = [cls.network(**arguments) for _ in range(size)]
        ensemble = cls(members, arguments)
        ensemble.load_state_dict(load_file(folder / f"{cls.name}.safetensors"))
        return ensemble.to(device).eval()


def _train_member(
    build: Callable[[], Network],
    lessons: Sequence[Sized],
    schedule: Schedule,
    seed: int,
    device: torch.device,
    checkpoint: Path | None,
) -> Network:
    with _one_thread(), torch.random.fork_rng([]):
        torch.manual_seed(seed)
        network = build().to(device)
        Training(network, schedule, seed, checkpoint).run(
            [len(lesson) for lesson in lessons],
            lambda batch: network.loss([lessons[index] for index in batch]),
        )
    return network


@contextmanager
def _one_thread() -> Iterator[None]:
    """Threads do little for such small tensors, and their number changes the rounding."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
