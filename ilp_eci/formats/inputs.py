"""The documents that the command line names."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from ilp_eci import limits
from ilp_eci.errors import InputError
from ilp_eci.formats.decoding import decode, first_line
from ilp_eci.formats.file_types import DOCUMENT_TYPES, not_text
from ilp_eci.formats.opening import STANDARD_INPUT, OpenFile, name_of, open_file
from ilp_eci.formats.records import Source, read_csv, read_json_lines
from ilp_eci.formats.tables import column_name, delimiter_of

_Reader = Callable[[OpenFile, str | None, str | None], Iterator[Source | InputError]]

_COLLECTIONS: dict[str, _Reader] = {
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
    ".json": read_json_lines,
    ".csv": read_csv,
    ".tsv": read_csv,
}
_TAKEN_FROM_FOLDERS = (".txt", ".text", ".md", ".markdown", ".jsonl", ".ndjson", ".csv", ".tsv")
# What editors and archivers leave behind.
_HIDDEN = (".", "~$", "__MACOSX")
_JSON_OBJECT = re.compile(r'\{\s*"')


def list_files(paths: Iterable[Path]) -> Iterator[Path | InputError]:
    """The paths, with each folder replaced by the documents below it."""
    for path in paths:
        if path == STANDARD_INPUT or not os.path.isdir(path):  # noqa: PTH112 (it never raises)
            yield path
            continue
        found = _files_below(path)
        yield next(found, InputError(f"{path} holds no {', '.join(_TAKEN_FROM_FOLDERS)} files."))
        yield from found


def _files_below(folder: Path) -> Iterator[Path | InputError]:
    try:
        names = sorted(entry.name for entry in folder.iterdir())
    except OSError as error:
        yield InputError(f"{name_of(folder)}: {error.strerror}.")
        return
    for path in (folder / name for name in names if not name.startswith(_HIDDEN)):
        suffix = path.suffix.lower()
        if os.path.isdir(path):  # noqa: PTH112
            # A link to a folder can lead back up.
            yield from () if path.is_symlink() else _files_below(path)
        elif suffix in _TAKEN_FROM_FOLDERS:
            yield path
        elif suffix[1:] in DOCUMENT_TYPES:
            yield not_text(name_of(path), suffix[1:])


def read_sources(
    files: Iterable[Path | InputError], text_column: str | None = None, id_column: str | None = None
) -> Iterator[Source | InputError]:
    """Each document in turn. A bad one comes as its error, so that the rest go on.

    The columns are those of CSV, and the fields of JSON Lines.
    """
    for path in files:
        if isinstance(path, InputError):
            yield path
            continue
        try:
            with open_file(path) as file:
                if read := _collection_reader(file, path.suffix.lower(), text_column):
                    yield from read(file, text_column, id_column)
                else:
                    yield _read_document(file)
        except InputError as error:
            yield error.with_traceback(None)


def _collection_reader(file: OpenFile, suffix: str, text_column: str | None) -> _Reader | None:
    """A pipe has no suffix, and Excel saves a table as .txt, so the first line can say too."""
    if suffix in _COLLECTIONS:
        return _COLLECTIONS[suffix]
    if suffix in (".html", ".htm"):
        raise InputError(f"{file.name} is a web page, not plain text. Save it as a .txt file.")
    line = first_line(file)
    if _JSON_OBJECT.match(line):
        return read_json_lines
    delimiter = delimiter_of(line)
    names = [column_name(cell.strip('"')) for cell in line.split(delimiter)]
    is_header = len(names) > 1 and column_name(text_column or "text") in names
    # Prose has a space after each comma, and a Markdown table around each bar.
    if (is_header and f"{delimiter} " not in line) or (text_column and not suffix):
        return read_csv
    return None


def _read_document(file: OpenFile) -> Source:
    most = limits.MAX_CHARACTERS * 4 + 4  # in any encoding, with its byte order mark
    if len(content := file.stream.read(most + 1)) > most:
        raise InputError(
            f"{file.name} is over the limit of {limits.MAX_CHARACTERS:,} characters. Split it up."
        )
    return Source(file.name, decode(content, file.name))
