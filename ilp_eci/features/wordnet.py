"""Wu-Palmer similarity between the senses of two head words."""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from io import BytesIO

import nltk
import numpy as np
from nltk.corpus.reader.wordnet import Synset, WordNetCorpusReader
from nltk.data import FileSystemPathPointer, SeekableUnicodeStreamReader

from ilp_eci.arrays import Floats
from ilp_eci.blocks import Numbers, numbered
from ilp_eci.document import Document
from ilp_eci.pairs import ALL_PAIRS_UP_TO
from ilp_eci.resources import catalogue


class _VerifiedWordNet(WordNetCorpusReader):  # type: ignore[misc]
    """Reads the files that were verified, whatever else is on NLTK's data path."""

    def __init__(self) -> None:
        archive = catalogue.WORDNET.get()
        self._contents = catalogue.read_wordnet_files(archive)
        # NLTK opens a corpus only in a folder that is on its data path.
        nltk.data.path.append(str(archive.parent))
        with warnings.catch_warnings(action="ignore"):  # that other languages are missing
            super().__init__(FileSystemPathPointer(str(archive.parent)), None)

    def open(self, file: str) -> SeekableUnicodeStreamReader:
        return SeekableUnicodeStreamReader(BytesIO(self._contents[f"wordnet/{file}"]), "utf-8")

    def map_wn(self, version: str = "wordnet") -> None:
        """Only other languages need this map between versions."""


@cache
def wordnet() -> WordNetCorpusReader:
    return _VerifiedWordNet()


@cache
def _ancestors(synset: Synset) -> dict[Synset | None, tuple[int, int]]:
    """Each ancestor's distance and depth. None is a root above all, which verbs lack."""
    distances: dict[Synset, int] = {}
    for ancestor, distance in sorted(synset.hypernym_distances(), key=lambda found: -found[1]):
        distances[ancestor] = distance
    found = {ancestor: (steps, ancestor.max_depth() + 1) for ancestor, steps in distances.items()}
    return found | {None: (max(distances.values()) + 1, 1)}


def wu_palmer(synsets: Sequence[Synset]) -> Floats:
    """[S, S]: 2 depth / (both distances + 2 depth), at the common ancestor that gives the most.

    NLTK's method takes one pair at a time, and a corpus has millions.
    """
    below = defaultdict(list)
    for index, synset in enumerate(synsets):
        for ancestor, (distance, depth) in _ancestors(synset).items():
            below[ancestor, depth].append((index, distance))
    similarity = np.eye(len(synsets))
    for (_, depth), descendants in below.items():
        if len(descendants) > 1:
            members, distances = np.array(descendants).T
            block = np.ix_(members, members)
            through = 2 * depth / (distances[:, None] + distances + 2 * depth)
            similarity[block] = np.maximum(similarity[block], through)
    return similarity


def similarities(document: Document) -> Iterator[Numbers]:
    pairs = document.pairs
    senses = [wordnet().synsets(head.text) for head in document.heads]
    is_known = np.array([bool(own) for own in senses])
    known = pairs.ends_in(is_known) == 2
    found = np.zeros((3, len(pairs)))
    # A piece at a time, since the similarities of all senses are a square.
    for start in range(0, len(senses), ALL_PAIRS_UP_TO):
        own = np.flatnonzero(
            known & (start <= pairs.first) & (pairs.first < start + ALL_PAIRS_UP_TO)
        )
        if len(own):
            mentions, (one, other) = np.unique_inverse([pairs.first[own], pairs.second[own]])
            found[:, own] = _summaries([senses[mention] for mention in mentions])[:, one, other]
    mean, least, most = found
    yield Numbers.of(
        {"wup mean": mean, "wup min": least, "wup max": most, "not in wordnet": ~known}
    )


def _summaries(senses: Sequence[Sequence[Synset]]) -> Floats:
    """[3, N, N]: the mean, least and greatest similarity between two words' senses."""
    distinct, numbers = numbered(synset for own in senses for synset in own)
    similarity = wu_palmer(distinct)[np.ix_(numbers, numbers)]
    sizes = np.array(list(map(len, senses)))
    starts = sizes.cumsum() - sizes
    total, least, most = (
        reduction.reduceat(reduction.reduceat(similarity, starts, axis=0), starts, axis=1)
        for reduction in (np.add, np.minimum, np.maximum)
    )
    return np.stack([total / np.outer(sizes, sizes), least, most])
