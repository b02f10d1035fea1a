"""The detector, resolver and scorer that share one frozen encoder."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from scipy.special import expit, softmax

from ilp_eci.annotate.constructions import find_statements
from ilp_eci.annotate.coreference import by_confidence, by_lemma
from ilp_eci.arrays import Floats, Ints
from ilp_eci.document import Document, Mention
from ilp_eci.example import Example, Material
from ilp_eci.graph import Polarity
from ilp_eci.neural import coreference
from ilp_eci.neural.coreference import CoreferenceModel
from ilp_eci.neural.events import EventModel
from ilp_eci.neural.links import Lesson, LinkModel
from ilp_eci.neural.loop import Workshop
from ilp_eci.neural.reader import Reader
from ilp_eci.neural.reading import MentionFinder
from ilp_eci.neural.spans import averaged, spans_of
from ilp_eci.options import NeuralSettings
from ilp_eci.progress import track
from ilp_eci.scoring import NO_PAIRS, PairScores
from ilp_eci.structure import Coreference

# Chosen on held-out topics of ECB+.
_MERGE_ABOVE = 0.4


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

    def detect(self, documents: Sequence[Document]) -> list[Document]:
        finders = [None if each.mentions else self._finder(each) for each in documents]
        return self.reader.read_together(documents, finders)

    def _finder(self, document: Document) -> MentionFinder:
        statements = list(find_statements(document))

        def find(positions: Ints, vectors: Floats) -> Sequence[Mention]:
            spans = self.model.find(document, positions, vectors, statements)
            return document.with_mentions([span] for span in spans).mentions

        return find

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
        examples = material.with_chains
        inputs = [reader.inputs(example.document) for example in track(examples, "Encoding")]
        parts, same_stories = list(map(_parts(material).get, examples)), material.same_stories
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
    def load(cls, folder: Path, stored: dict[str, Any], reader: Reader) -> "NeuralResolver":
        return cls(reader, CoreferenceModel.load(folder, stored, reader.device))


@dataclass(frozen=True)
class NeuralScorer:
    reader: Reader
    resolver: NeuralResolver | None  # without labelled chains to learn from, lemmas stand in
    model: LinkModel
    knows_polarity: bool
    # The scale and shift of the link logit.
    calibration: tuple[float, float] = (1.0, 0.0)

    @classmethod
    def fit(
        cls,
        material: Material,
        reader: Reader,
        resolver: NeuralResolver | None,
        settings: NeuralSettings,
        workshop: Workshop,
    ) -> "NeuralScorer":
        """The links are learned on coreference as unsure as it will be on new documents."""
        lessons, intra_only = [], material.intra_only
        for example, part in zip(
            track(material.training, "Encoding"), _parts(material).values(), strict=False
        ):
            document, inputs = example.document, reader.inputs(example.document)
            same = resolver.model.probability(inputs, part) if resolver else _same_lemma(document)
            spans = spans_of(document, intra_only)
            for group in [spans] if intra_only and spans else [[span] for span in spans]:
                pairs = [document.pairs.between(span, span) for span in group]
                pieces, held = list(map(inputs.part, group, pairs)), np.concatenate(pairs)
                lessons.append(Lesson(pieces, same[held], example.gold.of_pairs(held)))
        model = LinkModel.fit(lessons, settings, material, workshop)
        return cls(reader, resolver, model, any(each.gold.polarity is not None for each in lessons))

    def score(self, document: Document) -> PairScores:
        if not len(document.pairs):
            return NO_PAIRS
        inputs = self.reader.inputs(document)
        same = self.resolver.confidence(document) if self.resolver else _same_lemma(document)
        logits = averaged(
            document,
            spans_of(document, self.model.intra_only),
            2 + len(Polarity),
            lambda span, pairs: self.model.logits(inputs.part(span, pairs), same[pairs]),
        )
        scale, shift = self.calibration
        return PairScores(
            expit(scale * logits[:, 0] + shift),
            expit(logits[:, 1]),
            softmax(logits[:, 2:], axis=1) if self.knows_polarity else None,
        )

    def save(self, folder: Path) -> dict[str, Any]:
        own = {"polarity": self.knows_polarity, "calibration": self.calibration}
        shared = self.resolver.save(folder) if self.resolver else self.reader.describe()
        return shared | self.model.save(folder) | own

    @classmethod
    def load(
        cls, folder: Path, stored: dict[str, Any], reader: Reader, resolver: NeuralResolver | None
    ) -> "NeuralScorer":
        scale, shift = map(float, stored["calibration"])
        model = LinkModel.load(folder, stored, reader.device)
        return cls(reader, resolver, model, bool(stored["polarity"]), (scale, shift))


def _same_lemma(document: Document) -> Floats:
    chains = by_lemma(document).chains
    return (chains[document.pairs.first] == chains[document.pairs.second]).astype(np.float32)


def _parts(material: Material) -> dict[Example, int | None]:
    """For each example, the coreference network that must not see it."""

    def story(example: Example) -> str:
        return example.document.id if material.same_stories else example.topic

    stories = dict.fromkeys(map(story, material.training))
    if len(stories) < coreference.MEMBERS and not material.same_stories:
        return _parts(Material(material.training, (), material.coreference, same_stories=True))
    part = {name: number % coreference.MEMBERS for number, name in enumerate(stories)}
    return {each: part.get(story(each)) for each in (*material.training, *material.coreference)}
