"""Writing causal graphs in a format of the user's choice."""

import codecs
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name
from typing import TextIO, cast

from ilp_eci.errors import UsageError, unknown_name
from ilp_eci.graph import CausalGraph
from ilp_eci.options import Choice, Format
from ilp_eci.storage import staged

_SUFFIXES = {
    "": "table",
    ".txt": "table",
    ".json": "json",
    ".jsonl": "json",
    ".csv": "csv",
    ".html": "html",
    ".htm": "html",
    ".graphml": "graphml",
    ".dot": "dot",
    ".gv": "dot",
    ".md": "markdown",
    ".tex": "latex",
}
# By name, so that each format's libraries are imported only when it is written.
_WRITERS = {
    Format.TABLE: "reports:write_table",
    Format.JSON: "reports:write_json",
    Format.CSV: "spreadsheet:write_csv",
    Format.HTML: "html:write_html",
    Format.GRAPHML: "graphml:write_graphml",
    Format.DOT: "dot:write_dot",
}


def write(
    graphs: CausalGraph | Iterable[CausalGraph],
    path: str | PathLike[str] | None = None,
    format: str | None = None,
) -> None:
    """Write one graph or many to a file, or with no `path` to standard output.

    `format` is table, json, csv, html, graphml or dot: by default, what the suffix of `path` says.
    An existing file is replaced only when the new one is complete.
    """
    output = None if path is None else Path(path)
    chosen = choose_format(format, output, Format)
    writer = resolve_name(f"{__package__}.{_WRITERS[chosen]}")
    with open_output(output) as stream:
        target = stream if chosen is Format.TABLE else _as_utf8(stream)
        writer([graphs] if isinstance(graphs, CausalGraph) else graphs, target)
        target.flush()


def choose_format(chosen: str | None, output: Path | None, offered: type[Choice]) -> Choice:
    names = [str(name) for name in offered]
    suffix = output.suffix if output else ""
    format = chosen or _SUFFIXES.get(suffix.lower())
    if format is None:
        raise UsageError(
            f"No format goes with the suffix {suffix!r}. Give --format: {', '.join(names)}."
        )
    if format not in _SUFFIXES.values():
        raise unknown_name("format", format, names)
    if format not in names:
        raise UsageError(f"This command cannot write {format}. Choose from: {', '.join(names)}.")
    return offered(format)


def is_file(output: Path) -> bool:
    """Whether it is or will be a regular file, and not standard output, a device or a pipe."""
    return output != Path("-") and (output.is_file() or not output.exists())


@contextmanager
def open_output(output: Path | None) -> Iterator[TextIO]:
    """An existing file is replaced only when the new one is complete."""
    if output is None or output == Path("-"):
        yield sys.stdout
    elif not is_file(output):
        # A device or a pipe must be written to, never replaced.
        with output.open("w", encoding="utf-8") as stream:
            yield stream
    else:
        with staged(output) as scratch, scratch.open("w", encoding="utf-8") as stream:
            yield stream


def _as_utf8(stream: TextIO) -> TextIO:
    """Go around the stream's own encoding and newlines. A notebook's output has neither."""
    if not hasattr(stream, "buffer"):
        return stream
    stream.flush()
    return cast(TextIO, codecs.getwriter("utf-8")(stream.buffer))
