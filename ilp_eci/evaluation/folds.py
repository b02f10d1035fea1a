"""Dividing a corpus into training and test parts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ilp_eci.corpora.corpus import Corpus
from ilp_eci.errors import InputError
from ilp_eci.options import Split

FOLDS = 5


@dataclass(frozen=True)
class Fold:
    """Document ids."""

    training: frozenset[str]
    development: frozenset[str]
    test: frozenset[str]
    # The corpus's coreference-only texts that this fold may learn from.
    coreference: frozenset[str]


def make_folds(corpus: Corpus, split: Split, seed: int = 0) -> list[Fold]:
    texts = [text for text in corpus.texts if text.topic not in corpus.development_topics]
    if split is Split.DEVELOPMENT:
        tests = [{text.id for text in corpus.texts} - {text.id for text in texts}]
    elif split is Split.TOPIC:
        topics = sorted({text.topic for text in texts}, key=int)
        parts = _divide(topics, "topics")
        tests = [{text.id for text in texts if text.topic in part} for part in parts]
    else:
        # RandomState's stream, unlike Generator's, is frozen across NumPy versions.
        order = np.random.RandomState(seed).permutation(len(texts))
        tests = _divide([texts[index].id for index in order], "documents")
    if not texts or not all(tests):
        raise InputError(f"{corpus.name} needs both development topics and other topics.")
    return [_fold(corpus, frozenset(test), split) for test in tests]


def _divide(names: Sequence[str], unit: str) -> list[set[str]]:
    if len(names) < FOLDS:
        raise InputError(f"{FOLDS} folds need {FOLDS} {unit}, and the corpus has {len(names)}.")
    return [set(part.tolist()) for part in np.array_split(names, FOLDS)]


def _fold(corpus: Corpus, test: frozenset[str], split: Split) -> Fold:
    rest = [text for text in corpus.texts if text.id not in test]
    development = frozenset(text.id for text in rest if text.topic in corpus.development_topics)
    test_topics = {text.topic for text in corpus.texts if text.id in test}
    closed = corpus.development_topics | (set() if split is Split.DOCUMENT else test_topics)
    return Fold(
        training=frozenset(text.id for text in rest) - development,
        development=development,
        test=test,
        coreference=frozenset(t.id for t in corpus.coreference_texts if t.topic not in closed),
    )
