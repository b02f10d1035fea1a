"""Files that hold many documents: JSON Lines and CSV."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from ilp_eci import limits
from ilp_eci.document import Span
from ilp_eci.errors import InputError
from ilp_eci.formats.decoding import Line, read_lines
from ilp_eci.formats.opening import OpenFile
from ilp_eci.formats.tables import Table, column_name
from ilp_eci.formats.wording import listed

_NAMES_FOR_TEXT = {
    "abstract", "article", "body", "content", "contents", "description", "full text", "fulltext",
    "message", "narrative", "sentence", "story", "summary",
}  # fmt: skip
# An emoji is escaped in twelve, and the events need room too.
_JSON_BYTES_PER_CHARACTER = 16
_MOST_LINES_WITHOUT_TEXT = 100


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
    id: str | int | float | None = None
    events: list[_Event] | None = None

    def source(self, default_id: str) -> Source:
        events = None if self.events is None else tuple((e.start, e.end) for e in self.events)
        return Source(default_id if self.id in (None, "") else str(self.id), self.text, events)


def read_record(fields: Mapping[str, Any], default_id: str) -> Source:
    try:
        return _Record.model_validate(fields).source(default_id)
    except ValidationError as error:
        raise _explained(error, f"Text {default_id}", {}) from None


def _explained(error: ValidationError, place: str, own_names: Mapping[Any, str]) -> InputError:
    fault = error.errors()[0]
    path = ["id"] if fault["loc"][:1] == ("id",) else fault["loc"]
    names = [own_names.get(part, str(part)) for part in path]
    return InputError(": ".join([place, *names, f"{fault['msg']}."]))


def text_candidates(names: Collection[str]) -> list[str]:
    """The columns or fields that could well hold the text."""
    if "text" in names:
        return ["text"]
    spelled = {name: name.replace("_", " ").replace("-", " ") for name in names}
    return [n for n, words in spelled.items() if words in _NAMES_FOR_TEXT or words[-5:] == " text"]


def read_csv(
    file: OpenFile, text_column: str | None, id_column: str | None
) -> Iterator[Source | InputError]:
    text = None if text_column is None else column_name(text_column)
    id = column_name(id_column or "id")
    table = Table(file, lambda names: text in names if text else bool(text_candidates(names)))
    if not text:
        if len(candidates := text_candidates(table.columns)) != 1:
            raise InputError(
                f"{file.name} has no clear text column. {table.contents()}"
                + " Name one with --text-column." * bool(table.columns)
            )
        (text,) = candidates
    for row in table.rows([text, id] if id_column else [text]):
        if isinstance(row, InputError):
            yield row
        else:
            yield Source(
                row.cells.get(id, "").strip() or f"{file.name}:{row.line}", row.cells[text]
            )


def read_json_lines(
    file: OpenFile, text_column: str | None, id_column: str | None
) -> Iterator[Source | InputError]:
    reader = _JsonReader(file.name, text_column, id_column)
    is_first = True
    for line in read_lines(file, limits.MAX_CHARACTERS * _JSON_BYTES_PER_CHARACTER):
        if not (content := line.text.strip()):
            continue
        if is_first and (content.startswith("[") or content == "{"):
            kind = "one JSON object over many lines" if content == "{" else "a JSON array"
            raise InputError(f"{file.name} is {kind}. Write JSON Lines: one object on each line.")
        is_first = False
        try:
            yield reader.read(line)
        except InputError as error:
            yield error.with_traceback(None)
        if reader.is_hopeless:
            raise InputError(f"{file.name}: no line so far has the field, so the rest is unread.")


class _JsonReader:
    """The first line that has a text settles its field, lest a later one give another."""

    def __init__(self, name: str, text_column: str | None, id_column: str | None) -> None:
        self._name, self._text_column, self._id_column = name, text_column, id_column
        self._settled: str | None = None
        self._misses = 0

    @property
    def is_hopeless(self) -> bool:
        return self._settled is None and self._misses >= _MOST_LINES_WITHOUT_TEXT

    def read(self, line: Line) -> Source:
        place = f"{self._name}, line {line.number}"
        fields = _parse_object(line, place)
        # In any letter case, as in a header, but the exact name comes first.
        keys = {column_name(key): key for key in fields} | {key: key for key in fields}
        text = self._text_field(fields, place)
        id = self._id_column or "id"
        text, id = (keys.get(name, keys.get(column_name(name), name)) for name in (text, id))
        for name in (text, id) if self._id_column else (text,):
            if name not in fields:
                self._misses += 1
                raise InputError(f"{place}: no field named {name!r}. {_contents(fields)}")
        self._settled = text
        chosen = {"text": fields[text], "id": fields.get(id), "events": fields.get("events")}
        try:
            return _Record.model_validate(chosen).source(f"{self._name}:{line.number}")
        except ValidationError as error:
            raise _explained(error, place, {"text": text, "id": id}) from None

    def _text_field(self, fields: Mapping[str, Any], place: str) -> str:
        if self._text_column:
            return self._text_column
        candidates = text_candidates({column_name(key) for key in fields})
        if self._settled and candidates != ["text"]:
            return self._settled
        if len(candidates) != 1:
            self._misses += 1
            raise InputError(
                f"{place}: no clear text field. {_contents(fields)} Name one with --text-column."
            )
        return candidates[0]


def _parse_object(line: Line, place: str) -> dict[str, Any]:
    if line.fault:
        raise InputError(f"{place} {line.fault}")
    try:
        fields = from_json(line.text.strip(), cache_strings=False)
    except ValueError as error:
        raise InputError(f"{place}: Invalid JSON: {str(error).replace('line 1 ', '')}.") from None
    if not isinstance(fields, dict):
        raise InputError(f'{place}: not an object, such as {{"text": "…"}}.')
    return fields


def _contents(fields: Collection[str]) -> str:
    return f"Its fields are {listed(fields)}." if fields else "It has none."
