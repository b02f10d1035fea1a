"""The eight k-weights."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from ilp_eci.errors import InputError, UsageError, unknown_name
from ilp_eci.options import ScorerName
from ilp_eci.storage import read_versioned

FORMAT_VERSION = 1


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

    def updated_from(self, path: Path) -> "Weights":
        try:
            return self.updated(read_versioned(path, FORMAT_VERSION))
        except UsageError as error:
            raise InputError(f"{path}: {error}") from error


def default_weights(scorer: ScorerName) -> Weights:
    """The neural scorer's come from experiments/default_weights.py, on the development topics."""
    if scorer is ScorerName.NEURAL:
        return Weights(m1=0, m2=0, n1=0, n2=0.5, f=0.2, t=0.4, c=0, s=0)
    return Weights()
