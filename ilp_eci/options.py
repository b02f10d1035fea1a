"""The named choices that the command and the library share. Cheap to import."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeVar

from ilp_eci.errors import UsageError, unknown_name

Choice = TypeVar("Choice", bound=StrEnum)

DEFAULT_TIME_LIMIT = 30.0
# A connective can force a link that the scorer is all but sure is none.
DEFAULT_MIN_CONFIDENCE = 0.2


class FamilyName(StrEnum):
    MAIN_EVENT = "main-event"
    LOCALITY = "locality"
    SYNTACTIC = "syntactic"
    DISCOURSE = "discourse"
    COREFERENCE = "coreference"


class FeatureGroup(StrEnum):
    WORDS = "words"
    MATCHES = "matches"
    WORDNET = "wordnet"
    VECTORS = "vectors"
    MODIFIERS = "modifiers"
    ARGUMENTS = "arguments"
    POTENTIAL = "potential"
    PATHS = "paths"
    TAGS = "tags"
    CUES = "cues"


class ScorerName(StrEnum):
    FEATURES = "features"
    NEURAL = "neural"
    PPAT = "ppat"
    ENSEMBLE = "ensemble"
    EVERY_PAIR = "every-pair"


class CorefName(StrEnum):
    NEURAL = "neural"
    LEMMA = "lemma"
    GOLD = "gold"


class MentionSet(StrEnum):
    GAO = "gao"
    ALL = "all"


class Split(StrEnum):
    TOPIC = "topic"
    DOCUMENT = "document"
    GIVEN = "given"
    DEVELOPMENT = "development"


class Device(StrEnum):
    AUTO = "auto"
    CPU = "cpu"
    CUDA = "cuda"


class Precision(StrEnum):
    AUTO = "auto"
    FLOAT32 = "float32"
    BFLOAT16 = "bfloat16"


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    HTML = "html"
    GRAPHML = "graphml"
    DOT = "dot"


class ReportFormat(StrEnum):
    TABLE = "table"
    MARKDOWN = "markdown"
    LATEX = "latex"
    JSON = "json"


class SearchName(StrEnum):
    COORDINATE = "coordinate"
    GRID = "grid"


class Ablation(StrEnum):
    PAIRWISE_ATTENTION = "pairwise-attention"
    PROGRESSIVE_REASONING = "progressive-reasoning"
    CAUSALITY_GUIDED_TRAINING = "causality-guided-training"


@dataclass(frozen=True)
class NeuralSettings:
    """For the neural and PPAT scorers. None leaves a value to the scorer."""

    encoder: str | None = None
    epochs: int | None = None
    learning_rate: float | None = None
    batch_size: int | None = None
    width: int | None = None  # of PPAT's reasoning layers
    ablations: tuple[Ablation, ...] = ()
    members: int | None = None  # how many link networks vote


@dataclass(frozen=True)
class Machine:
    device: Device = Device.AUTO
    jobs: int | None = None  # by default, one for each core


def refuse_evaluation_only(scorer: object, coref: CorefName | None) -> None:
    if coref is CorefName.GOLD or scorer in (ScorerName.EVERY_PAIR, ScorerName.ENSEMBLE):
        raise UsageError(
            "--coref gold and the scorers every-pair and ensemble are for `evaluate` only."
        )


def parse_choice(choices: type[Choice], name: str, kind: str) -> Choice:
    try:
        return choices(name)
    except ValueError:
        raise unknown_name(kind, name, map(str, choices)) from None


def parse_subset(
    choices: type[Choice], names: str | Iterable[str], kind: str
) -> tuple[Choice, ...]:
    """Read "all", "none", a comma list or a collection of names, into the order of `choices`."""
    if isinstance(names, str):
        names = [name.strip() for name in names.lower().split(",")]
        if names == ["all"]:
            return tuple(choices)
        if names == ["none"]:
            return ()
    chosen = {parse_choice(choices, name, kind) for name in names}
    return tuple(choice for choice in choices if choice in chosen)


def name_subset(choices: type[Choice], chosen: Collection[Choice]) -> str:
    return "all" if len(chosen) == len(choices) else ",".join(chosen) or "none"


def parse_families(names: str | Iterable[str]) -> tuple[FamilyName, ...]:
    return parse_subset(FamilyName, names, "constraint family")
