"""The chosen feature groups of a document's pairs."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial, reduce
from operator import add
from pathlib import Path
from weakref import WeakKeyDictionary

from scipy.sparse import csr_array

from ilp_eci.annotate.parsing import word_vectors
from ilp_eci.blocks import Block
from ilp_eci.document import Document
from ilp_eci.features import lexical, syntax, vectors
from ilp_eci.features.potential import Cooccurrence
from ilp_eci.linear import Design
from ilp_eci.options import FeatureGroup


def _wordnet(document: Document) -> Iterator[Block]:
    # NLTK is slow to import, and the shipped model does without it.
    from ilp_eci.features.wordnet import similarities

    return similarities(document)


class Extractor:
    def __init__(self, groups: Iterable[FeatureGroup], vectors_file: Path | None = None) -> None:
        self.groups, self.vectors_file = tuple(groups), vectors_file
        lookup = vectors.read_vectors(vectors_file) if vectors_file else word_vectors
        available: dict[FeatureGroup, Callable[[Document], Iterator[Block]]] = {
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
        self._fixed: WeakKeyDictionary[Document, Design] = WeakKeyDictionary()

    def designs(self, document: Document, seen: Cooccurrence) -> list[Design]:
        size = len(document.pairs)
        if not size:
            return [Design(0, [])]
        if document not in self._fixed:
            blocks = (block for group in self._fixed_groups for block in group(document))
            self._fixed[document] = Design(size, blocks)
        if FeatureGroup.POTENTIAL in self.groups:
            return [self._fixed[document], Design(size, seen.features(document))]
        return [self._fixed[document]]

    def rows(self, document: Document, seen: Cooccurrence) -> csr_array:
        return reduce(add, (design.matrix for design in self.designs(document, seen)))
