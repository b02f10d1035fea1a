"""Causal graphs as GraphML."""

from collections.abc import Iterable
from io import BytesIO
from typing import TextIO

import networkx as nx

from ilp_eci.formats.wording import split_label, writable
from ilp_eci.graph import CausalGraph


def write_graphml(graphs: Iterable[CausalGraph], stream: TextIO) -> None:
    # All documents share one <graph>, because readers stop after the first.
    network: nx.DiGraph[str] = nx.DiGraph()
    for number, graph in enumerate(graphs):
        for chain, event in graph.merged_events.items():
            network.add_node(
                f"d{number}e{chain}",
                document=writable(graph.id),
                label=writable(event.label),
                trigger=writable(split_label(event)[1]),
                mentions=" ".join(f"{each.start}-{each.end}" for each in event.mentions),
            )
        for link in graph.merged_links:
            network.add_edge(
                f"d{number}e{link.cause.chain}",
                f"d{number}e{link.effect.chain}",
                polarity=str(link.polarity),
                confidence=float(link.confidence),
                cause_sentence=writable(graph.sentence_of(link.cause)),
                effect_sentence=writable(graph.sentence_of(link.effect)),
                reasons=writable(" | ".join(link.reasons)),
            )
    encoded = BytesIO()
    nx.write_graphml_xml(network, encoded, named_key_ids=True)
    stream.write(encoded.getvalue().decode())
