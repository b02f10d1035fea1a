"""The chosen feature groups of a document's pairs, as one sparse matrix."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

from scipy.sparse import csr_array

from ilp_eci.annotate.parsing import word_vectors
from ilp_eci.document import Document
from ilp_eci.features import lexical, syntax, vectors
from ilp_eci.features.potential import Cooccurrence
from ilp_eci.linear import Features, encode
from ilp_eci.options import FeatureGroup


def _wordnet(document: Document) -> Iterator[Features]:
    # NLTK is slow to import, and the shipped model does without it.
    from ilp_eci.features.wordnet import similarities

    return similarities(document)


class Extractor:
    def __init__(self, groups: Iterable[FeatureGroup], vectors_file: Path | None = None) -> None:
        self.groups, self.vectors_file = tuple(groups), vectors_file
        lookup = vectors.read_vectors(vectors_file) if vectors_file else word_vectors
        available: dict[FeatureGroup, Callable[[Document], Iterator[Features]]] = {
            FeatureGroup.WORDS: lexical.words,
            FeatureGroup.MATCHES: lexical.matches,
            FeatureGroup.WORDNET: _wordnet,
            FeatureGroup.VECTORS: partial(vectors.distances, vectors=lookup),
            FeatureGroup.MODIFIERS: lexical.modifiers,
            FeatureGroup.ARGUMENTS: lexical.arguments,
            FeatureGroup.PATHS: syntax.paths,
            FeatureGroup.TAGS: syntax.tags,
            FeatureGroup.CUES: syntax.cues,
        }
        self._fixed_groups = [available[group] for group in self.groups if group in available]
        # Only causal potential depends on the training set. The rest serves every fold.
        self._fixed_rows: WeakKeyDictionary[Document, csr_array] = WeakKeyDictionary()

    def rows(self, document: Document, seen: Cooccurrence) -> csr_array:
        if not len(document.pairs):
            return encode([])
        if document not in self._fixed_rows:
            merged: list[Features] = [{} for _ in document.pairs]
            for group in self._fixed_groups:
                for row, features in zip(merged, group(document), strict=True):
                    row.update(features)
            self._fixed_rows[document] = encode(merged)
        if FeatureGroup.POTENTIAL in self.groups:
            return self._fixed_rows[document] + encode(seen.features(document))
        return self._fixed_rows[document]
