"""Where results and notices go."""

import sys
from collections.abc import Iterable
from pathlib import Path

from ilp_eci.errors import UsageError
from ilp_eci.formats import writing
from ilp_eci.formats.wording import printable
from ilp_eci.options import Format

METRIC_FORMATS = (Format.TABLE, Format.JSON)


def notice(message: str) -> None:
    print(printable(message), file=sys.stderr)


def choose_format(chosen: str | None, output: Path | None) -> Format:
    """For the commands that report figures, not graphs."""
    return writing.choose_format(chosen, output, METRIC_FORMATS)


def check_output(output: Path | None, inputs: Iterable[Path | None]) -> None:
    if output is None or not output.exists():
        return
    if output.is_dir():
        raise UsageError(f"{output} is a folder. Give -o the name of a file.")
    if any(path and path.exists() and path.samefile(output) for path in inputs):
        raise UsageError(f"{output} is also an input, and would be overwritten.")
