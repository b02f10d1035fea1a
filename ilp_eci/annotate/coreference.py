"""Event coreference: which mentions speak of the same event."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from heapq import heappop, heappush

import numpy as np
from scipy.cluster.hierarchy import DisjointSet, fcluster, linkage

from ilp_eci.arrays import Floats
from ilp_eci.blocks import numbered
from ilp_eci.document import Document
from ilp_eci.errors import InputError
from ilp_eci.example import Example
from ilp_eci.groups import tied_groups
from ilp_eci.pairs import ALL_PAIRS_UP_TO, Pairs
from ilp_eci.structure import Coreference


def from_labels(labels: Iterable[Hashable], confidence: Floats | None = None) -> Coreference:
    """Mentions with equal labels corefer."""
    return Coreference(numbered(labels)[1], confidence)


def from_gold(example: Example) -> Coreference:
    if example.gold.chains is None:
        raise InputError(f"{example.document.id} has no labelled coreference.")
    return from_labels(example.gold.chains.tolist())


def by_lemma(document: Document) -> Coreference:
    return from_labels(head.lemma for head in document.heads)


class LemmaResolver:
    def resolve(self, document: Document) -> Coreference:
        return by_lemma(document)


def by_confidence(document: Document, confidence: Floats, threshold: float = 0.5) -> Coreference:
    """Average-link clustering: chains merge while their mean confidence is above `threshold`."""
    if not len(confidence):
        return from_labels(range(len(document.mentions)), confidence)
    if len(document.mentions) > ALL_PAIRS_UP_TO:
        return from_labels(_merge_sparse(document.pairs, confidence, threshold), confidence)
    tree = linkage(1 - confidence.astype(np.float64), method="average")
    return from_labels(fcluster(tree, 1 - threshold, "distance").tolist(), confidence)


def _merge_sparse(pairs: Pairs, confidence: Floats, threshold: float) -> list[int]:
    """The same, where few mentions are pairs. The mean is over those that are."""
    # Chains form only inside the groups that confident pairs hold together.
    sure = confidence > threshold
    groups = tied_groups(
        pairs.mention_count, [np.column_stack([pairs.first[sure], pairs.second[sure]])]
    )
    inside = np.flatnonzero(groups[pairs.first] == groups[pairs.second])
    # Between each two chains: the sum of their pairs' confidences, and the count.
    ties: dict[int, dict[int, tuple[float, int]]] = defaultdict(dict)
    queue: list[tuple[float, int, int, tuple[float, int]]] = []
    for (one, other), value in zip(pairs.subset(inside), confidence[inside].tolist(), strict=True):
        ties[one][other] = ties[other][one] = value, 1
        heappush(queue, (-value, one, other, (value, 1)))
    chains = DisjointSet(range(pairs.mention_count))
    while queue and -queue[0][0] > threshold:
        _, kept, gone, tie = heappop(queue)
        if ties[kept].get(gone) != tie:
            continue
        if len(ties[kept]) < len(ties[gone]):
            kept, gone = gone, kept
        chains.merge(kept, gone)
        for third, (total, count) in ties.pop(gone).items():
            del ties[third][gone]
            if third != kept:
                own_total, own_count = ties[kept].get(third, (0.0, 0))
                ties[kept][third] = ties[third][kept] = tie = total + own_total, count + own_count
                heappush(queue, (-tie[0] / tie[1], kept, third, tie))
    return [chains[mention] for mention in range(pairs.mention_count)]
