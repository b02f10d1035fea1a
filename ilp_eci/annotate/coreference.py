"""Event coreference: which mentions speak of the same event."""

from collections.abc import Hashable, Iterable

import numpy as np

from ilp_eci.document import Document, Floats
from ilp_eci.structure import Coreference


def from_labels(labels: Iterable[Hashable], confidence: Floats | None = None) -> Coreference:
    """Mentions with equal labels corefer."""
    numbers: dict[Hashable, int] = {}
    chains = [numbers.setdefault(label, len(numbers)) for label in labels]
    return Coreference(np.array(chains, dtype=np.int64), confidence)


def by_lemma(document: Document) -> Coreference:
    return from_labels(head.lemma for head in document.heads)
