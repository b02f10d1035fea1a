"""Causal links as CSV, a row for each."""

import csv
from collections.abc import Iterable
from typing import TextIO

from ilp_eci.formats.wording import writable
from ilp_eci.graph import CausalGraph, Link

_EVENT_COLUMNS = ("trigger", "start", "end", "chain", "sentence")
_COLUMNS = [
    *("document", "cause", "polarity", "effect", "confidence"),
    *(f"{role}_{name}" for role in ("cause", "effect") for name in _EVENT_COLUMNS),
    "reasons",
]


def write_csv(graphs: Iterable[CausalGraph], stream: TextIO) -> None:
    # Without a byte order mark, Excel reads the file in the system's code page.
    stream.write("\ufeff")
    writer = csv.DictWriter(stream, _COLUMNS)
    writer.writeheader()
    for graph in graphs:
        for link in graph.merged_links:
            writer.writerow({name: inert(cell) for name, cell in _row(graph, link).items()})
        stream.flush()


def _row(graph: CausalGraph, link: Link) -> dict[str, str | float]:
    row: dict[str, str | float] = {
        "document": graph.id,
        "polarity": link.polarity,
        "confidence": link.confidence,
        "reasons": " | ".join(link.reasons),
    }
    for role, mention in ("cause", link.cause), ("effect", link.effect):
        row |= {
            role: graph.merged_events[mention.chain].label,
            f"{role}_trigger": mention.text,
            f"{role}_start": mention.start,
            f"{role}_end": mention.end,
            f"{role}_chain": mention.chain,
            f"{role}_sentence": graph.sentence_of(mention),
        }
    return row


def inert(cell: str | float) -> str | float:
    """A spreadsheet takes a cell that starts with an apostrophe as text, never as a formula."""
    if not isinstance(cell, str):
        return cell
    text = writable(cell)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
