"""Causal potential (Beamer and Girju 2009): how often, and in which order, two events meet."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ilp_eci.arrays import Floats, Ints
from ilp_eci.blocks import Numbers, numbered
from ilp_eci.document import Document


@dataclass(frozen=True)
class Cooccurrence:
    """Counts of each lemma, and of each "earlier<TAB>later" that shares a sentence."""

    counts: Counter[str]

    @classmethod
    def of(cls, documents: Iterable[Document]) -> "Cooccurrence":
        counts: Counter[str] = Counter()
        for document in documents:
            lemmas = [head.lemma for head in document.heads]
            counts.update(lemmas)
            within = document.pairs.subset(np.flatnonzero(document.pairs.intra))
            counts.update(f"{lemmas[i]}\t{lemmas[j]}" for i, j in within)
            counts[""] += len(lemmas)
        return cls(counts)

    def __sub__(self, other: "Cooccurrence") -> "Cooccurrence":
        return Cooccurrence(self.counts - other.counts)

    def features(self, document: Document) -> Iterator[Numbers]:
        """The document's own sentences count too. They are input, not labels."""
        lemmas, numbers = numbered(head.lemma for head in document.heads)
        first, second = numbers[document.pairs.first], numbers[document.pairs.second]
        place, size = {lemma: number for number, lemma in enumerate(lemmas)}, len(lemmas)
        known = [
            (place[lemma] * size + place[later], self._followers[lemma][later])
            for lemma in place.keys() & self._followers.keys()
            for later in self._followers[lemma].keys() & place.keys()
        ]
        keys, counts = np.array(known, dtype=np.int64).reshape(-1, 2).T
        own = (first * size + second)[document.pairs.intra]
        # The last key is past every other, so that a search always lands somewhere.
        keys, slots = np.unique_inverse(np.concatenate([keys, own, [size * size]]))
        counts = np.bincount(slots, np.concatenate([counts, np.ones_like(own), [0]]))

        def count(earlier: Ints, later: Ints) -> Floats:
            slot = np.searchsorted(keys, earlier * size + later)
            return counts[slot] * (keys[slot] == earlier * size + later)

        ahead, behind = count(first, second), count(second, first)
        alone = np.bincount(numbers) + [self.counts.get(lemma, 0) for lemma in lemmas]
        total, together = len(numbers) + self.counts.get("", 0), ahead + behind
        # Scaled to about the range of the other features, which share one penalty.
        pmi = np.log(together.clip(min=1) * total / (alone[first] * alone[second])) / np.log(total)
        order = (ahead - behind) / (together + 2)
        yield Numbers.of(
            {"pmi": pmi * (together > 0), "order": order, "never together": together == 0}
        )

    @cached_property
    def _followers(self) -> dict[str, dict[str, int]]:
        followers: dict[str, dict[str, int]] = {}
        for key, count in self.counts.items():
            earlier, is_pair, later = key.partition("\t")
            if is_pair:
                followers.setdefault(earlier, {})[later] = count
        return followers
