"""How graphs are judged against each kind of label."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from experiments.shipped.causal_news import Sentence
from ilp_eci.corpora.corpus import LabelledText
from ilp_eci.document import Document, Span
from ilp_eci.evaluation.metrics import Counts
from ilp_eci.example import Example
from ilp_eci.graph import CausalGraph, Event, Link, Polarity


@dataclass(frozen=True)
class Judged:
    """Counts, and each link's confidence with whether it was right."""

    figures: dict[str, object]
    links: list[tuple[float, bool]]


def asserted(graph: CausalGraph) -> list[Link]:
    return [link for link in graph.links if link.polarity is Polarity.CAUSES]


def overlaps(event: Event, span: Span) -> bool:
    return event.start < span[1] and span[0] < event.end


def judge_news(sentences: Sequence[Sentence], graphs: Iterable[CausalGraph]) -> Judged:
    found, links, causal = [], [], Counts()
    for sentence, graph in zip(sentences, graphs, strict=True):
        fits = [
            [overlaps(link.cause, c) and overlaps(link.effect, e) for c, e in sentence.relations]
            for link in asserted(graph)
        ]
        found += [any(row[n] for row in fits) for n in range(len(sentence.relations))]
        links += [(k.confidence, any(row)) for k, row in zip(asserted(graph), fits, strict=True)]
        causal += Counts(bool(fits and sentence.relations), bool(fits), bool(sentence.relations))
    figures = {
        "relations found": share(found),
        "links that are a relation": share([right for _, right in links]),
        "sentences, P/R/F1": str(causal),
    }
    return Judged(figures, links)


def judge_given_events(texts: Sequence[LabelledText], graphs: Iterable[CausalGraph]) -> Judged:
    """Over all pairs, without direction."""
    links = []
    for text, graph in zip(texts, graphs, strict=True):
        gold = {frozenset(text.events[n].pieces[0] for n in pair) for pair in text.links}
        links += [
            (k.confidence, frozenset((e.start, e.end) for e in (k.cause, k.effect)) in gold)
            for k in asserted(graph)
        ]
    counts = Counts(sum(r for _, r in links), len(links), sum(len(text.links) for text in texts))
    return Judged({"P/R/F1": str(counts)}, links)


def judge_cases(cases: Sequence[dict], graphs: Iterable[CausalGraph]) -> dict[str, object]:
    """A case names its events by words, and a link between their chains meets it."""
    found, wrongly, failed = [], [], []
    for case, graph in zip(cases, graphs, strict=True):
        ends = {(link.cause.chain, link.effect.chain) for link in asserted(graph)}
        hits = [
            _joined(graph, ends, cause, effect) and not _joined(graph, ends, effect, cause)
            for cause, effect in case["links"]
        ]
        slips = [
            _joined(graph, ends, a, b) or _joined(graph, ends, b, a) for a, b in case["not_links"]
        ]
        found, wrongly = found + hits, wrongly + slips
        if not all(hits) or any(slips):
            failed.append(case["id"])
    return {"links found": share(found), "non-links asserted": share(wrongly), "failed": failed}


def _joined(graph: CausalGraph, ends: set[tuple[int, int]], cause: str, effect: str) -> bool:
    spans = (re.search(rf"\b{re.escape(word)}\b", graph.text).span() for word in (cause, effect))
    causes, effects = ([e.chain for e in graph.events if overlaps(e, span)] for span in spans)
    return any((one, other) in ends for one in causes for other in effects)


def judge_detection(example: Example, detected: Document) -> Counts:
    """Tokens, in the checked sentences."""
    found, gold = (
        {t for m in each.mentions if m.sentence in example.gold.checked_sentences for t in m.tokens}
        for each in (detected, example.document)
    )
    return Counts(len(found & gold), len(found), len(gold))


def share(flags: Sequence[bool]) -> str:
    return f"{100 * sum(flags) / max(len(flags), 1):.1f}% of {len(flags)}"
