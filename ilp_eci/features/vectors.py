"""Distances between the embeddings of two head words."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from ilp_eci.arrays import Floats
from ilp_eci.blocks import Numbers
from ilp_eci.document import Document
from ilp_eci.errors import InputError
from ilp_eci.linear import unit_length

# Words to [words, width], with zeros for an unknown word.
WordVectors = Callable[[Sequence[str]], Floats]


def read_vectors(path: Path) -> WordVectors:
    """A GloVe or word2vec text file, or a binary word2vec file named *.bin or *.bin.gz."""
    from gensim.models import KeyedVectors

    if not path.is_file():
        raise InputError(f"{path}: no such file of word vectors.")
    binary = ".bin" in path.suffixes
    try:
        table = KeyedVectors.load_word2vec_format(
            str(path.resolve()), binary=binary, no_header=not binary and not _has_header(path)
        )
    except (OSError, ValueError, EOFError, TypeError) as error:
        raise InputError(f"{path} is not a GloVe or word2vec file ({error}).") from error
    unknown = np.zeros(table.vector_size)
    return lambda words: np.array([table[word] if word in table else unknown for word in words])  # noqa: SIM401


def _has_header(path: Path) -> bool:
    """word2vec starts with two counts; GloVe starts with its first word."""
    from gensim.utils import open as open_compressed

    with open_compressed(str(path.resolve()), "rb") as stream:
        return len(stream.readline().split()) == 2


def distances(document: Document, vectors: WordVectors) -> Iterator[Numbers]:
    words = [head.text.lower() for head in document.heads]
    unit = unit_length(vectors(words).astype(np.float64))
    # Near 0 the root magnifies rounding, which differs with the number of threads.
    cosine = (1 - document.pairs.products(unit)).round(12)
    euclidean = np.sqrt(2 * cosine.clip(min=0))
    yield Numbers.of({"cosine distance": cosine, "euclidean distance": euclidean})
