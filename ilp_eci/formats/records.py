"""Files that hold many documents: JSON Lines and CSV."""

import csv
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from io import StringIO
from itertools import islice
from typing import Any

from pydantic import BaseModel, ValidationError

from ilp_eci.document import Span
from ilp_eci.errors import InputError

_HEADER_WITHIN_LINES = 10


@dataclass(frozen=True)
class Source:
    """One document to read. Without `events`, they are detected."""

    id: str
    text: str
    events: tuple[Span, ...] | None = None


class _Event(BaseModel):
    start: int
    end: int


class _Record(BaseModel):
    text: str
    id: str | int | None = None
    events: list[_Event] | None = None

    def source(self, default_id: str) -> Source:
        events = None if self.events is None else tuple((e.start, e.end) for e in self.events)
        return Source(default_id if self.id is None else str(self.id), self.text, events)


def read_json_lines(content: str, name: str) -> Iterator[Source | InputError]:
    if content.lstrip().startswith("["):
        raise InputError(f"{name} is a JSON array. Write JSON Lines: one object on each line.")
    # Not splitlines(): a JSON string may hold U+2028 and its like unescaped.
    for number, line in enumerate(StringIO(content, newline=None), start=1):
        if not line.strip():
            continue
        try:
            yield _Record.model_validate_json(line).source(f"{name}:{number}")
        except ValidationError as error:
            yield _explained(error, f"{name}, line {number}")


def read_record(fields: Mapping[str, Any], default_id: str) -> Source:
    try:
        return _Record.model_validate(fields).source(default_id)
    except ValidationError as error:
        raise _explained(error, f"Text {default_id}") from None


def _explained(error: ValidationError, place: str) -> InputError:
    fault = error.errors()[0]
    return InputError(": ".join(map(str, [place, *fault["loc"], f"{fault['msg']}."])))


def read_csv(content: str, name: str) -> Iterator[Source | InputError]:
    """Rows under the first line that names a `text` column. An `id` column is optional."""
    stream = StringIO(content, newline="")
    csv.field_size_limit(max(csv.field_size_limit(), len(content)))
    header_line, delimiter, columns = _find_header(stream, name)
    rows = csv.reader(stream, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for row in rows:
            line = header_line + rows.line_num
            if not any(cell.strip() for cell in row):
                continue
            if any(row[len(columns) :]) or len(row) <= columns.index("text"):
                yield InputError(
                    f"{name}, line {line}: {len(row)} cells under {len(columns)} columns. "
                    f"Put quotes around text that holds {delimiter!r}."
                )
                continue
            cells = dict(zip(columns, row, strict=False))
            yield Source(cells.get("id", "").strip() or f"{name}:{line}", cells["text"])
    except csv.Error as error:
        line = header_line + rows.line_num
        yield InputError(f"{name}, line {line}: broken quoting ({error}); the rest is unread.")


def _find_header(stream: StringIO, name: str) -> tuple[int, str, list[str]]:
    for number, line in enumerate(islice(stream, _HEADER_WITHIN_LINES), start=1):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            columns = [cell.strip().lower() for cell in cells]
            if columns.count("text") > 1:
                raise InputError(f"{name} has more than one column named 'text'.")
            if "text" in columns:
                return number, delimiter, columns
    raise InputError(f"{name} has no column named 'text'.")
