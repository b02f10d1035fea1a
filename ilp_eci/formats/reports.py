"""Causal graphs as a table for people or as JSON for programs."""

import json
import re
from collections.abc import Iterable
from typing import TextIO

from rich.console import Console
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from ilp_eci.formats.wording import VERBS, count, printable, split_label
from ilp_eci.graph import CausalGraph, Event, Link, Polarity

_WIDTH_IN_FILES = 120
_WIDEST_TABLE = 100
_STYLES = {Polarity.CAUSES: "cyan", Polarity.PREVENTS: "bold yellow", Polarity.DENIED: "bold red"}
_WEIGHTED_REASON = re.compile(r"(\S+ [+-][\d.]+): .*")


def write_json(graphs: Iterable[CausalGraph], stream: TextIO) -> None:
    for graph in graphs:
        print(json.dumps(graph.to_dict()), file=stream, flush=True)


def write_table(graphs: Iterable[CausalGraph], stream: TextIO) -> None:
    console = console_on(stream)
    console.width = min(console.width, _WIDEST_TABLE)
    for graph in graphs:
        events, links = graph.merged_events, graph.merged_links
        summary = f"{graph.id}: {count(events, 'event')}, {count(links, 'link')}"
        if graph.status != "optimal":
            summary += f" (not proven optimal: {graph.status})"
        console.print(Text(printable(summary), style="bold"), soft_wrap=True)
        if links:
            _print_links(graph, console)


def console_on(stream: TextIO) -> Console:
    return Console(file=stream, width=None if stream.isatty() else _WIDTH_IN_FILES, highlight=False)


def _print_links(graph: CausalGraph, console: Console) -> None:
    links = sorted(graph.merged_links, key=lambda link: -link.confidence)
    verb_width = max(len(VERBS[link.polarity]) for link in links)

    # Rich has no cell that spans columns, as the reasons do, so each row is a grid of its own.
    def print_row(*cells: str | Text) -> None:
        row = Table.grid(
            Column(width=5),
            Column(ratio=1, overflow="fold"),
            Column(width=verb_width),
            Column(ratio=1, overflow="fold"),
            padding=(0, 2),
            expand=True,
        )
        row.add_row(*cells)
        console.print(row)

    print_row("Conf.", "Cause (sentence)", "Link", "Effect (sentence)")
    console.rule(characters="-" if console.options.ascii_only else "─", style="dim")
    for link in links:
        verb = Text(VERBS[link.polarity], _STYLES[link.polarity])
        cause, effect = _label(graph, link.cause), _label(graph, link.effect)
        print_row(f"{link.confidence:.2f}", cause, verb, effect)
        if reasons := _short_reasons(link):
            console.print(Padding(Text(reasons, "dim"), (0, 0, 0, 9), expand=False))
    console.print()


def _label(graph: CausalGraph, mention: Event) -> Text:
    parts = split_label(graph.merged_events[mention.chain])
    label = Text(printable("".join(parts)))
    label.stylize("bold", len(parts[0]), len(parts[0] + parts[1]))
    return label.append(f" ({mention.sentence + 1})", "dim")


def _short_reasons(link: Link) -> str:
    """Rules in full, then weights without their gloss. The confidence has its own column."""
    rules, weights = [], []
    for reason in link.reasons:
        if weighted := _WEIGHTED_REASON.fullmatch(reason):
            weights.append(weighted[1])
        elif reason != f"local score {link.confidence:.2f}":
            rules.append(reason)
    return printable(", ".join(rules + weights))
