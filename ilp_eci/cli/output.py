"""Where results and notices go."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from ilp_eci.errors import UsageError
from ilp_eci.formats.reports import printable
from ilp_eci.options import Format
from ilp_eci.storage import staged

_SUFFIXES = {".json": Format.JSON, ".jsonl": Format.JSON, ".txt": Format.TABLE, "": Format.TABLE}


def notice(message: str) -> None:
    print(printable(message), file=sys.stderr)


def choose_format(chosen: Format | None, output: Path | None) -> Format:
    if chosen or output is None:
        return chosen or Format.TABLE
    if output.suffix.lower() not in _SUFFIXES:
        raise UsageError(
            f"No format goes with the suffix {output.suffix!r}. Give --format: {', '.join(Format)}."
        )
    return _SUFFIXES[output.suffix.lower()]


def check_output(output: Path | None, inputs: Iterable[Path | None]) -> None:
    if output is None or not output.exists():
        return
    if output.is_dir():
        raise UsageError(f"{output} is a folder. Give -o the name of a file.")
    if any(path and path.exists() and path.samefile(output) for path in inputs):
        raise UsageError(f"{output} is also an input, and would be overwritten.")


@contextmanager
def open_output(output: Path | None) -> Iterator[TextIO]:
    """An existing file is replaced only when the new one is complete."""
    if output is None or output == Path("-"):
        yield sys.stdout
    elif output.exists() and not output.is_file():
        # A device or a pipe must be written to, never replaced.
        with output.open("w", encoding="utf-8") as stream:
            yield stream
    else:
        with staged(output) as scratch, scratch.open("w", encoding="utf-8") as stream:
            yield stream
