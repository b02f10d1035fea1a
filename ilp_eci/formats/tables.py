"""CSV as spreadsheets save it, one row at a time."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ilp_eci import limits
from ilp_eci.errors import InputError
from ilp_eci.formats.decoding import Line, read_lines
from ilp_eci.formats.opening import OpenFile, open_file
from ilp_eci.formats.wording import listed

_HEADER_WITHIN_LINES = 30
_SNIFFED_CHARACTERS = 1000
# A comma comes last, because it is the likeliest to be part of a column's name.
_DELIMITERS = "\t;|,"


@dataclass(frozen=True)
class Row:
    line: int  # on which the row starts
    cells: dict[str, str]  # by the header's names, stripped and in lower case
    delimiter: str


def read_table(path: Path, columns: Sequence[str]) -> Iterator[Row | InputError]:
    """The rows under the header that has all of `columns`.

    A fault of the whole file is raised. A fault of one row is yielded, and the rest go on.
    """
    wanted = [column_name(column) for column in columns]
    with open_file(path) as file:
        yield from Table(file, lambda names: set(wanted) <= set(names)).rows(wanted)


def column_name(cell: str) -> str:
    return " ".join(cell.split()).lower()


def delimiter_of(header: str) -> str:
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_DELIMITERS)
    # The added comma gives a header of one column a delimiter too.
    return sniffer.sniff(header[:_SNIFFED_CHARACTERS].rstrip("\r\n") + ",", _DELIMITERS).delimiter


class Table:
    """Its header is the first line that `is_header`. With none, `columns` is only for messages."""

    def __init__(self, file: OpenFile, is_header: Callable[[list[str]], bool]) -> None:
        self.name = file.name
        self._cursor = _Cursor(file)
        self.columns: list[str] = []
        self.delimiter, self._spaced = ",", False
        self._has_header = self._find_header(is_header)

    def _find_header(self, is_header: Callable[[list[str]], bool]) -> bool:
        width_above, likeliest = 0, (False, False, 0)
        for _ in range(_HEADER_WITHIN_LINES):
            if (line := self._cursor.peek()) is None:
                break
            delimiter, names = delimiter_of(line.text), []
            with suppress(csv.Error):
                names = [column_name(cell) for cell in self._cursor.take_row(delimiter)]
            filled = [name for name in names if name]
            spaced = f"{delimiter} " in line.text
            # Under a line as wide as itself, a line is data, even if a cell of it says "text".
            is_data = len(filled) == width_above > 2
            if is_header(names) and not is_data and not self._is_title(names, is_header):
                self.columns, self.delimiter, self._spaced = names, delimiter, spaced
                return True
            self._cursor.keep_first_line()
            width_above = len(filled)
            rank = not any(name[0].isdigit() for name in filled), not spaced, len(filled)
            if filled and rank > likeliest:
                self.columns, likeliest = filled, rank
        return False

    def _is_title(self, names: list[str], is_header: Callable[[list[str]], bool]) -> bool:
        """A title can be the name of a column, such as "Summary". A wider line follows it."""
        filled = sum(map(bool, names))
        for ahead in range(_HEADER_WITHIN_LINES):
            if (line := self._cursor.peek(ahead)) is None:
                break
            delimiter = delimiter_of(line.text)
            cells = next(csv.reader([line.text[:_SNIFFED_CHARACTERS]], delimiter=delimiter), [])
            if below := [column_name(cell) for cell in cells if cell.strip()]:
                is_wider = len(below) > filled and f"{delimiter} " not in line.text
                return is_wider and (len(names) == 1 or is_header(below))
        return False

    def rows(self, needed: Sequence[str]) -> Iterator[Row | InputError]:
        for name in needed:
            if name not in self.columns:
                raise InputError(f"{self.name} has no column named {name!r}. {self.contents()}")
            if self.columns.count(name) > 1:
                raise InputError(f"{self.name} has more than one column named {name!r}.")
        if not self._has_header:
            raise InputError(f"{self.name} has no clear header. Remove the lines above it.")
        return self._rows(max(map(self.columns.index, needed), default=0) + 1)

    def contents(self) -> str:
        return f"Its columns are {listed(self.columns)}." if self.columns else "It is empty."

    def _rows(self, fewest_cells: int) -> Iterator[Row | InputError]:
        width = len(self.columns)
        while line := self._cursor.peek():
            try:
                cells = self._take_cells()
            except csv.Error as error:
                yield self._skip_broken_row(line, error)
                continue
            place = f"{self.name}, line {line.number}"
            if fault := next((each.fault for each in self._cursor.taken if each.fault), ""):
                yield InputError(f"{place}: the row {fault}")
            elif not any(map(str.strip, cells)) or self._repeats_header(cells):
                continue
            elif any(map(str.strip, cells[width:])) or len(cells) < fewest_cells:
                hint = f" Put quotes around text that holds {self.delimiter!r}."
                yield InputError(
                    f"{place}: {len(cells)} cell{'s' * (len(cells) > 1)} under {width} columns."
                    + hint * (len(cells) > width)
                )
            else:
                named = dict(zip(self.columns, cells + [""] * width, strict=False))
                yield Row(line.number, named, self.delimiter)

    def _take_cells(self) -> list[str]:
        try:
            # With one column, a spreadsheet that uses semicolons leaves commas unquoted.
            return self._cursor.take_row(self.delimiter if len(self.columns) > 1 else "\0")
        except csv.Error:
            # Many programs quote nothing between tabs, so a quotation can begin a cell.
            cells = self._cursor.taken[0].text.rstrip("\r\n").split("\t")
            whole = len(cells) == len(self.columns) and len(self._cursor.taken) == 1
            if self.delimiter == "\t" and whole and not self._cursor.taken[0].text.count('"') % 2:
                return cells
            raise

    def _repeats_header(self, cells: list[str]) -> bool:
        """As it does in files that were joined end to end."""
        return len(cells) == len(self.columns) and all(
            cell.strip().lower() == name for cell, name in zip(cells, self.columns, strict=True)
        )

    def _skip_broken_row(self, first: Line, error: csv.Error) -> InputError:
        """An open quote runs on into the rows below, so those lines are read again."""
        last = self._cursor.keep_first_line()
        while (line := self._cursor.peek()) and not self._starts_row(line.text):
            last = self._cursor.take_line().number
        lines = f"line {last}" if last == first.number else f"lines {first.number}–{last}"
        cause = "broken quoting. Close each quoted cell, and double the quotes inside it."
        if isinstance(error, _TooLongError):
            cause = "the row is too long for one document, or a quote is left open."
        return InputError(f"{self.name}, {lines}: {cause}")

    def _starts_row(self, text: str) -> bool:
        """And is not more of the broken row's prose, where a space follows each comma."""
        try:
            cells = next(csv.reader([text], delimiter=self.delimiter))
        except csv.Error:
            return False
        # A line that leaves a quoted cell open has not yet shown all its cells.
        opens = text.count('"') % 2 == 1
        if opens and not re.search(rf'(?:^|[{self.delimiter}])"[^{self.delimiter}\r\n]', text):
            return False
        prose = len(cells) > 1 and cells[1].startswith(" ") and not self._spaced
        return not prose and (len(cells) == len(self.columns) or opens)


class _TooLongError(csv.Error):
    pass


class _Cursor:
    """A file's lines, of which those of the last row can be put back."""

    def __init__(self, file: OpenFile) -> None:
        self._longest = limits.MAX_CHARACTERS * 4  # UTF-8's most bytes to a character
        csv.field_size_limit(max(csv.field_size_limit(), 2 * self._longest + 2))
        self._unread = read_lines(file, self._longest)
        self._ahead: deque[Line] = deque()
        self._put_back_until = 0
        self.taken: list[Line] = []

    def peek(self, ahead: int = 0) -> Line | None:
        self._ahead.extend(islice(self._unread, max(ahead + 1 - len(self._ahead), 0)))
        return self._ahead[ahead] if ahead < len(self._ahead) else None

    def take_line(self) -> Line:
        return self._ahead.popleft()

    def take_row(self, delimiter: str) -> list[str]:
        self.taken = []
        reader = csv.reader(self._feed(), delimiter=delimiter, skipinitialspace=True, strict=True)
        return next(reader)

    def _feed(self) -> Iterator[str]:
        size = 0
        while self.peek():
            self.taken.append(line := self.take_line())
            size += len(line.text)
            if size > self._longest:
                raise _TooLongError
            yield line.text

    def keep_first_line(self) -> int:
        """Put the last row's other lines back, and give the number of the last line kept.

        No line is put back twice, or a file of open quotes would take quadratic time.
        """
        kept = min(max(self.taken[0].number, self._put_back_until), self.taken[-1].number)
        self._ahead.extendleft(line for line in reversed(self.taken) if line.number > kept)
        self._put_back_until = max(self._put_back_until, self.taken[-1].number)
        return kept
