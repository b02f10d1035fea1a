"""Causal graphs as GraphML.

Written as text: networkx would hold every document in memory.
"""

from collections.abc import Iterable, Iterator
from html import escape
from typing import TextIO

from ilp_eci.formats.wording import split_label, writable
from ilp_eci.graph import CausalGraph

_OPENING = """<?xml version="1.0" encoding="utf-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
"""
_KEYS = {
    "node": ("document", "label", "trigger", "mentions"),
    "edge": ("polarity", "confidence", "cause_sentence", "effect_sentence", "reasons"),
}


def write_graphml(graphs: Iterable[CausalGraph], stream: TextIO) -> None:
    stream.write(_OPENING)
    for owner, names in _KEYS.items():
        for name in names:
            kind = "double" if name == "confidence" else "string"
            stream.write(
                f'  <key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>\n'
            )
    # All documents share one <graph>, because readers stop after the first.
    stream.write('  <graph edgedefault="directed">\n')
    for number, graph in enumerate(graphs):
        stream.writelines(_elements(graph, f"d{number}e"))
        stream.flush()
    stream.write("  </graph>\n</graphml>\n")


def _elements(graph: CausalGraph, prefix: str) -> Iterator[str]:
    for chain, event in graph.merged_events.items():
        yield _element(
            "node",
            f'id="{prefix}{chain}"',
            document=graph.id,
            label=event.label,
            trigger=split_label(event)[1],
            mentions=" ".join(f"{each.start}-{each.end}" for each in event.mentions),
        )
    for link in graph.merged_links:
        yield _element(
            "edge",
            f'source="{prefix}{link.cause.chain}" target="{prefix}{link.effect.chain}"',
            polarity=link.polarity,
            confidence=str(float(link.confidence)),
            cause_sentence=graph.sentence_of(link.cause),
            effect_sentence=graph.sentence_of(link.effect),
            reasons=" | ".join(link.reasons),
        )


def _element(tag: str, attributes: str, **data: str) -> str:
    children = "".join(
        f'      <data key="{key}">{escape(writable(value), quote=False)}</data>\n'
        for key, value in data.items()
    )
    return f"    <{tag} {attributes}>\n{children}    </{tag}>\n"
