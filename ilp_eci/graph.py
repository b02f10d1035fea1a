"""The result for one document: its events, and the causal links between them."""

from dataclasses import asdict, dataclass
from typing import Any

from ilp_eci.errors import InputError

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Event:
    """A mention of an event at `text[start:end]`. Mentions of one event share a `chain`."""

    id: int
    start: int
    end: int
    text: str
    sentence: int
    chain: int


@dataclass(frozen=True)
class Link:
    cause: Event
    effect: Event
    confidence: float
    reasons: tuple[str, ...]

    def __repr__(self) -> str:
        return f"Link({self.cause.text!r} -> {self.effect.text!r}, {self.confidence:.2f})"


@dataclass(frozen=True)
class CausalGraph:
    id: str
    text: str
    events: list[Event]
    links: list[Link]
    status: str = "optimal"  # anything else: the links obey every rule, but may not be the best

    def to_dict(self) -> dict[str, Any]:
        """The object that `--format json` writes."""
        return {
            "format_version": FORMAT_VERSION,
            "id": self.id,
            "text": self.text,
            "events": [asdict(event) for event in self.events],
            "links": [
                {
                    "cause": link.cause.id,
                    "effect": link.effect.id,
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
                )
                for link in stored["links"]
            ]
            return cls(stored["id"], stored["text"], list(events.values()), links, stored["status"])
        except (KeyError, TypeError) as error:
            raise InputError(f"This is not a graph that ilp-eci wrote: {error!r}.") from error
