"""Causal graphs in Graphviz's DOT language.

Written as text: pygraphviz takes a label in angle brackets for HTML, and leaves backslashes live.
"""

from collections.abc import Iterable, Iterator
from textwrap import wrap
from typing import TextIO

from ilp_eci.formats.wording import VERBS, writable
from ilp_eci.graph import CausalGraph, Polarity

_OPENING = """digraph causes {
  graph [rankdir=LR, fontname=Helvetica, labeljust=l, color=gray]
  node [shape=box, style=rounded, fontname=Helvetica, fontsize=12]
  edge [fontname=Helvetica, fontsize=10]
"""
_STYLES = {
    Polarity.CAUSES: "arrowhead=normal",
    Polarity.PREVENTS: 'arrowhead=tee, color="#b45309"',
    Polarity.DENIED: 'arrowhead=empty, style=dashed, color="#a8325e"',
}
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


def write_dot(graphs: Iterable[CausalGraph], stream: TextIO) -> None:
    stream.write(_OPENING)
    for number, graph in enumerate(graphs):
        stream.write(f"  subgraph cluster_{number} {{\n")
        stream.writelines(f"    {line}\n" for line in _statements(graph, f"d{number}e"))
        stream.write("  }\n")
        stream.flush()
    stream.write("}\n")


def _statements(graph: CausalGraph, prefix: str) -> Iterator[str]:
    yield f"label={_quoted(graph.id, 80)}"
    linked = {end.chain for link in graph.merged_links for end in (link.cause, link.effect)}
    for chain in sorted(linked):
        yield f"{prefix}{chain} [label={_quoted(graph.merged_events[chain].label, 24)}]"
    for link in graph.merged_links:
        yield (
            f"{prefix}{link.cause.chain} -> {prefix}{link.effect.chain} "
            f'[label="{VERBS[link.polarity]} {link.confidence:.2f}", polarity={link.polarity}, '
            f'confidence="{link.confidence}", {_STYLES[link.polarity]}]'
        )


def _quoted(text: str, width: int) -> str:
    lines = wrap(writable(text), width, max_lines=12, placeholder="…")
    return '"' + "\\n".join(line.translate(_ESCAPES) for line in lines) + '"'
