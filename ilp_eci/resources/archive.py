"""Reading chosen files of a zip archive or a folder. Nothing is ever extracted."""

import hashlib
import re
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from ilp_eci.errors import InputError

# Unpacked, and counting only the files that are read. WordNet's largest has 15 MB.
MAX_FILE_BYTES = 20_000_000
MAX_TOTAL_BYTES = 200_000_000

# zipfile raises RuntimeError for encryption and for features that it lacks.
_ZIP_FAULTS = BadZipFile, zlib.error, EOFError, OverflowError, RuntimeError, ValueError


class _Entry(NamedTuple):
    name: str
    size: int
    open: Callable[[], IO[bytes]]


def list_files(source: Path) -> list[str]:
    with _entries(source) as entries:
        return [entry.name for entry in entries]


def read_files(source: Path, pattern: str) -> dict[str, bytes]:
    """The files whose paths end in a match of `pattern`, by that ending."""
    ending = re.compile(rf"(?:^|/)({pattern})$")
    files: dict[str, bytes] = {}
    with _entries(source) as entries:
        chosen = [(match[1], entry) for entry in entries if (match := ending.search(entry.name))]
        _check_sizes(source, [entry for _, entry in chosen])
        for name, entry in chosen:
            with entry.open() as stream:
                # Never more than the size that was checked, which an archive can understate.
                content = stream.read(entry.size + 1)
            if files.setdefault(name, content) != content:
                raise InputError(f"{source} holds {name} twice, and the two differ. Keep one.")
    return files


def digest_files(files: Mapping[str, bytes]) -> str:
    """A checksum that is the same however the files were packed or checked out."""
    total = hashlib.sha256()
    for name, content in sorted(files.items()):
        total.update(name.encode(errors="replace"))
        total.update(hashlib.sha256(content.replace(b"\r\n", b"\n")).digest())
    return total.hexdigest()


def _check_sizes(source: Path, entries: list[_Entry]) -> None:
    for name, size, _ in entries:
        if size > MAX_FILE_BYTES:
            raise InputError(
                f"{source}: {name} has {size:,} bytes, and the limit is {MAX_FILE_BYTES:,}."
            )
    if (total := sum(entry.size for entry in entries)) > MAX_TOTAL_BYTES:
        raise InputError(
            f"{source}: its files have {total:,} bytes, and the limit is {MAX_TOTAL_BYTES:,}."
        )


@contextmanager
def _entries(source: Path) -> Iterator[list[_Entry]]:
    try:
        if source.is_dir():
            yield _visible(_folder_entries(source))
        else:
            with ZipFile(source) as archive:
                yield _visible(_zip_entries(archive))
    except OSError as error:
        raise InputError(f"{error.filename or source}: {error.strerror or error}.") from error
    except _ZIP_FAULTS as error:
        cause = str(error) or "it is cut short"
        raise InputError(f"{source} is not a folder or a sound zip archive ({cause}).") from error


def _visible(entries: Iterator[_Entry]) -> list[_Entry]:
    """macOS packs a hidden twin, ._name, beside each file."""
    shown = (entry for entry in entries if not entry.name.rpartition("/")[2].startswith("."))
    return sorted(shown, key=lambda entry: entry.name)


def _folder_entries(folder: Path) -> Iterator[_Entry]:
    # With the folder's own name, as in a zip archive of it.
    top = folder.resolve().name
    for path in folder.rglob("*"):
        if path.is_file():
            name = f"{top}/{path.relative_to(folder).as_posix()}"
            yield _Entry(name, path.stat().st_size, partial(_open_file, path))


def _zip_entries(archive: ZipFile) -> Iterator[_Entry]:
    for member in archive.infolist():
        # Windows PowerShell writes backslashes.
        if not (name := member.filename.replace("\\", "/")).endswith("/"):
            yield _Entry(name, member.file_size, partial(_open_member, archive, member))


def _open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


def _open_member(archive: ZipFile, member: ZipInfo) -> IO[bytes]:
    # zipfile cannot bound the output of its other methods, bzip2 and LZMA.
    if member.compress_type not in {ZIP_STORED, ZIP_DEFLATED}:
        raise BadZipFile("it is not compressed with Deflate: unpack it, and give the folder")
    if member.flag_bits & 1:
        raise BadZipFile("it is encrypted: unpack it, and give the folder")
    return archive.open(member)
