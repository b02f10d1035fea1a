"""Finding event mentions in raw text: a logistic regression decides on each word."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import vstack

from ilp_eci.annotate.constructions import find_statements
from ilp_eci.annotate.parsing import word_vectors
from ilp_eci.annotate.triggers import candidate_words, choose_events
from ilp_eci.blocks import Choices, Features, Numbers
from ilp_eci.document import Document, Span
from ilp_eci.example import Example
from ilp_eci.linear import Design, LinearModel, unit_length


@dataclass(frozen=True)
class EventDetector:
    model: LinearModel

    @classmethod
    def fit(cls, examples: Sequence[Example]) -> "EventDetector":
        """Only checked sentences teach: elsewhere, an unlabelled word may well be an event."""
        rows, labels = [], []
        for example in examples:
            document = example.document
            heads = {mention.head for mention in document.mentions}
            words = [
                index
                for index in candidate_words(document)
                if document.tokens[index].sentence in example.gold.checked_sentences
            ]
            rows.append(_design(document, words).matrix)
            labels += [index in heads for index in words]
        return cls(
            LinearModel.fit(vstack(rows), np.array(labels), c=0.5, balanced=False, min_count=2)
        )

    def detect(self, documents: Sequence[Document]) -> list[Document]:
        return [each if each.mentions else self._detect(each) for each in documents]

    def _detect(self, document: Document) -> Document:
        words = candidate_words(document)
        chances = self.model.probability(_design(document, words)).tolist()
        chance = dict(zip(words, chances, strict=True))
        found = choose_events(document, chance, find_statements(document))
        return document.with_mentions([_with_particle(document, index)] for index in sorted(found))

    def save(self, folder: Path) -> dict[str, Any]:
        self.model.save(folder / "events.safetensors")
        return {}

    @classmethod
    def load(cls, folder: Path) -> "EventDetector":
        return cls(LinearModel.load(folder / "events.safetensors"))


def _with_particle(document: Document, index: int) -> Span:
    """A verb with the particle that follows it: "shut down" reads better than "shut"."""
    last = index + 1 if index + 1 in document.children[index] else index
    if document.tokens[last].dep != "prt":
        last = index
    return document.tokens[index].start, document.tokens[last].end


def _design(document: Document, words: Sequence[int]) -> Design:
    # Vectors carry what is known of "flood" over to "landslide". A length of 3 lets them
    # weigh about as much as the indicators under one penalty.
    vectors = 3 * unit_length(
        word_vectors([document.tokens[index].text.lower() for index in words])
    )
    own = Choices([_features(document, index) for index in words], np.arange(len(words)))
    return Design(len(words), [own, Numbers(_axes(vectors.shape[1]), vectors)])


@cache
def _axes(width: int) -> list[str]:
    return [f"vector {axis}" for axis in range(width)]


def _features(document: Document, index: int) -> Features:
    tokens = document.tokens
    token, head = tokens[index], tokens[tokens[index].head]
    features: Features = {
        "lemma": token.lemma,
        "lemma and class": f"{token.lemma} {token.pos}",
        "suffix": f"{token.lemma[-3:]} {token.pos}",
        "tag": token.tag,
        "role": f"{token.dep} {token.pos}",
        "head": f"{token.dep} {head.lemma}",
        "entity": token.entity_type,
    }
    for offset in -1, 1:
        if index + offset in document.sentences[token.sentence]:
            features[f"tag {offset}"] = tokens[index + offset].tag
            features[f"lemma {offset}"] = tokens[index + offset].lemma
    for child in (tokens[number] for number in document.children[index]):
        features[f"has {child.dep} {token.pos}"] = 1.0
        if child.dep in {"prep", "prt", "det"}:
            features[f"takes {child.lemma} {token.pos}"] = 1.0
    return features
