"""A table of figures with its notes: for the terminal, as Markdown, or as LaTeX."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TextIO

from rich import box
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
        columns = (
            Column(Text(name), justify="left" if n < self.labels else "right", overflow="fold")
            for n, name in enumerate(self.header)
        )
        table = Table(*columns, box=box.SIMPLE_HEAD, collapse_padding=True)
        for row in self.rows:
            table.add_row(*(Text(printable(cell)) for cell in row))
        Console(file=stream, width=None if stream.isatty() else 200).print(table)
        for note in *self.notes, *self.signatures:
            print(printable(note), file=stream)


def _in_markdown(text: str) -> str:
    return re.sub(r"[\\|*_`<>\[\]&]", r"\\\g<0>", printable(text))
