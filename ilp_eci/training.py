"""Fitting the parts of a model to labelled examples."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ilp_eci.annotate.parsing import word_vectors
from ilp_eci.example import Example
from ilp_eci.features.extract import Extractor
from ilp_eci.features.scorer import FeatureScorer
from ilp_eci.features.vectors import read_vectors
from ilp_eci.options import CorefName, FeatureGroup, MentionSet, ScorerName
from ilp_eci.scoring import EveryPairScorer, Scorer


@dataclass(frozen=True)
class Recipe:
    """Everything that decides what is learned."""

    scorer: ScorerName = ScorerName.FEATURES
    coref: CorefName = CorefName.LEMMA
    mentions: MentionSet = MentionSet.GAO
    feature_groups: tuple[FeatureGroup, ...] = tuple(FeatureGroup)
    vectors: Path | None = None
    seed: int = 0


class Trainer:
    """Keeps what needs no labels, such as feature rows, from one fold to the next."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe

    @cached_property
    def extractor(self) -> Extractor:
        path = self.recipe.vectors
        return Extractor(self.recipe.feature_groups, read_vectors(path) if path else word_vectors)

    def fit_scorer(self, examples: Sequence[Example]) -> Scorer:
        if self.recipe.scorer is ScorerName.EVERY_PAIR:
            return EveryPairScorer()
        return FeatureScorer.fit(examples, self.extractor)
