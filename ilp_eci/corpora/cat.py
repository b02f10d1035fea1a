"""The XML of the CAT annotation tool: that of ECB+, EventStoryLine and Causal-TimeBank."""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from ilp_eci.corpora.corpus import LabelledEvent
from ilp_eci.corpora.detokenize import detokenize
from ilp_eci.corpora.markup import Element
from ilp_eci.document import Span
from ilp_eci.errors import InputError
from ilp_eci.limits import check_events, check_length

_LINK_TAGS = "CLINK", "PLOT_LINK"


@dataclass(frozen=True)
class CatFile:
    text: str
    sentences: tuple[Span, ...]
    sentence_numbers: tuple[int, ...]  # what the file calls each of `sentences`
    events: tuple[LabelledEvent, ...]
    # The causal links: the places of source and target in `events`, or None for what is no event.
    links: tuple[tuple[int | None, int | None], ...]


def read_cat(root: Element, name: str, dropped: Counter[str]) -> CatFile:
    check_length(name, "".join(token.text or "" for token in root.iterfind("token")))
    try:
        found = _read(root, dropped)
    except (KeyError, ValueError) as error:
        raise InputError(f"{name} is not a CAT document: {error} is missing or wrong.") from error
    check_events(name, len(found.events))
    return found


def _read(root: Element, dropped: Counter[str]) -> CatFile:
    text = ""
    sentences: list[Span] = []
    numbers: list[int] = []
    places: dict[str, tuple[Span, int]] = {}
    if root.find("token") is None:
        raise KeyError("token")
    for number, group in groupby(root.iterfind("token"), lambda token: token.attrib["sentence"]):
        tokens = [token for token in group if (token.text or "").strip()]
        if not (words := [" ".join(token.text.split()) for token in tokens]):
            continue
        if number == "0" and words[0].lower().startswith(("http", "www")):
            dropped["first sentences that are the article's web address"] += 1
            continue
        sentence, spans = detokenize(words, len(text))
        for token, span in zip(tokens, spans, strict=True):
            if _id(token, "t_id") in places:
                raise ValueError(f"the id of the second token {_id(token, 't_id')!r}")
            places[_id(token, "t_id")] = span, len(sentences)
        sentences.append((len(text), len(text) + len(sentence)))
        numbers.append(int(number))
        text += sentence + "\n"

    marked = _read_events(root, places, dropped)
    events = sorted(set(marked.values()), key=lambda event: event.pieces)
    position = {event: index for index, event in enumerate(events)}

    def end(link: Element, tag: str) -> int | None:
        found = link.find(tag)
        event = None if found is None else marked.get(_id(found, "m_id"))
        return None if event is None else position[event]

    links = tuple(
        (end(link, "source"), end(link, "target"))
        for link in root.iterfind("Relations/*")
        if link.tag in _LINK_TAGS
    )
    return CatFile(text, tuple(sentences), tuple(numbers), tuple(events), links)


def _read_events(
    root: Element, places: dict[str, tuple[Span, int]], dropped: Counter[str]
) -> dict[str, LabelledEvent]:
    """By the id of their markable."""
    chain_of = {
        _id(source, "m_id"): f"chain {_id(relation, 'r_id')}"
        for relation in root.iterfind("Relations/*")
        if relation.tag.endswith("_COREF")
        for source in relation.iterfind("source")
    }
    by_key: dict[str, LabelledEvent] = {}
    marked = {}
    for markable in root.iterfind("Markables/*"):
        if markable.tag != "EVENT" and "ACTION" not in markable.tag:
            continue
        anchors = sorted((_id(anchor, "t_id") for anchor in markable), key=places.__getitem__)
        id, key = _id(markable, "m_id"), "_".join(anchors)
        if not anchors:
            dropped["event markables without words, which only name a chain"] += 1
            continue
        if id in marked:
            raise ValueError(f"the id of the second event {id!r}")
        if key in by_key:
            dropped["repeats of an event"] += 1
        kind = markable.get("class", "") if markable.tag == "EVENT" else markable.tag
        pieces = tuple(places[anchor][0] for anchor in anchors)
        event = LabelledEvent(key, kind, pieces, places[anchors[0]][1], chain_of.get(id, key))
        marked[id] = by_key.setdefault(key, event)
    return marked


def _id(element: Element, attribute: str) -> str:
    """Causal-TimeBank writes a plain `id` for each of t_id, m_id and r_id."""
    return element.get("id") or element.attrib[attribute]
