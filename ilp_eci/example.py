"""Gold labels. They live beside a `Document`, never in it, so a leak takes a deliberate act."""

from dataclasses import dataclass

from ilp_eci.document import Document, Ints, Mask


@dataclass(frozen=True)
class Gold:
    linked: Mask  # per pair
    direction: Ints  # per pair: 1 the first causes the second, -1 the reverse, 0 not labelled
    chains: Ints  # per mention: equal numbers corefer
    # Links on mentions that the mention set leaves out. They still count against recall.
    excluded_intra: int = 0
    excluded_cross: int = 0
    # Sentences whose events and coreference were labelled in full.
    checked_sentences: frozenset[int] = frozenset()


@dataclass(frozen=True, eq=False)
class Example:
    document: Document
    gold: Gold
    topic: str
