"""Fitting the parts of a model to labelled examples. PyTorch is imported only if it is needed."""

import shutil
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ilp_eci.annotate.coreference import LemmaResolver
from ilp_eci.annotate.corpus_parses import parse_examples
from ilp_eci.annotate.events import EventDetector
from ilp_eci.cache import cache_folder, fingerprint
from ilp_eci.constraints import Weights
from ilp_eci.corpora.corpus import Corpus, LabelledText
from ilp_eci.example import Example, Material
from ilp_eci.features.extract import Extractor
from ilp_eci.features.scorer import FeatureScorer
from ilp_eci.model import Model
from ilp_eci.options import Machine, MentionSet, ScorerName
from ilp_eci.recipe import Recipe
from ilp_eci.scoring import CheckedScorer, Detector, EveryPairScorer, Resolver, Scorer
from ilp_eci.version import __version__
from ilp_eci.workers import core_count

if TYPE_CHECKING:
    from ilp_eci.neural.frozen import NeuralResolver
    from ilp_eci.neural.loop import Workshop
    from ilp_eci.neural.reader import Reader

# Raise this when a change to `neural` alters what is learned.
_REVISION = 1


class Trainer:
    """Keeps what needs no labels, such as feature rows and readings, from one fold to the next."""

    def __init__(self, recipe: Recipe, machine: Machine) -> None:
        self.recipe, self.machine = recipe, machine

    @cached_property
    def extractor(self) -> Extractor:
        return Extractor(self.recipe.feature_groups, self.recipe.vectors)

    @cached_property
    def reader(self) -> "Reader":
        from ilp_eci.neural.device import choose_device
        from ilp_eci.neural.reader import Reader

        return Reader(self.recipe.frozen_encoder, choose_device(self.machine.device), on_disk=True)


class Course:
    """One model's training. Each part is fitted when it is first asked for."""

    def __init__(self, trainer: Trainer, material: Material) -> None:
        self.trainer, self.material, self.recipe = trainer, material, trainer.recipe

    @cached_property
    def scorer(self) -> Scorer:
        """Of an ensemble, this is the neural half."""
        recipe, material = self.recipe, self.material
        if not isinstance(own := recipe.scorer, ScorerName):
            if hasattr(own, "fit"):
                # On a copy, so that no fold inherits what another has learned.
                own = deepcopy(own)
                own.fit(material.training)
            return CheckedScorer(own)
        if recipe.scorer is ScorerName.EVERY_PAIR:
            return EveryPairScorer()
        if recipe.scorer is ScorerName.FEATURES:
            return self.feature_scorer
        workshop = self._workshop(self.scorer_key)
        if recipe.has_frozen_scorer:
            from ilp_eci.neural.frozen import NeuralScorer

            resolver = self._neural_resolver if material.with_chains else None
            return NeuralScorer.fit(
                material, self.trainer.reader, resolver, recipe.neural, workshop
            )
        from ilp_eci.neural.ppat import PpatScorer

        return PpatScorer.fit(material, recipe.ppat_encoder, recipe.neural, workshop)

    @cached_property
    def feature_scorer(self) -> FeatureScorer:
        return FeatureScorer.fit(self.material.training, self.trainer.extractor)

    @property
    def resolver(self) -> Resolver:
        return self._neural_resolver if self.recipe.has_neural_coref else LemmaResolver()

    @cached_property
    def detector(self) -> Detector:
        examples = [*self.material.training, *self.material.coreference]
        if self.recipe.scorer is not ScorerName.NEURAL:
            return EventDetector.fit(examples)
        from ilp_eci.neural.frozen import NeuralDetector

        return NeuralDetector.fit(examples, self.trainer.reader, self._workshop(self.resolver_key))

    def model(self, record: dict[str, Any], weights: Weights) -> Model:
        record = {"version": __version__, **self.recipe.describe(), **record}
        return Model(self.detector, self.resolver, self.scorer, weights, record)

    @cached_property
    def resolver_key(self) -> str:
        """A fingerprint of all that decides what the neural resolver learns."""
        from ilp_eci.neural.reader import encoder_identity

        encoder = encoder_identity(self.recipe.frozen_encoder)
        return fingerprint(self._common_key, encoder)

    @cached_property
    def scorer_key(self) -> str:
        """Likewise, for the neural or PPAT scorer."""
        from ilp_eci.neural.reader import encoder_identity

        recipe = self.recipe
        if recipe.has_frozen_scorer:
            kind, name = ScorerName.NEURAL, recipe.frozen_encoder
        else:
            kind, name = ScorerName.PPAT, recipe.ppat_encoder
        settings = asdict(replace(recipe.neural, encoder=None))
        return fingerprint(self._common_key, kind, encoder_identity(name), settings)

    def discard_checkpoints(self, *, keep_resolver: bool = False) -> None:
        """Call this once the results are safe. A fold's resolver can serve other scorers too."""
        names = {"scorer_key"} if keep_resolver else {"resolver_key", "scorer_key"}
        for name in names & vars(self).keys():
            shutil.rmtree(_checkpoints(getattr(self, name)), ignore_errors=True)

    @cached_property
    def _common_key(self) -> str:
        device = self.trainer.reader.device.type
        return fingerprint(_REVISION, __version__, device, self.recipe.seed, self.material)

    @cached_property
    def _neural_resolver(self) -> "NeuralResolver":
        from ilp_eci.neural.frozen import NeuralResolver

        workshop = self._workshop(self.resolver_key)
        return NeuralResolver.fit(self.material, self.trainer.reader, workshop)

    def _workshop(self, key: str) -> "Workshop":
        from ilp_eci.neural.loop import Workshop

        jobs = self.trainer.machine.jobs or core_count()
        return Workshop(self.trainer.reader.device, self.recipe.seed, jobs, _checkpoints(key))


def examples_of(
    corpus: Corpus, texts: Sequence[LabelledText], mentions: MentionSet
) -> list[Example]:
    examples = parse_examples(texts, mentions)
    if corpus.has_chains:
        return examples
    return [replace(example, gold=replace(example.gold, chains=None)) for example in examples]


def whole_material(corpora: Sequence[Corpus], recipe: Recipe) -> Material:
    """All of the corpora. Only PPAT, which chooses an epoch, sets development topics aside."""
    training, development, chains_only = [], [], []
    for corpus in corpora:
        aside = corpus.development_topics if recipe.scorer is ScorerName.PPAT else ()
        examples = examples_of(corpus, corpus.texts, recipe.mentions)
        training += [example for example in examples if example.topic not in aside]
        development += [example for example in examples if example.topic in aside]
        chains_only += examples_of(corpus, corpus.coreference_texts, recipe.mentions)
    return Material(training, development, chains_only)


def _checkpoints(key: str) -> Path:
    return cache_folder() / "checkpoints" / key
