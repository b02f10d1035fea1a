"""Dividing a corpus into training and test parts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ilp_eci.corpora.corpus import Corpus
from ilp_eci.errors import InputError, UsageError
from ilp_eci.options import Split


@dataclass(frozen=True)
class Fold:
    """Document ids."""

    training: frozenset[str]
    development: frozenset[str]
    test: frozenset[str]
    # The corpus's coreference-only texts that this fold may learn from.
    coreference: frozenset[str]


def make_folds(corpus: Corpus, split: Split, seed: int = 0) -> list[Fold]:
    if split not in corpus.splits:
        raise UsageError(
            f"{corpus.name} has no {split} split. Choose from: {', '.join(corpus.splits)}."
        )
    if split is Split.DEVELOPMENT and not corpus.development_topics:
        first = make_folds(corpus, corpus.splits[0], seed)[0]
        return [replace(first, development=frozenset(), test=first.development)]
    return [_fold(corpus, test, split, seed) for test in _test_parts(corpus, split, seed)]


def _test_parts(corpus: Corpus, split: Split, seed: int) -> list[frozenset[str]]:
    texts = [text for text in corpus.texts if text.topic not in corpus.development_topics]
    if split is Split.GIVEN and corpus.parts:
        return [corpus.parts.test]
    if split is Split.DEVELOPMENT:
        development = frozenset(text.id for text in corpus.texts) - {text.id for text in texts}
        if not texts or not development:
            raise InputError(f"{corpus.name} needs both development topics and other topics.")
        return [development]
    if split is Split.TOPIC:
        topics = sorted({text.topic for text in texts}, key=_numbers_first)
        parts = _divide(topics, corpus, "topics")
        return [frozenset(text.id for text in texts if text.topic in part) for part in parts]
    return _divide(_shuffled([text.id for text in texts], seed), corpus, "documents")


def _numbers_first(topic: str) -> tuple[bool, int, str]:
    """2, 10, then the topics that are words."""
    return not topic.isdecimal(), len(topic) if topic.isdecimal() else 0, topic


def _shuffled(names: Sequence[str], seed: int) -> list[str]:
    # RandomState's stream, unlike Generator's, is frozen across NumPy versions.
    return [names[index] for index in np.random.RandomState(seed).permutation(len(names))]


def _divide(names: Sequence[str], corpus: Corpus, unit: str) -> list[frozenset[str]]:
    if len(names) < (count := corpus.fold_count):
        raise InputError(f"{count} folds need {count} {unit}, and {corpus.name} has {len(names)}.")
    parts = np.array_split(np.arange(len(names)), count)
    return [frozenset(names[index] for index in part) for part in parts]


def _fold(corpus: Corpus, test: frozenset[str], split: Split, seed: int) -> Fold:
    rest = [text for text in corpus.texts if text.id not in test]
    if corpus.development_topics:
        development = frozenset(t.id for t in rest if t.topic in corpus.development_topics)
    elif split is Split.GIVEN and corpus.parts and corpus.parts.development:
        development = corpus.parts.development
    else:
        tenth = max(len(rest) // 10, 1)
        development = frozenset(_shuffled([text.id for text in rest], seed)[:tenth])
    training = [text for text in rest if text.id not in development]
    if not any(text.links for text in training):
        raise InputError(
            f"{corpus.name} is too small for the {split} split: a fold has no links to learn from, "
            "once its test and development documents are set aside."
        )
    test_topics = {text.topic for text in corpus.texts if text.id in test}
    closed = corpus.development_topics | (set() if split is Split.DOCUMENT else test_topics)
    return Fold(
        training=frozenset(text.id for text in training),
        development=development,
        test=test,
        coreference=frozenset(t.id for t in corpus.coreference_texts if t.topic not in closed),
    )
