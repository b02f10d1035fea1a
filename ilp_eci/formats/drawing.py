"""Where the page draws each linked event and each link, in pixels from the top left.

Graphviz is given only boxes of a fixed size, so it needs no font and never sees users' text.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from math import sqrt
from textwrap import wrap

import networkx as nx
from pygraphviz import AGraph
from rich.cells import cell_len

from ilp_eci.formats.wording import split_label, writable
from ilp_eci.graph import CausalGraph, Link, MergedEvent, Polarity

LINE_HEIGHT = 17
_LETTER_WIDTH = 7.2
_LETTERS_IN_LINE = 18
_MOST_LINES = 4
_PADDING = 9
_MARGIN = 20
_PER_INCH = 72
_ROOM_FOR_TAG = '<<TABLE FIXEDSIZE="TRUE" WIDTH="54" HEIGHT="18"><TR><TD></TD></TR></TABLE>>'
_MOST_LINKS_IN_COMPONENT = 120
_LINKS_IN_PART = 60

Point = tuple[float, float]
Line = tuple[str, str, str]  # before the trigger, the trigger, and after it


@dataclass(frozen=True)
class Box:
    event: MergedEvent
    lines: list[Line]
    centre: Point
    width: int
    height: int


@dataclass(frozen=True)
class Arrow:
    number: int  # in `merged_links`
    link: Link
    path: str  # SVG path data, which stops short by the length of the arrowhead
    tag: Point | None  # where a polarity other than `causes` is spelled out


@dataclass(frozen=True)
class Component:
    boxes: list[Box]
    arrows: list[Arrow]
    width: float
    height: float


@dataclass(frozen=True)
class Drawing:
    components: list[tuple[Point, Component]]
    width: float
    height: float
    repeated: set[int]  # the events that have a box in more than one component


def draw(graph: CausalGraph) -> Drawing:
    wholes = _connected(dict(enumerate(graph.merged_links)))
    wholes.sort(key=lambda links: -len(_chains(links)))
    components = [
        _lay_out([graph.merged_events[chain] for chain in sorted(_chains(part))], part)
        for whole in wholes
        for part in _parts(whole)
    ]
    drawn = Counter(box.event.id for component in components for box in component.boxes)
    return _pack(components, {chain for chain, times in drawn.items() if times > 1})


def _chains(links: dict[int, Link]) -> set[int]:
    return {end.chain for link in links.values() for end in (link.cause, link.effect)}


def _connected(links: dict[int, Link]) -> list[dict[int, Link]]:
    joined = nx.utils.UnionFind()
    for link in links.values():
        joined.union(link.cause.chain, link.effect.chain)
    components: dict[int, dict[int, Link]] = defaultdict(dict)
    for number, link in links.items():
        components[joined[link.cause.chain]][number] = link
    return list(components.values())


def _parts(links: dict[int, Link]) -> Iterator[dict[int, Link]]:
    """A large component is cut in text order, and an event is drawn in each part that links it.

    Whole, it would be a tangle, and Graphviz's time grows far faster than its size.
    """
    if len(links) <= _MOST_LINKS_IN_COMPONENT:
        yield links
        return
    numbered = list(links.items())
    for start in range(0, len(numbered), _LINKS_IN_PART):
        yield from _connected(dict(numbered[start : start + _LINKS_IN_PART]))


def _pack(components: list[Component], repeated: set[int]) -> Drawing:
    """In rows that fill about a square, in the order given, which Graphviz would not keep."""
    area = sum(each.width * each.height for each in components)
    row_width = max([1.1 * sqrt(area), *(each.width for each in components)])
    placed = []
    x = y = width = height = 0.0
    for component in components:
        if x + component.width > row_width:
            x, y = 0, height
        placed.append(((x, y), component))
        x += component.width
        width, height = max(width, x), max(height, y + component.height)
    return Drawing(placed, width, height, repeated)


def _lay_out(events: list[MergedEvent], links: dict[int, Link]) -> Component:
    layout = AGraph(directed=True, rankdir="LR", nodesep=0.28, ranksep=0.6)
    layout.node_attr.update(shape="box", fixedsize="true", label="")
    labels = {event.id: _wrap(event) for event in events}
    sizes = {chain: _size(lines) for chain, lines in labels.items()}
    for chain, (width, height) in sizes.items():
        layout.add_node(chain, width=width / _PER_INCH, height=height / _PER_INCH)
    for link in links.values():
        tag = {} if link.polarity is Polarity.CAUSES else {"label": _ROOM_FOR_TAG}
        layout.add_edge(link.cause.chain, link.effect.chain, **tag)
    layout.layout("dot")
    left, bottom, right, top = map(float, layout.graph_attr["bb"].split(","))

    def point(position: str) -> Point:
        x, y = map(float, position.split(","))
        return round(x - left + _MARGIN, 1), round(top - y + _MARGIN, 1)

    boxes = [
        Box(event, labels[event.id], point(layout.get_node(event.id).attr["pos"]), *sizes[event.id])
        for event in events
    ]
    arrows = []
    for number, link in links.items():
        edge = layout.get_edge(link.cause.chain, link.effect.chain).attr
        points = [point(each) for each in edge["pos"].split() if not each.startswith("e,")]
        start, *rest = (f"{x},{y}" for x, y in points)
        path = f"M{start}C{' '.join(rest)}"
        arrows.append(Arrow(number, link, path, point(edge["lp"]) if edge["lp"] else None))
    return Component(boxes, arrows, right - left + 2 * _MARGIN, top - bottom + 2 * _MARGIN)


def _wrap(event: MergedEvent) -> list[Line]:
    before, trigger, after = map(writable, split_label(event))
    label = before + trigger + after
    texts = wrap(label, _LETTERS_IN_LINE) or [""]
    lines = []
    position = 0
    for text in texts[:_MOST_LINES]:
        position = label.index(text, position)
        start, end = (max(len(part) - position, 0) for part in (before, before + trigger))
        lines.append((text[:start], text[start:end], text[end:]))
        position += len(text)
    if len(texts) > _MOST_LINES:
        lines[-1] = (lines[-1][0], lines[-1][1], lines[-1][2] + "…")
    return lines


def _size(lines: list[Line]) -> tuple[int, int]:
    letters = max(6, *(cell_len("".join(line)) for line in lines))
    return round(letters * _LETTER_WIDTH) + 2 * _PADDING, len(lines) * LINE_HEIGHT + 2 * _PADDING
