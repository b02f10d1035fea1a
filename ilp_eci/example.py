"""Gold labels. They live beside a `Document`, never in it, so a leak takes a deliberate act."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ilp_eci.arrays import Ints, Mask
from ilp_eci.document import Document


@dataclass(frozen=True)
class Gold:
    linked: Mask  # per pair
    direction: Ints  # per pair: 1 the first causes the second, -1 the reverse, 0 not labelled
    chains: Ints | None  # per mention, where they are labelled: equal numbers corefer
    # Links on mentions that the mention set leaves out. They still count against recall.
    excluded_intra: int = 0
    excluded_cross: int = 0
    # Sentences whose events and coreference were labelled in full.
    checked_sentences: frozenset[int] = frozenset()
    # Per pair: the place of a link's `Polarity`, and -1 where none is labelled.
    polarity: Ints | None = None
    # Per pair: neither a link nor a non-link, as far as the labels say.
    unsure: Mask | None = None
    # From a corpus that links more freely than the others beside it, and than its model should.
    generous: bool = False

    @property
    def labelled(self) -> Mask:
        return np.ones_like(self.linked) if self.unsure is None else ~self.unsure

    @property
    def link_count(self) -> int:
        return int(self.linked.sum()) + self.excluded_intra + self.excluded_cross

    def of_pairs(self, pairs: Ints) -> "Gold":
        """The labels of some pairs, and no chains."""
        return replace(
            self,
            linked=self.linked[pairs],
            direction=self.direction[pairs],
            chains=None,
            polarity=None if self.polarity is None else self.polarity[pairs],
            unsure=None if self.unsure is None else self.unsure[pairs],
        )


@dataclass(frozen=True, eq=False)
class Example:
    document: Document
    gold: Gold
    topic: str

    @property
    def intra_only(self) -> bool:
        """Whether its labels speak only of pairs inside a sentence."""
        unsure = self.gold.unsure
        return unsure is not None and np.array_equal(unsure, ~self.document.pairs.intra)


@dataclass(frozen=True)
class Material:
    """All that one model may learn from."""

    training: Sequence[Example]
    # For choosing among epochs.
    development: Sequence[Example] = ()
    # Labelled with events and coreference, but not with links.
    coreference: Sequence[Example] = ()
    # Whether the model will meet the training topics again, as in a split by document.
    same_stories: bool = False

    @property
    def intra_only(self) -> bool:
        return all(example.intra_only for example in self.training)

    @property
    def with_chains(self) -> list[Example]:
        return [e for e in (*self.training, *self.coreference) if e.gold.chains is not None]
