"""Giving batches to workers."""

from collections import deque
from collections.abc import Generator, Iterator
from functools import partial
from itertools import chain, islice

import psutil

from ilp_eci.collection.batches import Batch, Outcome, Settings, failure, process
from ilp_eci.errors import WorkerDiedError, WorkerError
from ilp_eci.formats.records import Source
from ilp_eci.options import Device
from ilp_eci.workers import core_count, on_this_machine, open_workers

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

    while True:
        try:
            with open_workers(jobs, cluster) as workers:
                for outcomes in workers.map(partial(process, settings), sent()):
                    yield held.popleft(), outcomes
            return
        except WorkerDiedError as error:
            if cluster:
                ids = [each.id for each in held[0] if isinstance(each, Source)]
                raise WorkerError(f"{error} It held: {', '.join(ids)}.") from error
        suspects = list(held)
        held.clear()
        retried = iter(_one_by_one([each for batch in suspects for each in batch], settings))
        for batch in suspects:
            yield batch, [next(retried) for _ in batch]


def _one_by_one(documents: Batch, settings: Settings) -> list[Outcome]:
    """In a worker of their own, so that a document which kills it is known."""
    work = partial(process, settings)
    found: list[Outcome] = []
    while len(found) < len(documents):
        has_started = False
        try:
            with on_this_machine(1) as worker:
                has_started = bool(list(worker.map(work, [[Source("", "")]])))
                for document in documents[len(found) :]:
                    found += next(worker.map(work, [[document]]))
        except WorkerDiedError:
            if not has_started:
                raise
            name = getattr(documents[len(found)], "id", "")
            found.append(failure(f"{name}: its worker died, perhaps for lack of memory."))
    return found


def _usual_jobs(settings: Settings) -> int:
    """One for each core, as far as memory allows. A GPU is used by one process."""
    if not settings.is_classical and settings.device is not Device.CPU:
        from ilp_eci.neural.device import choose_device

        if choose_device(settings.device).type == "cuda":
            return 1
    each = _CLASSICAL_BYTES if settings.is_classical else _NEURAL_BYTES
    return max(min(core_count(), psutil.virtual_memory().available // each), 1)
