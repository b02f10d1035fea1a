"""Causal graphs as one web page that needs no network."""

from base64 import b64encode
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from html import escape
from importlib.resources import files
from io import StringIO
from itertools import pairwise
from typing import Any, TextIO

from jinja2 import Environment, StrictUndefined, Template

from ilp_eci.formats.drawing import LINE_HEIGHT, draw
from ilp_eci.formats.wording import VERBS, count, split_label, writable
from ilp_eci.graph import CausalGraph, Event


@dataclass(frozen=True)
class _Piece:
    """A stretch of text inside which no mention or sentence starts or ends."""

    lines: list[str]
    sentence: int | None
    mentions: list[Event]  # shortest first


def write_html(graphs: Iterable[CausalGraph], stream: TextIO) -> None:
    for part in _template().generate(graphs=graphs):
        stream.write(part)


def notebook_frame(graph: CausalGraph) -> str:
    """The page in a frame that can neither reach the notebook nor restyle it."""
    page = StringIO()
    write_html([graph], page)
    return (
        f'<iframe sandbox="allow-scripts" title="Causal links in {escape(writable(graph.id))}" '
        f'style="width: 100%; height: 640px; border: 0" srcdoc="{escape(page.getvalue())}">'
        "</iframe>"
    )


@cache
def _template() -> Template:
    source, style, script = (
        (files("ilp_eci.formats") / "page" / name).read_text(encoding="utf-8")
        for name in ("page.html", "page.css", "page.js")
    )
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(writable=writable, counted=count, digest=_digest)
    environment.globals.update(style=style, script=script, verbs=VERBS, line_height=LINE_HEIGHT)
    environment.globals.update(draw=draw, pieces=_pieces, script_data=_script_data)
    return environment.from_string(source)


def _digest(source: str) -> str:
    """How a Content-Security-Policy names the one script or style sheet that it allows."""
    return f"sha256-{b64encode(sha256(source.encode()).digest()).decode()}"


def _pieces(graph: CausalGraph) -> Iterator[_Piece]:
    """The text is cut here because JavaScript counts an emoji as two characters."""
    spans = [(0, len(graph.text)), *graph.sentences, *((e.start, e.end) for e in graph.events)]
    offsets = sorted({offset for span in spans for offset in span})

    def covered(start: int, end: int) -> range:
        return range(bisect_left(offsets, start), bisect_left(offsets, end))

    sentences = {piece: n for n, span in enumerate(graph.sentences) for piece in covered(*span)}
    mentions = defaultdict(list)
    for event in sorted(graph.events, key=lambda event: event.end - event.start):
        for piece in covered(event.start, event.end):
            mentions[piece].append(event)
    for piece, (start, end) in enumerate(pairwise(offsets)):
        lines = graph.text[start:end].replace("\r\n", "\n").replace("\r", "\n").split("\n")
        yield _Piece(lines, sentences.get(piece), mentions[piece])


def _script_data(graph: CausalGraph) -> dict[str, Any]:
    def end(mention: Event) -> dict[str, int]:
        return {"mention": mention.id, "event": mention.chain, "sentence": mention.sentence}

    return {
        "events": {
            chain: {
                "label": [writable(part) for part in split_label(event)],
                "mentions": [mention.id for mention in event.mentions],
            }
            for chain, event in graph.merged_events.items()
        },
        "links": [
            {
                "cause": end(link.cause),
                "effect": end(link.effect),
                "polarity": link.polarity,
                "verb": VERBS[link.polarity],
                # Rounded, so that the slider goes by the figure that is shown.
                "confidence": round(link.confidence, 2),
                "reasons": [writable(reason) for reason in link.reasons],
            }
            for link in graph.merged_links
        ],
    }
