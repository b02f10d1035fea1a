"""Running the command in a process of its own, measured from outside."""

import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from time import perf_counter

import psutil


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float  # the peak of the process and its workers together


def command(*arguments: object) -> Cost:
    start, peak = perf_counter(), 0
    process = psutil.Popen([sys.executable, "-m", "ilp_eci", *map(str, arguments)])
    while True:
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
        with suppress(psutil.TimeoutExpired):
            if status := process.wait(0.2):
                raise subprocess.CalledProcessError(status, arguments)
            return Cost(perf_counter() - start, peak / 2**20)
