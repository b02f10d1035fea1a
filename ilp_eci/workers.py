"""Doing tasks in order: in this process, in several on this machine, or on a Dask cluster."""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib import metadata
from multiprocessing import active_children, get_context, parent_process
from threading import Thread
from typing import Any, TypeVar

from ilp_eci.errors import UsageError, WorkerDiedError, WorkerError
from ilp_eci.version import __version__

Task = TypeVar("Task")
Result = TypeVar("Result")

# Enough that no worker waits while a slow task holds up the line.
_TASKS_AHEAD = 4
_WAIT_SECONDS = 10
_WAITS_FOR_A_WORKER = 6


@dataclass(frozen=True)
class Workers:
    submit: Callable[..., Any] | None = None  # gives a future. Without it, this process works
    count: Callable[[], int] = lambda: 1

    def map(self, work: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """Only a few tasks are drawn ahead of the results, so memory stays flat."""
        if self.submit is None:
            yield from map(work, tasks)
            return
        pending: deque[Future[Result]] = deque()
        for task in tasks:
            pending.append(self.submit(work, task))
            while len(pending) > _TASKS_AHEAD * self.count():
                yield self._result(pending.popleft())
        while pending:
            yield self._result(pending.popleft())

    def _result(self, future: "Future[Result]") -> Result:
        deserted = 0
        while deserted < _WAITS_FOR_A_WORKER:
            try:
                return future.result(_WAIT_SECONDS)
            except TimeoutError:
                deserted = 0 if self.count() else deserted + 1
        raise WorkerError("The cluster has no workers left.")


def core_count() -> int:
    """It honours a container's quota, which `os.cpu_count` does not."""
    from joblib import cpu_count

    return cpu_count()


@contextmanager
def open_workers(jobs: int | None = None, cluster: str | None = None) -> Iterator[Workers]:
    if cluster:
        with _on_cluster(cluster) as workers:
            yield workers
    elif (jobs := jobs or core_count()) == 1:
        yield Workers()
    else:
        with on_this_machine(jobs) as workers:
            yield workers


@contextmanager
def on_this_machine(jobs: int) -> Iterator[Workers]:
    others, threads = set(active_children()), max(core_count() // jobs, 1)
    pool = ProcessPoolExecutor(jobs, get_context("spawn"), _start_worker, (threads,))
    try:
        yield Workers(pool.submit, lambda: jobs)
    except BrokenExecutor as error:
        raise WorkerDiedError(
            "A worker died, perhaps for lack of memory. Try fewer --jobs."
        ) from error
    finally:
        # They hold nothing of worth, and Ctrl-C must not wait for a long task.
        for process in set(active_children()) - others:
            process.kill()
        pool.shutdown(cancel_futures=True)


def _start_worker(threads: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for library in "OMP", "MKL", "OPENBLAS", "RAYON":
        os.environ[f"{library}_NUM_THREADS"] = str(threads)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def _on_cluster(address: str) -> Iterator[Workers]:
    """Dask gives the tasks of a worker that dies to the others."""
    try:
        from distributed import Client, KilledWorker
        from distributed.client import FutureCancelledError
        from distributed.comm.core import CommClosedError
    except ImportError:
        raise UsageError("--cluster needs Dask: pip install 'ilp-eci[cluster]'.") from None
    try:
        client = Client(address, timeout=_WAIT_SECONDS, set_as_default=False)
    except ValueError as error:
        raise UsageError(f"{address!r} is no address like tcp://HOST:8786: {error}.") from error
    except OSError as error:
        raise WorkerError(f"No Dask scheduler answers at {address}.") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_WAITS_FOR_A_WORKER * _WAIT_SECONDS)
        except TimeoutError as error:
            raise WorkerError(f"The scheduler at {address} has no workers.") from error
        for worker, version in client.run(metadata.version, "ilp-eci", on_error="return").items():
            if version != __version__:
                raise WorkerError(f"The worker at {worker} does not have ilp-eci {__version__}.")
        try:
            yield Workers(
                partial(client.submit, pure=False), lambda: sum(client.nthreads().values())
            )
        except KilledWorker as error:
            raise WorkerDiedError(
                "Several workers died on one task, perhaps for lack of memory."
            ) from error
        except (FutureCancelledError, CommClosedError) as error:
            raise WorkerError(f"The scheduler at {address} was lost.") from error
