"""Event coreference: which mentions speak of the same event."""

from collections.abc import Hashable, Iterable

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from ilp_eci.blocks import numbered
from ilp_eci.document import Document, Floats
from ilp_eci.errors import InputError
from ilp_eci.example import Example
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
    tree = linkage(1 - confidence.astype(np.float64), method="average")
    return from_labels(fcluster(tree, 1 - threshold, "distance").tolist(), confidence)
