"""Giving batches to workers."""

from collections import deque
from collections.abc import Generator, Iterator
from functools import partial
from itertools import chain, islice

import psutil

from ilp_eci.collection.batches import Batch, Outcome, Settings, process
from ilp_eci.options import Device
from ilp_eci.workers import core_count, open_workers

# Fewer are done before workers have loaded their models.
_BATCHES_WORTH_WORKERS = 8
_CLASSICAL_BYTES, _NEURAL_BYTES = 1 << 30, 2 << 30


def dispatch(
    batches: Iterator[Batch], settings: Settings, jobs: int | None, cluster: str | None
) -> Generator[tuple[Batch, list[Outcome]], None, None]:
    """Each batch with its outcomes, in order."""
    if not cluster and jobs != 1:
        enough = 2 if jobs else _BATCHES_WORTH_WORKERS
        first = list(islice(batches, enough))
        jobs = 1 if len(first) < enough else jobs or _usual_jobs(settings)
        batches = chain(first, batches)
    held: deque[Batch] = deque()

    def sent() -> Iterator[Batch]:
        for batch in batches:
            held.append(batch)
            yield batch

    with open_workers(jobs, cluster) as workers:
        for outcomes in workers.map(partial(process, settings), sent()):
            yield held.popleft(), outcomes


def _usual_jobs(settings: Settings) -> int:
    """One for each core, as far as memory allows. A GPU is used by one process."""
    if not settings.is_classical and settings.device is not Device.CPU:
        from ilp_eci.neural.device import choose_device

        if choose_device(settings.device).type == "cuda":
            return 1
    each = _CLASSICAL_BYTES if settings.is_classical else _NEURAL_BYTES
    return max(min(core_count(), psutil.virtual_memory().available // each), 1)
