"""Where results and notices go."""

import json
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Protocol, TextIO

from ilp_eci.errors import UsageError
from ilp_eci.formats import writing
from ilp_eci.formats.wording import printable
from ilp_eci.options import ReportFormat

if TYPE_CHECKING:
    from ilp_eci.formats.sheets import Sheet


class Figures(Protocol):
    def to_dict(self) -> dict[str, Any]: ...
    def sheets(self) -> Sequence["Sheet"]: ...


def notice(message: str) -> None:
    # Through tqdm, so that a progress bar makes way.
    from tqdm import tqdm

    tqdm.write(printable(message), sys.stderr)


def report_not_optimal(statuses: Mapping[str, str]) -> None:
    for name, status in statuses.items():
        notice(f"{name}: the links are not proven optimal ({status}).")


def choose_format(chosen: str | None, output: Path | None) -> ReportFormat:
    """For the commands that report figures, not graphs."""
    return writing.choose_format(chosen, output, ReportFormat)


def write_report(figures: Figures, stream: TextIO, format: ReportFormat) -> None:
    if format is ReportFormat.JSON:
        print(json.dumps(figures.to_dict()), file=stream)
        return
    for number, sheet in enumerate(figures.sheets()):
        stream.write("\n" * bool(number))
        sheet.write(stream, format)


def check_output(output: Path | None, inputs: Iterable[Path | None]) -> None:
    if output is None or not output.exists():
        return
    if output.is_dir():
        raise UsageError(f"{output} is a folder. Give -o the name of a file.")
    if any(path and _is_same_file(path, output) for path in inputs):
        raise UsageError(f"{output} is also an input, and would be overwritten.")


def _is_same_file(source: Path, output: Path) -> bool:
    try:
        status = os.fstat(sys.stdin.fileno()) if source == Path("-") else source.stat()
    except (OSError, ValueError):
        return False
    return output.is_file() and os.path.samestat(status, output.stat())


def check_new_folder(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(f"{folder} is in use, and would be overwritten. Name a new folder.")
    check_writable(folder)


def check_writable(path: Path) -> None:
    """A place that cannot be written must show now, and not after hours of work."""
    if path.is_dir() or writing.is_file(path):
        path.resolve().parent.mkdir(parents=True, exist_ok=True)
        TemporaryDirectory(dir=path.resolve().parent).cleanup()
