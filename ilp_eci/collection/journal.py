"""The finished batches of a run, kept beside its output until that is complete.

Each line is a batch: a fingerprint of the settings and its input, a checksum, and its outcomes.
A line that a kill left torn is done again.
"""

import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO
from zlib import crc32

from filelock import FileLock, Timeout

from ilp_eci.cache import fingerprint
from ilp_eci.collection.batches import Batch, Outcome, Settings
from ilp_eci.errors import UsageError


class Journal:
    """Lines of another run stay until this one has a result, so that a typo costs nothing."""

    def __init__(self, file: BinaryIO, settings: Settings) -> None:
        self._file, self._settings = file, repr(settings)
        self._end = 0  # of the lines that are this run's
        self._unwritten: list[bytes] = []
        self.has_other_lines = False

    def recall(self, batches: Iterator[Batch]) -> Iterator[Batch]:
        """Give the batches that remain: from the first that is not done, or has changed."""
        for line in self._file:
            key, _, rest = line.partition(b" ")
            if line != _line(key, rest.partition(b"\t")[2].removesuffix(b"\n")):
                break
            upcoming = list(islice(batches, 1))
            if not upcoming or self._key(upcoming[0]) != key:
                self.has_other_lines = True
                return chain(upcoming, batches)
            self._end += len(line)
        return batches

    def add(self, batch: Batch, outcomes: Sequence[Outcome]) -> None:
        # JSON holds no raw tabs.
        cells = (f"{each.graph}\t{json.dumps(each.notice)}" for each in outcomes)
        self._unwritten.append(_line(self._key(batch), "\t".join(cells).encode()))
        if not self.has_other_lines or any(outcome.graph for outcome in outcomes):
            self._file.seek(self._end)
            self._file.truncate()
            self._file.writelines(self._unwritten)
            self._file.flush()
            self._end, self._unwritten, self.has_other_lines = self._file.tell(), [], False

    def outcomes(self) -> Iterator[Outcome]:
        self._file.seek(0)
        while self._file.tell() < self._end:
            _, *cells = self._file.readline().decode().split("\t")
            yield from map(Outcome, cells[::2], map(json.loads, cells[1::2]))

    def _key(self, batch: Batch) -> bytes:
        return fingerprint(self._settings, batch).encode()


def _line(key: bytes, content: bytes) -> bytes:
    return b"%s %08x\t%s\n" % (key, crc32(content), content)


def journal_folder(output: Path) -> Path:
    return output.with_name(f"{output.name}.unfinished")


@contextmanager
def open_journal(output: Path, settings: Settings) -> Iterator[Journal]:
    """It is removed once its run has ended without error, or if it holds nothing."""
    folder = journal_folder(output)
    path, lock = folder / "journal", FileLock(folder / "lock", timeout=0)
    if folder.exists() and {each.name for each in folder.iterdir()} - {"journal", "lock"}:
        raise UsageError(f"{folder} is in the way: it is where this run would keep its progress.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        lock.acquire()
    except Timeout:
        raise UsageError(f"Another run is writing {output}.") from None
    is_spent = False
    try:
        path.touch()
        with path.open("r+b") as file:
            yield (journal := Journal(file, settings))
        is_spent = not journal.has_other_lines
    finally:
        is_spent = is_spent or not path.stat().st_size
        lock.release()
        if is_spent:
            shutil.rmtree(folder, ignore_errors=True)
