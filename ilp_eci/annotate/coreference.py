"""Event coreference: which mentions speak of the same event."""

from collections.abc import Hashable, Iterable

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from ilp_eci.document import Document, Floats
from ilp_eci.structure import Coreference


def from_labels(labels: Iterable[Hashable], confidence: Floats | None = None) -> Coreference:
    """Mentions with equal labels corefer."""
    numbers: dict[Hashable, int] = {}
    chains = [numbers.setdefault(label, len(numbers)) for label in labels]
    return Coreference(np.array(chains, dtype=np.int64), confidence)


def by_lemma(document: Document) -> Coreference:
    return from_labels(head.lemma for head in document.heads)


class LemmaResolver:
    def resolve(self, document: Document) -> Coreference:
        return by_lemma(document)


def by_confidence(document: Document, confidence: Floats, threshold: float = 0.5) -> Coreference:
    """Average-link clustering: chains merge while their mean confidence is above `threshold`."""
    if not len(confidence):
        return from_labels(range(len(document.mentions)), confidence)
    tree = linkage(1 - confidence.astype(np.float64), method="average")
    return from_labels(fcluster(tree, 1 - threshold, "distance").tolist(), confidence)
