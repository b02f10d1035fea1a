"""The documents that the command line names."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from ilp_eci.errors import InputError
from ilp_eci.formats.decoding import decode
from ilp_eci.formats.records import Source, read_csv, read_json_lines

STANDARD_INPUT = Path("-")
MAX_FILE_BYTES = 200_000_000

_COLLECTIONS = {
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
    ".json": read_json_lines,
    ".csv": read_csv,
    ".tsv": read_csv,
}
_TAKEN_FROM_FOLDERS = (".txt", ".md", ".jsonl", ".csv", ".tsv")


def list_files(paths: Iterable[Path]) -> Iterator[Path | InputError]:
    """The paths, with each folder replaced by the documents below it."""
    for path in paths:
        if path == STANDARD_INPUT or not path.is_dir():
            yield path
            continue
        found = [
            file
            for file in sorted(path.rglob("*"))
            if file.suffix.lower() in _TAKEN_FROM_FOLDERS
            and not file.is_dir()
            and not any(part.startswith(".") for part in file.relative_to(path).parts)
        ]
        yield from found
        if not found:
            yield InputError(f"{path} holds no {', '.join(_TAKEN_FROM_FOLDERS)} files.")


def read_sources(files: Iterable[Path | InputError]) -> Iterator[Source | InputError]:
    """Each document in turn. A bad one comes as its error, so that the rest go on."""
    for file in files:
        if isinstance(file, InputError):
            yield file
            continue
        try:
            yield from _read(file)
        except InputError as error:
            yield error
        except OSError as error:
            yield InputError(f"{file}: {error.strerror}.")


def _read(path: Path) -> Iterator[Source | InputError]:
    if path == STANDARD_INPUT:
        name, content = "stdin", sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    else:
        # A file name need not be valid Unicode, but an id must be.
        name = str(path).encode(errors="replace").decode()
        with path.open("rb") as stream:
            content = stream.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{name} is over the limit of {MAX_FILE_BYTES:,} bytes. Split it up.")
    text = decode(content, name)
    if read_collection := _COLLECTIONS.get(path.suffix.lower()):
        yield from read_collection(text, name)
    else:
        yield Source(name, text)
