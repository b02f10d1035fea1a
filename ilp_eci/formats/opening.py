"""Opening a file, a pipe or standard input, with a look at how it begins."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from io import BufferedIOBase, BufferedReader, RawIOBase
from pathlib import Path
from typing import Any, BinaryIO, cast

from ilp_eci.errors import InputError
from ilp_eci.formats.file_types import refuse_other_types

STANDARD_INPUT = Path("-")
HEAD_BYTES = 8192


@dataclass(frozen=True)
class OpenFile:
    name: str
    head: bytes  # at least the first line that is not blank, unless that is very long
    stream: BinaryIO  # from the first byte


def name_of(path: Path) -> str:
    # A file name need not be valid Unicode, but an id must be.
    return "stdin" if path == STANDARD_INPUT else str(path).encode(errors="replace").decode()


@contextmanager
def open_file(path: Path) -> Iterator[OpenFile]:
    """What cannot be read, or is not text, is an InputError."""
    name = name_of(path)
    if path == STANDARD_INPUT and sys.stdin is None:
        raise InputError("Standard input is closed.")
    try:
        with nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else path.open("rb") as opened:
            stream, head = cast(BufferedIOBase, opened), b""
            while b"\n" not in head.lstrip() and (more := stream.read1(HEAD_BYTES - len(head))):
                head += more
            refuse_other_types(head, name)
            with BufferedReader(_Rejoined(head, stream)) as whole:
                yield OpenFile(name, head, whole)
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}.") from None


class _Rejoined(RawIOBase):
    """A pipe cannot be rewound."""

    def __init__(self, head: bytes, rest: BufferedIOBase) -> None:
        self._head, self._rest = head, rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = len(buffer)
        part, self._head = self._head[:size] or self._rest.read1(size), self._head[size:]
        buffer[: len(part)] = part
        return len(part)
