"""The result for one document: its events, and the causal links between them."""

from collections import defaultdict
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any

from ilp_eci.errors import InputError

if TYPE_CHECKING:
    import networkx as nx

FORMAT_VERSION = 1


class Polarity(StrEnum):
    CAUSES = "causes"
    PREVENTS = "prevents"
    DENIED = "denied"  # the text says that the one did not cause the other


@dataclass(frozen=True)
class Event:
    """A mention of an event at `text[start:end]`. Mentions of one event share a `chain`."""

    id: int
    start: int
    end: int
    text: str
    sentence: int
    chain: int
    label: str  # the trigger with its arguments: "quake destroyed forty homes"


@dataclass(frozen=True)
class Link:
    cause: Event
    effect: Event
    confidence: float
    reasons: tuple[str, ...]
    polarity: Polarity = Polarity.CAUSES

    def __repr__(self) -> str:
        return (
            f"Link({self.cause.text!r} {self.polarity} {self.effect.text!r}, {self.confidence:.2f})"
        )


@dataclass(frozen=True)
class MergedEvent:
    """One event, with all its mentions in text order."""

    id: int  # the mentions' `chain`
    label: str
    mentions: tuple[Event, ...]

    def __repr__(self) -> str:
        return f"MergedEvent({self.label!r})"


@dataclass(frozen=True)
class CausalGraph:
    id: str
    text: str
    events: list[Event]
    links: list[Link]
    sentences: list[tuple[int, int]]  # (start, end) in `text`
    status: str = "optimal"  # anything else: the links obey every rule, but may not be the best

    def sentence_of(self, event: Event) -> str:
        """The sentence that holds a mention, on one line."""
        start, end = self.sentences[event.sentence]
        return " ".join(self.text[start:end].split())

    @cached_property
    def merged_links(self) -> list[Link]:
        """One link for each two events, in text order: that of the mentions which say it best."""

        def standing(link: Link) -> tuple[bool, bool, float, int]:
            apart = abs(link.cause.sentence - link.effect.sentence)
            # A claim that the text goes on to deny must not stand as a plain link.
            return apart == 0, link.polarity is Polarity.DENIED, link.confidence, -apart

        best = {
            frozenset((link.cause.chain, link.effect.chain)): link
            for link in sorted(self.links, key=standing)
        }
        return sorted(best.values(), key=lambda link: sorted((link.cause.id, link.effect.id))[::-1])

    @cached_property
    def merged_events(self) -> dict[int, MergedEvent]:
        """By chain. An event is labelled by the first of its mentions to have a merged link."""
        chains = defaultdict(list)
        for event in self.events:
            chains[event.chain].append(event)
        shown = {event for link in self.merged_links for event in (link.cause, link.effect)}
        return {
            chain: MergedEvent(chain, max(events, key=shown.__contains__).label, tuple(events))
            for chain, events in chains.items()
        }

    def above(self, min_confidence: float) -> "CausalGraph":
        """This graph without the links that are less confident."""
        return replace(self, links=[k for k in self.links if k.confidence >= min_confidence])

    def to_networkx(self) -> "nx.DiGraph[int]":
        """A node for each merged event, numbered by chain, and an edge for each merged link."""
        import networkx as nx

        network: nx.DiGraph[int] = nx.DiGraph(name=self.id)
        for event in self.merged_events.values():
            network.add_node(event.id, label=event.label, mentions=event.mentions)
        for link in self.merged_links:
            network.add_edge(
                link.cause.chain,
                link.effect.chain,
                confidence=link.confidence,
                polarity=str(link.polarity),
                reasons=link.reasons,
            )
        return network

    def root_causes(self, event: Event | MergedEvent) -> list[MergedEvent]:
        """Where the chains of `causes` links that lead to an event begin. A loop begins one too."""
        import networkx as nx

        network, chain = self._causation, self._chain_of(event)
        loops = nx.condensation(network.subgraph(nx.ancestors(network, chain) | {chain}))
        roots = {c for n in loops if not loops.in_degree(n) for c in loops.nodes[n]["members"]}
        return [self.merged_events[root] for root in sorted(roots - {chain})]

    def consequences(self, event: Event | MergedEvent) -> list[MergedEvent]:
        """All that follows from an event by `causes` links, directly or not."""
        import networkx as nx

        reached = nx.descendants(self._causation, self._chain_of(event))
        return [self.merged_events[chain] for chain in sorted(reached)]

    @cached_property
    def _causation(self) -> "nx.DiGraph[int]":
        plain = [link for link in self.merged_links if link.polarity is Polarity.CAUSES]
        return replace(self, links=plain).to_networkx()

    def _chain_of(self, event: Event | MergedEvent) -> int:
        mention = event.mentions[0] if isinstance(event, MergedEvent) else event
        if mention not in self.events:
            raise InputError(f"{event!r} is not an event of {self.id}.")
        return mention.chain

    def _repr_html_(self) -> str:
        # Looked up on use, as the page is built on top of this module.
        return import_module("ilp_eci.formats.html").notebook_frame(self)

    def to_dict(self) -> dict[str, Any]:
        """The object that `--format json` writes."""
        return {
            "format_version": FORMAT_VERSION,
            "id": self.id,
            "text": self.text,
            "sentences": [{"start": start, "end": end} for start, end in self.sentences],
            "events": [vars(event).copy() for event in self.events],
            "links": [
                {
                    "cause": link.cause.id,
                    "effect": link.effect.id,
                    "polarity": str(link.polarity),
                    "confidence": link.confidence,
                    "reasons": list(link.reasons),
                }
                for link in self.links
            ],
            "status": self.status,
        }

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "CausalGraph":
        """The graph that `to_dict` described."""
        if stored.get("format_version") != FORMAT_VERSION:
            raise InputError(
                f"The graph has format version {stored.get('format_version')!r}, "
                f"and this ilp-eci reads {FORMAT_VERSION}."
            )
        try:
            events = {event["id"]: Event(**event) for event in stored["events"]}
            links = [
                Link(
                    events[link["cause"]],
                    events[link["effect"]],
                    link["confidence"],
                    tuple(link["reasons"]),
                    Polarity(link["polarity"]),
                )
                for link in stored["links"]
            ]
            sentences = [(span["start"], span["end"]) for span in stored["sentences"]]
            return cls(
                stored["id"], stored["text"], [*events.values()], links, sentences, stored["status"]
            )
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"This is not a graph that ilp-eci wrote: {error!r}.") from error
