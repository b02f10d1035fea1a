"""What is kept of a frozen encoder's pass over a document."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ilp_eci.arrays import Floats, Ints
from ilp_eci.document import Mention

# Given the token indices of a window's words and their vectors, the mentions among them.
MentionFinder = Callable[[Ints, Floats], Sequence[Mention]]


@dataclass(frozen=True)
class Reading:
    """Half-precision arrays, for W words that were read and N mentions."""

    positions: Ints  # [W], rising: the token index of each word
    words: Floats  # [W, d]
    mentions: Floats  # [N, d]
    attention: Floats  # [pairs, 2 × layers × heads]: from each mention to the other
    similarity: Floats  # [pairs, 3 × (layers + 1)]: of the mentions, their heads, their sentences

    def rows(self, tokens: Ints | list[int]) -> Ints:
        return np.searchsorted(self.positions, tokens)
