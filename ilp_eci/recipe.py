"""Everything that decides what is learned."""

from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ilp_eci.errors import UsageError
from ilp_eci.options import (
    CorefName,
    FeatureGroup,
    MentionSet,
    NeuralSettings,
    ScorerName,
    name_subset,
)

if TYPE_CHECKING:
    from ilp_eci.scoring import Scorer

FROZEN_ENCODER = "FacebookAI/roberta-base"
PPAT_ENCODER = "google-bert/bert-base-uncased"

WITH_FEATURES = ScorerName.FEATURES, ScorerName.ENSEMBLE
WITH_FROZEN_ENCODER = ScorerName.NEURAL, ScorerName.ENSEMBLE


@dataclass(frozen=True)
class Recipe:
    scorer: "ScorerName | Scorer" = ScorerName.NEURAL
    coref: CorefName | None = None  # by default neural, if there are labelled chains to learn from
    chosen_mentions: MentionSet | None = None
    feature_groups: tuple[FeatureGroup, ...] = tuple(FeatureGroup)
    vectors: Path | None = None
    seed: int = 0
    neural: NeuralSettings = field(default_factory=NeuralSettings)
    coref_encoder: str | None = None

    def __post_init__(self) -> None:
        """A setting that would do nothing is refused, lest a result be put down to it."""
        if not self.feature_groups:
            raise UsageError("--features needs at least one group.")
        if not self.has_features and (self.vectors or self.feature_groups != tuple(FeatureGroup)):
            raise UsageError("--features and --vectors are for --scorer features.")
        if self.neural.width and self.scorer is not ScorerName.PPAT:
            raise UsageError("--width is for --scorer ppat.")
        if self.neural.members and not self.has_frozen_scorer:
            raise UsageError("--members is for --scorer neural.")
        if not self.has_neural_scorer and self.neural != NeuralSettings():
            raise UsageError(
                "--encoder, --epochs, --learning-rate, --batch-size and --without are for "
                "--scorer neural and ppat. For coreference there is --coref-encoder."
            )
        if self.coref_encoder and self.has_frozen_scorer:
            raise UsageError("With --scorer neural, coreference shares --encoder.")
        if self.coref_encoder and not self.has_neural_coref:
            raise UsageError("--coref-encoder is for --coref neural.")

    def suited_to(self, corpus: str, has_chains: bool) -> "Recipe":
        if not has_chains and (self.coref_encoder or self.coref not in (None, CorefName.LEMMA)):
            raise UsageError(f"{corpus} has no labelled coreference. Use --coref lemma.")
        usual = CorefName.NEURAL if has_chains else CorefName.LEMMA
        return replace(self, coref=self.coref or usual)

    @property
    def scorer_name(self) -> str:
        if isinstance(self.scorer, ScorerName):
            return str(self.scorer)
        return getattr(self.scorer, "name", type(self.scorer).__name__)

    @property
    def has_features(self) -> bool:
        return self.scorer in WITH_FEATURES

    @property
    def has_frozen_scorer(self) -> bool:
        return self.scorer in WITH_FROZEN_ENCODER

    @property
    def has_neural_scorer(self) -> bool:
        return self.has_frozen_scorer or self.scorer is ScorerName.PPAT

    @property
    def has_neural_coref(self) -> bool:
        return self.coref in (None, CorefName.NEURAL)

    @property
    def learns_coreference(self) -> bool:
        return self.has_neural_coref or self.has_frozen_scorer

    @property
    def needs_torch(self) -> bool:
        return self.has_neural_scorer or self.has_neural_coref

    @property
    def mentions(self) -> MentionSet:
        """By default, the set of the scorer's own paper."""
        gaos = self.scorer in (ScorerName.FEATURES, ScorerName.EVERY_PAIR)
        return self.chosen_mentions or (MentionSet.GAO if gaos else MentionSet.ALL)

    @property
    def frozen_encoder(self) -> str:
        named = self.neural.encoder if self.has_frozen_scorer else self.coref_encoder
        return named or FROZEN_ENCODER

    @property
    def ppat_encoder(self) -> str:
        return self.neural.encoder or PPAT_ENCODER

    def describe(self) -> dict[str, str]:
        """The parts of a signature. They name no folder but by its last component."""
        parts: dict[str, object] = {"mentions": self.mentions, "scorer": self.scorer_name}
        if self.has_features:
            parts["features"] = name_subset(FeatureGroup, self.feature_groups)
            parts["vectors"] = self.vectors.name if self.vectors else "spacy"
        if self.has_neural_scorer:
            ppat = self.scorer is ScorerName.PPAT
            parts |= {name.replace("_", "-"): value for name, value in asdict(self.neural).items()}
            parts["encoder"] = Path(self.ppat_encoder if ppat else self.frozen_encoder).name
            parts["ablations"] = ",".join(self.neural.ablations)
        coref = self.coref or CorefName.NEURAL
        parts["coref"] = "gold(oracle)" if coref is CorefName.GOLD else coref
        if self.has_neural_coref and not self.has_frozen_scorer:
            parts["coref-encoder"] = Path(self.frozen_encoder).name
        return {name: str(value) for name, value in parts.items() if value} | {
            "seed": str(self.seed)
        }
