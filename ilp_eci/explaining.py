"""From a decision on pairs to the graph that a reader sees."""

import numpy as np

from ilp_eci.annotate.labels import label
from ilp_eci.decision import Decision
from ilp_eci.document import Document
from ilp_eci.graph import CausalGraph, Event, Link, Polarity
from ilp_eci.structure import Structure


def build_graph(document: Document, structure: Structure, decision: Decision) -> CausalGraph:
    text, pairs, scores = document.text, document.pairs, decision.scores
    events = [
        Event(index, m.start, m.end, text[m.start : m.end], m.sentence, chain, label(document, m))
        for index, (m, chain) in enumerate(
            zip(document.mentions, structure.chains.tolist(), strict=True)
        )
    ]
    causes = np.where(decision.forward, pairs.first, pairs.second)
    effects = np.where(decision.forward, pairs.second, pairs.first)
    links = [
        Link(
            events[causes[pair]],
            events[effects[pair]],
            round(float(scores.link[pair]), 4),
            reasons,
            list(Polarity)[0 if scores.polarity is None else scores.polarity[pair].argmax()],
        )
        for pair, reasons in decision.reasons(document).items()
    ]
    links, sentences = _without_echoes(document, links), document.sentence_spans
    return CausalGraph(document.id, text, events, links, sentences, str(decision.status))


def _without_echoes(document: Document, links: list[Link]) -> list[Link]:
    """If "soaring costs" cause something, that is one link, though both words are events."""
    at_token = {mention.head: index for index, mention in enumerate(document.mentions)}
    modified = {
        index: at_token[head.head]
        for index, head in enumerate(document.heads)
        if head.dep in {"amod", "compound"} and head.head in at_token
    }
    ends = {(link.cause.id, link.effect.id, link.polarity) for link in links}
    return [
        link
        for link in links
        if (modified.get(link.cause.id), link.effect.id, link.polarity) not in ends
        and (link.cause.id, modified.get(link.effect.id), link.polarity) not in ends
    ]
