"""The pairs of mentions that can be links."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ilp_eci.arrays import Floats, Ints, Mask, runs

# In an article, every two mentions are a pair. In a longer text, that would cost N².
ALL_PAIRS_UP_TO = 300
REACH = 60
_FAR_NAMESAKES = 3


class Pairs:
    """Unordered pairs of mentions, sorted. Everything about pairs is a vector in this order."""

    def __init__(self, sentences: Ints, first: Ints, second: Ints) -> None:
        self.sentences, self.mention_count = sentences, len(sentences)
        self.first, self.second = first, second
        self.distance: Ints = np.abs(sentences[first] - sentences[second])
        self.intra: Mask = self.distance == 0
        # The last key is past every pair, so that a search always lands somewhere.
        self._keys = np.append(first * len(sentences) + second, len(sentences) ** 2)

    @classmethod
    def all(cls, sentences: Ints) -> "Pairs":
        return cls(sentences, *np.triu_indices(len(sentences), k=1))

    @classmethod
    def nearby(cls, sentences: Ints, lemmas: Sequence[str]) -> "Pairs":
        """Those within REACH mentions, and a few farther ones that could be of one event."""
        count = len(sentences)
        first, second = runs(np.arange(count) + 1, np.minimum(np.arange(count) + REACH, count))
        earlier: dict[str, list[int]] = defaultdict(list)
        far = []
        for mention, lemma in enumerate(lemmas):
            beyond = bisect_right(earlier[lemma], mention - REACH)
            namesakes = earlier[lemma][max(beyond - _FAR_NAMESAKES, 0) : beyond]
            far += [other * count + mention for other in namesakes]
            earlier[lemma].append(mention)
        keys = np.sort(np.append(first * count + second, np.array(far, dtype=np.int64)))
        return cls(sentences, *np.divmod(keys, count))

    def __len__(self) -> int:
        return len(self.first)

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return zip(self.first.tolist(), self.second.tolist(), strict=True)

    def subset(self, pairs: Ints) -> "Pairs":
        """`pairs` must rise."""
        return Pairs(self.sentences, self.first[pairs], self.second[pairs])

    def number(self, one: ArrayLike, other: ArrayLike) -> Ints:
        """The pair of two mentions, in either order, or -1 if they are none. It broadcasts."""
        keys = np.minimum(one, other) * self.mention_count + np.maximum(one, other)
        place = np.searchsorted(self._keys, keys)
        return np.where(self._keys[place] == keys, place, -1)

    def ends_in(self, mentions: Mask) -> Ints:
        """How many of each pair's two ends are among `mentions`."""
        return mentions[self.first].astype(np.int64) + mentions[self.second]

    def between(self, some: ArrayLike, others: ArrayLike) -> Ints:
        """The pairs with one end in each group."""
        found = np.unique(self.number(np.asarray(some, int)[:, None], np.asarray(others, int)))
        return found[found >= 0]

    def partners(self, mentions: Ints) -> tuple[Ints, Ints]:
        """Each mention that one of these is paired with: its place in `mentions`, and the other."""
        ends = np.concatenate([self.second, self.first])
        order = np.argsort(ends, kind="stable")
        bounds = np.searchsorted(ends[order], np.arange(self.mention_count + 1))
        places, found = runs(bounds[mentions], bounds[mentions + 1])
        return places, np.concatenate([self.first, self.second])[order[found]]

    def triangles(self) -> Ints:
        """[T, 3]: the pairs ab, ac and bc of each three mentions that are all paired."""
        ab, ac = runs(np.arange(len(self)) + 1, np.searchsorted(self.first, self.first, "right"))
        bc = self.number(self.second[ab], self.second[ac])
        return np.column_stack([ab, ac, bc])[bc >= 0]

    def products(self, vectors: Floats) -> Floats:
        """From a vector for each mention, the dot product of each pair's two."""
        found = np.zeros(len(self), dtype=vectors.dtype)
        for start in range(0, self.mention_count, ALL_PAIRS_UP_TO):
            own = slice(*np.searchsorted(self.first, [start, start + ALL_PAIRS_UP_TO]))
            others, column = np.unique_inverse(self.second[own])
            block = vectors[start : start + ALL_PAIRS_UP_TO] @ vectors[others].T
            found[own] = block[self.first[own] - start, column]
        return found
