"""What the ILP knows of a document. It holds no words to learn from and no labels."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from ilp_eci.arrays import Floats, Ints, Mask
from ilp_eci.pairs import Pairs


@dataclass(frozen=True)
class Coreference:
    chains: Ints  # per mention, numbered from 0 in order of first appearance
    confidence: Floats | None = None  # per pair, where the resolver has one


class Sense(StrEnum):
    CAUSE = "contingency.cause"
    CONDITION = "contingency.condition"
    COMPARISON = "comparison"
    TEMPORAL = "temporal"


@dataclass(frozen=True)
class MentionRelation:
    """A discourse relation, with the mentions in its two arguments."""

    sense: Sense
    connective: str
    arg1: tuple[int, ...]
    arg2: tuple[int, ...]


@dataclass(frozen=True)
class Structure:
    """Per mention: its chain, and whether it is in the paper's sets Λ and S."""

    pairs: Pairs
    chains: Ints
    main: Mask
    syntactic: Mask
    relations: tuple[MentionRelation, ...] = ()

    @property
    def sentences(self) -> Ints:
        """Per mention: the paper's d."""
        return self.pairs.sentences

    @cached_property
    def opening(self) -> Mask:
        """The set F. URLs and datelines have no events, so they never count as the opening."""
        return self.sentences == self.sentences[:1]

    @cached_property
    def coreferent(self) -> Mask:
        return self.chains[self.pairs.first] == self.chains[self.pairs.second]

    @cached_property
    def chain_pairs(self) -> Ints:
        """Per pair, a number that it shares with the other pairs of the same two chains."""
        one, other = self.chains[self.pairs.first], self.chains[self.pairs.second]
        return np.minimum(one, other) * len(self.chains) + np.maximum(one, other)

    @cached_property
    def mappable(self) -> Mask:
        """The set M: pairs whose two chains meet in some sentence."""
        return np.isin(self.chain_pairs, self.chain_pairs[self.pairs.intra])
