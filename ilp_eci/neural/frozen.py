"""The detector, resolver and scorer that share one frozen encoder."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import ceil
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import torch
from scipy.special import expit, softmax

from ilp_eci.annotate.constructions import find_statements
from ilp_eci.annotate.coreference import by_confidence
from ilp_eci.document import Document, Floats, Ints, Mention
from ilp_eci.example import Example, Material
from ilp_eci.graph import Polarity
from ilp_eci.neural import coreference
from ilp_eci.neural.coreference import CoreferenceModel
from ilp_eci.neural.events import EventModel
from ilp_eci.neural.links import Lesson, LinkModel
from ilp_eci.neural.loop import Workshop
from ilp_eci.neural.reader import Reader
from ilp_eci.options import NeuralSettings
from ilp_eci.progress import track
from ilp_eci.scoring import NO_PAIRS, PairScores
from ilp_eci.structure import Coreference

# Chosen on held-out topics of ECB+.
_MERGE_ABOVE = 0.4
# Reasoning costs N³, and has learned on documents of no more mentions than this.
_SPAN, _OVERLAP = 60, 20


@dataclass(frozen=True)
class NeuralDetector:
    reader: Reader
    model: EventModel

    @classmethod
    def fit(
        cls, examples: Sequence[Example], reader: Reader, workshop: Workshop
    ) -> "NeuralDetector":
        readings = [reader.reading(example.document) for example in track(examples, "Encoding")]
        return cls(reader, EventModel.fit(examples, readings, workshop))

    def detect(self, document: Document) -> Document:
        statements = list(find_statements(document))

        def find(positions: Ints, vectors: Floats) -> Sequence[Mention]:
            spans = self.model.find(document, positions, vectors, statements)
            return document.with_mentions([span] for span in spans).mentions

        return self.reader.find_mentions(document, find)

    def save(self, folder: Path) -> dict[str, Any]:
        return self.model.save(folder)

    @classmethod
    def load(cls, folder: Path, stored: dict[str, Any], reader: Reader) -> "NeuralDetector":
        return cls(reader, EventModel.load(folder, stored, reader.device))


@dataclass(frozen=True)
class NeuralResolver:
    reader: Reader
    model: CoreferenceModel
    _known: WeakKeyDictionary[Document, Floats] = field(default_factory=WeakKeyDictionary)

    @classmethod
    def fit(cls, material: Material, reader: Reader, workshop: Workshop) -> "NeuralResolver":
        examples = [*material.training, *material.coreference]
        inputs = [reader.inputs(example.document) for example in track(examples, "Encoding")]
        parts, same_stories = _parts(material), material.same_stories
        return cls(reader, CoreferenceModel.fit(examples, inputs, parts, same_stories, workshop))

    def confidence(self, document: Document) -> Floats:
        if document not in self._known:
            self._known[document] = self.model.probability(self.reader.inputs(document))
        return self._known[document]

    def resolve(self, document: Document) -> Coreference:
        return by_confidence(document, self.confidence(document), _MERGE_ABOVE)

    def save(self, folder: Path) -> dict[str, Any]:
        return self.reader.describe() | self.model.save(folder)

    @classmethod
    def load(cls, folder: Path, stored: dict[str, Any], device: torch.device) -> "NeuralResolver":
        model = CoreferenceModel.load(folder, stored, device)
        return cls(Reader.described_by(stored, device), model)


@dataclass(frozen=True)
class NeuralScorer:
    resolver: NeuralResolver
    model: LinkModel
    knows_polarity: bool
    # The scale and shift of the link logit.
    calibration: tuple[float, float] = (1.0, 0.0)

    @classmethod
    def fit(
        cls,
        material: Material,
        resolver: NeuralResolver,
        settings: NeuralSettings,
        workshop: Workshop,
    ) -> "NeuralScorer":
        """The links are learned on coreference as unsure as it will be on new documents."""
        lessons = []
        for example, part in zip(material.training, _parts(material), strict=False):
            inputs = resolver.reader.inputs(example.document)
            lessons.append(Lesson(inputs, resolver.model.probability(inputs, part), example.gold))
        model = LinkModel.fit(lessons, settings, material.same_stories, workshop)
        return cls(resolver, model, any(each.gold.polarity is not None for each in lessons))

    def score(self, document: Document) -> PairScores:
        if not len(document.pairs):
            return NO_PAIRS
        inputs = self.resolver.reader.inputs(document)
        confidence = self.resolver.confidence(document)
        logits = np.zeros((len(document.pairs), 2 + len(Polarity)), dtype=np.float32)
        votes = np.zeros(len(document.pairs), dtype=np.float32)
        for span in _spans(len(document.mentions)):
            pairs = document.pairs.between(span, span)
            logits[pairs] += self.model.logits(inputs.part(span, pairs), confidence[pairs])
            votes[pairs] += 1
        logits /= votes.clip(min=1)[:, None]
        scale, shift = self.calibration
        return PairScores(
            expit(scale * logits[:, 0] + shift) * (votes > 0),
            expit(logits[:, 1]),
            softmax(logits[:, 2:], axis=1) if self.knows_polarity else None,
        )

    def save(self, folder: Path) -> dict[str, Any]:
        own = {"polarity": self.knows_polarity, "calibration": self.calibration}
        return self.resolver.save(folder) | self.model.save(folder) | own

    @classmethod
    def load(cls, folder: Path, stored: dict[str, Any], resolver: NeuralResolver) -> "NeuralScorer":
        scale, shift = map(float, stored["calibration"])
        model = LinkModel.load(folder, stored, resolver.reader.device)
        return cls(resolver, model, bool(stored["polarity"]), (scale, shift))


def _spans(mentions: int) -> list[range]:
    """Overlapping runs of mentions. A pair that no run holds scores 0."""
    count = max(ceil((mentions - _OVERLAP) / (_SPAN - _OVERLAP)), 1)
    starts = [number * (mentions - _OVERLAP) // count for number in range(count + 1)]
    return [range(start, following + _OVERLAP) for start, following in pairwise(starts)]


def _parts(material: Material) -> list[int | None]:
    """For each training example, then each coreference one: the member that must not see it."""

    def story(example: Example) -> str:
        return example.document.id if material.same_stories else example.topic

    stories = dict.fromkeys(map(story, material.training))
    if len(stories) < coreference.MEMBERS and not material.same_stories:
        return _parts(Material(material.training, (), material.coreference, same_stories=True))
    part = {name: number % coreference.MEMBERS for number, name in enumerate(stories)}
    return [part.get(story(example)) for example in (*material.training, *material.coreference)]
