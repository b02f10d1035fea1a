"""Causal graphs as a table for people or as JSON for programs."""

import json
from collections.abc import Sized
from typing import TextIO

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from ilp_eci.graph import CausalGraph, Event

_WIDTH_IN_FILES = 120


def write_json(graph: CausalGraph, stream: TextIO) -> None:
    print(json.dumps(graph.to_dict()), file=stream, flush=True)


def write_table(graph: CausalGraph, stream: TextIO) -> None:
    console = console_on(stream)
    summary = f"{graph.id}: {_count(graph.events, 'event')}, {_count(graph.links, 'link')}"
    if graph.status != "optimal":
        summary += f" (not proven optimal: {graph.status})"
    console.print(Text(printable(summary), style="bold"), soft_wrap=True)
    if not graph.links:
        return
    table = Table(
        Column("Cause (sentence)", overflow="fold"),
        Column("Effect (sentence)", overflow="fold"),
        Column("Conf.", justify="right"),
        Column("Why", overflow="fold"),
        box=box.HORIZONTALS,
        show_edge=False,
        show_lines=True,
    )
    for link in sorted(graph.links, key=lambda link: -link.confidence):
        why = Text("\n".join(map(printable, link.reasons)))
        table.add_row(_label(link.cause), _label(link.effect), f"{link.confidence:.2f}", why)
    console.print(table)
    console.print()


def console_on(stream: TextIO) -> Console:
    return Console(file=stream, width=None if stream.isatty() else _WIDTH_IN_FILES, highlight=False)


def printable(text: str) -> str:
    """One line without control characters, so that users' text cannot drive the terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in " ".join(text.split()))


def _label(event: Event) -> Text:
    return Text.assemble(printable(event.text), (f" ({event.sentence})", "dim"))


def _count(items: Sized, noun: str) -> str:
    return f"{len(items)} {noun}{'' if len(items) == 1 else 's'}"
