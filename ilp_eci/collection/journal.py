"""The finished batches of a run, kept beside its output until that is complete.

After a line that identifies the settings, each line is a batch: a fingerprint of its input, a
checksum, and its outcomes. A line that a kill left torn is done again.
"""

import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import BinaryIO
from zlib import crc32

from filelock import FileLock, Timeout

from ilp_eci.cache import fingerprint
from ilp_eci.collection.batches import Batch, Outcome, Settings
from ilp_eci.errors import UsageError


class Journal:
    def __init__(self, file: BinaryIO) -> None:
        self._file, self._start = file, file.tell()

    def recall(self, batches: Iterator[Batch]) -> Iterator[Batch]:
        """Give the batches that remain: from the first that is not done, or has changed."""
        for batch in batches:
            place = self._file.tell()
            line = self._file.readline()
            if line != _line(fingerprint(batch), line.partition(b"\t")[2].removesuffix(b"\n")):
                batches = chain([batch], batches)
                self._file.seek(place)
                break
        self._file.truncate()
        return batches

    def add(self, batch: Batch, outcomes: Sequence[Outcome]) -> None:
        # JSON holds no raw tabs.
        cells = (f"{each.graph}\t{json.dumps(each.notice)}" for each in outcomes)
        self._file.write(_line(fingerprint(batch), "\t".join(cells).encode()))
        self._file.flush()

    def outcomes(self) -> Iterator[Outcome]:
        """From the start. It leaves the journal ready for more."""
        self._file.seek(self._start)
        for line in self._file:
            _, *cells = line.decode().split("\t")
            yield from map(Outcome, cells[::2], map(json.loads, cells[1::2]))


def _line(key: str, content: bytes) -> bytes:
    return f"{key} {crc32(content):08x}\t".encode() + content + b"\n"


def journal_folder(output: Path) -> Path:
    return output.with_name(f"{output.name}.unfinished")


@contextmanager
def open_journal(output: Path, settings: Settings, must_match: bool) -> Iterator[Journal]:
    """It is removed if the block ends without error, or if it holds nothing."""
    folder = journal_folder(output)
    path, lock = folder / "journal", FileLock(folder / "lock", timeout=0)
    if folder.exists() and {each.name for each in folder.iterdir()} - {"journal", "lock"}:
        raise UsageError(f"{folder} is in the way: it is where this run would keep its progress.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        lock.acquire()
    except Timeout:
        raise UsageError(f"Another run is writing {output}.") from None
    header, is_spent = f"{fingerprint(repr(settings))}\n".encode(), False
    try:
        path.touch()
        with path.open("r+b") as file:
            if file.readline() != header:
                if must_match and file.read(1):
                    raise UsageError(
                        f"The unfinished run of {output} had other options, or another version. "
                        "Give the same, or leave out --resume to start again."
                    )
                file.seek(0)
                file.write(header)
                file.truncate()
            yield Journal(file)
        is_spent = True
    finally:
        is_spent = is_spent or path.stat().st_size <= len(header)
        lock.release()
        if is_spent:
            shutil.rmtree(folder, ignore_errors=True)
