"""The eight k-weights."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

from ilp_eci.errors import InputError, UsageError, unknown_name
from ilp_eci.options import ScorerName
from ilp_eci.storage import read_versioned

FORMAT_VERSION = 1
# The member of a weights file in which `tune` says how it chose them.
RECORD = "tuning"


@dataclass(frozen=True)
class Weights:
    """The defaults are the paper's, which suit class-balanced logistic scores."""

    m1: float = 0.2  # earned per main-event end, within a sentence
    m2: float = 0.1  # ... and across sentences
    n1: float = 0.1  # paid by a link without a main event, within a sentence
    n2: float = 0.5  # ... and across sentences
    f: float = 0.2  # earned per end in the first sentence; paid per sentence of distance
    t: float = 0.1  # earned across a temporal relation
    c: float = 0.1  # paid where coreferent mentions disagree; 1 - c is paid to link them
    s: float = 0.2  # earned per end that is a subject, an advcl or an xcomp

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            # Beyond 1, the cost 1 - c would turn into a reward.
            highest = 1 if name == "c" else 100
            if not isinstance(value, int | float) or not 0 <= value <= highest:
                raise UsageError(f"Weight {name} must be from 0 to {highest}, not {value!r}.")

    def __str__(self) -> str:
        return ",".join(f"{value:g}" for value in asdict(self).values())

    def updated(self, values: Mapping[str, Any]) -> "Weights":
        for name in values:
            if name not in asdict(self):
                raise unknown_name("weight", name, asdict(self))
        return replace(self, **values)


def read_weights_file(path: Path) -> dict[str, float]:
    """The weights that it names, which need not be all."""
    stored = read_versioned(path, FORMAT_VERSION)
    stored.pop(RECORD, None)
    try:
        Weights().updated(stored)
    except UsageError as error:
        raise InputError(f"{path}: {error}") from error
    return stored


NAMES = tuple(field.name for field in fields(Weights))


# From experiments/default_weights.py, on the development topics.
_TUNED: dict[str, Weights] = {
    ScorerName.FEATURES: Weights(m1=0.1, m2=0.1, n1=0.1, n2=0.5, f=0.2, t=0.3, c=0.1, s=0),
    ScorerName.NEURAL: Weights(m1=0.5, m2=0, n1=0.1, n2=0.5, f=0.2, t=0.3, c=0.2, s=0.2),
    ScorerName.PPAT: Weights(m1=0, m2=0.1, n1=0.5, n2=0.5, f=0.2, t=0.1, c=0.1, s=0),
    ScorerName.ENSEMBLE: Weights(m1=0.2, m2=0.1, n1=0.3, n2=0.5, f=0.1, t=0.1, c=0.1, s=0),
}


def default_weights(scorer: object) -> Weights:
    return _TUNED.get(scorer, Weights()) if isinstance(scorer, ScorerName) else Weights()
