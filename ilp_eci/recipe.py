"""Everything that decides what is learned."""

from dataclasses import asdict, dataclass, field
from pathlib import Path

from ilp_eci.errors import UsageError
from ilp_eci.options import (
    CorefName,
    FeatureGroup,
    MentionSet,
    NeuralSettings,
    ScorerName,
    name_subset,
)

FROZEN_ENCODER = "FacebookAI/roberta-base"
PPAT_ENCODER = "google-bert/bert-base-uncased"


@dataclass(frozen=True)
class Recipe:
    scorer: ScorerName = ScorerName.NEURAL
    coref: CorefName = CorefName.NEURAL
    chosen_mentions: MentionSet | None = None
    feature_groups: tuple[FeatureGroup, ...] = tuple(FeatureGroup)
    vectors: Path | None = None
    seed: int = 0
    neural: NeuralSettings = field(default_factory=NeuralSettings)
    coref_encoder: str | None = None

    def __post_init__(self) -> None:
        """A setting that would do nothing is refused, lest a result be put down to it."""
        features = self.scorer is ScorerName.FEATURES
        if not self.feature_groups:
            raise UsageError("--features needs at least one group.")
        if not features and (self.vectors or self.feature_groups != tuple(FeatureGroup)):
            raise UsageError("--features and --vectors are for --scorer features.")
        if self.neural.width and self.scorer is not ScorerName.PPAT:
            raise UsageError("--width is for --scorer ppat.")
        if not self.has_neural_scorer and self.neural != NeuralSettings():
            raise UsageError(
                "--encoder, --epochs, --learning-rate, --batch-size and --without are for "
                "--scorer neural and ppat. For coreference there is --coref-encoder."
            )
        if self.coref_encoder and self.scorer is ScorerName.NEURAL:
            raise UsageError("With --scorer neural, coreference shares --encoder.")
        if self.coref_encoder and self.coref is not CorefName.NEURAL:
            raise UsageError("--coref-encoder is for --coref neural.")

    @property
    def has_neural_scorer(self) -> bool:
        return self.scorer in (ScorerName.NEURAL, ScorerName.PPAT)

    @property
    def needs_torch(self) -> bool:
        return self.has_neural_scorer or self.coref is CorefName.NEURAL

    @property
    def mentions(self) -> MentionSet:
        """By default, the set of the scorer's own paper."""
        return self.chosen_mentions or (
            MentionSet.ALL if self.has_neural_scorer else MentionSet.GAO
        )

    @property
    def frozen_encoder(self) -> str:
        named = self.neural.encoder if self.scorer is ScorerName.NEURAL else self.coref_encoder
        return named or FROZEN_ENCODER

    @property
    def ppat_encoder(self) -> str:
        return self.neural.encoder or PPAT_ENCODER

    def describe(self) -> dict[str, str]:
        """The parts of a signature. They name no folder but by its last component."""
        parts: dict[str, object] = {"mentions": self.mentions, "scorer": self.scorer}
        if self.scorer is ScorerName.FEATURES:
            parts["features"] = name_subset(FeatureGroup, self.feature_groups)
            parts["vectors"] = self.vectors.name if self.vectors else "spacy"
        if self.has_neural_scorer:
            ppat = self.scorer is ScorerName.PPAT
            parts |= {name.replace("_", "-"): value for name, value in asdict(self.neural).items()}
            parts["encoder"] = Path(self.ppat_encoder if ppat else self.frozen_encoder).name
            parts["ablations"] = ",".join(self.neural.ablations)
        parts["coref"] = "gold(oracle)" if self.coref is CorefName.GOLD else self.coref
        if self.coref is CorefName.NEURAL and self.scorer is not ScorerName.NEURAL:
            parts["coref-encoder"] = Path(self.frozen_encoder).name
        return {name: str(value) for name, value in parts.items() if value} | {
            "seed": str(self.seed)
        }
