"""Causal potential (Beamer and Girju 2009): how often, and in which order, two events meet."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import log

from ilp_eci.document import Document
from ilp_eci.linear import Features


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
            counts.update(
                f"{lemmas[i]}\t{lemmas[j]}"
                for (i, j), intra in zip(document.pairs, document.pairs.intra, strict=True)
                if intra
            )
            counts[""] += len(lemmas)
        return cls(counts)

    def __sub__(self, other: "Cooccurrence") -> "Cooccurrence":
        return Cooccurrence(self.counts - other.counts)

    def features(self, document: Document) -> Iterator[Features]:
        """The document's own sentences count too. They are input, not labels."""
        own = Cooccurrence.of([document]).counts

        def count(key: str) -> int:
            return self.counts.get(key, 0) + own.get(key, 0)

        lemmas = [head.lemma for head in document.heads]
        alone, total = [count(lemma) for lemma in lemmas], count("")
        for i, j in document.pairs:
            ahead = count(f"{lemmas[i]}\t{lemmas[j]}")
            behind = count(f"{lemmas[j]}\t{lemmas[i]}")
            if ahead + behind:
                # Scaled to about the range of the other features, which share one penalty.
                pmi = log((ahead + behind) * total / (alone[i] * alone[j])) / log(total)
                yield {"pmi": pmi, "order": (ahead - behind) / (ahead + behind + 2)}
            else:
                yield {"never together": 1.0}
