"""A table of figures with its notes: for the terminal, as Markdown, or as LaTeX."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TextIO

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from ilp_eci.formats.wording import printable
from ilp_eci.options import ReportFormat

_LATEX = {sign: "\\" + sign for sign in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "|": r"\textbar{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "[": "{[}",
    "]": "{]}",
    "±": r"$\pm$",
    "–": "--",
}


@dataclass(frozen=True)
class Sheet:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1  # how many columns hold words. The rest hold figures
    notes: Sequence[str] = ()
    signatures: Sequence[str] = ()

    def write(self, stream: TextIO, format: ReportFormat) -> None:
        if format is ReportFormat.TABLE:
            self._print(stream)
        else:
            stream.write(self.markdown() if format is ReportFormat.MARKDOWN else self.latex())

    def markdown(self) -> str:
        def line(cells: Sequence[str]) -> str:
            return "| " + " | ".join(map(_in_markdown, cells)) + " |\n"

        rule = "|---" * self.labels + "|--:" * (len(self.header) - self.labels) + "|\n"
        text = line(self.header) + rule + "".join(map(line, self.rows))
        if self.notes:
            text += "\n" + "".join(f"{_in_markdown(note)}\n" for note in self.notes)
        if self.signatures:
            text += "\n" + "".join(f"    {printable(each)}\n" for each in self.signatures)
        return text

    def latex(self) -> str:
        """It needs the booktabs package. The notes and signatures are comments."""

        def line(cells: Sequence[str]) -> str:
            escapes = str.maketrans(_LATEX)
            return " & ".join(printable(cell).translate(escapes) for cell in cells) + r" \\"

        columns = "l" * self.labels + "r" * (len(self.header) - self.labels)
        lines = [
            rf"\begin{{tabular}}{{{columns}}}",
            r"\toprule",
            line(self.header),
            r"\midrule",
            *map(line, self.rows),
            r"\bottomrule",
            r"\end{tabular}",
            *(f"% {printable(note)}" for note in (*self.notes, *self.signatures)),
        ]
        return "\n".join(lines) + "\n"

    def _print(self, stream: TextIO) -> None:
        console = Console(file=stream, width=None if stream.isatty() else 200)
        for columns in self._fitting(console.width):
            headings = (
                Column(
                    Text(self.header[n]),
                    justify="left" if n < self.labels else "right",
                    no_wrap=n >= self.labels,
                    overflow="fold",
                )
                for n in columns
            )
            table = Table(*headings, box=box.SIMPLE_HEAD, collapse_padding=True)
            for row in self.rows:
                table.add_row(*(Text(printable(row[n])) for n in columns))
            console.print(table)
        for note in *self.notes, *self.signatures:
            print(printable(note), file=stream)

    def _fitting(self, width: int) -> list[list[int]]:
        """A figure is never folded. What does not fit goes to another table, with the labels."""
        widths = [
            max(map(cell_len, cells)) + 2 for cells in zip(self.header, *self.rows, strict=True)
        ]
        tables: list[list[int]] = []
        for column in range(self.labels, len(widths)):
            if not tables or sum(widths[n] for n in (*tables[-1], column)) + 2 > width:
                tables.append(list(range(self.labels)))
            tables[-1].append(column)
        return tables


def _in_markdown(text: str) -> str:
    return re.sub(r"[\\|*_`<>\[\]&]", r"\\\g<0>", printable(text))
