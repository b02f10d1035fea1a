"""Find which events in an English document cause which.

>>> import ilp_eci
>>> graph = ilp_eci.load()("The quake caused a fire.")
>>> [(link.cause.text, link.effect.text) for link in graph.links]
[('quake', 'fire')]
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ilp_eci.errors import IlpEciError
from ilp_eci.graph import CausalGraph, Event, Link, MergedEvent, Polarity
from ilp_eci.version import __version__

if TYPE_CHECKING:
    from ilp_eci.constraints import Weights
    from ilp_eci.evaluation.api import evaluate
    from ilp_eci.formats.writing import write
    from ilp_eci.pipeline import Pipeline, load
    from ilp_eci.scoring import PairScores

__all__ = [
    "CausalGraph",
    "Event",
    "IlpEciError",
    "Link",
    "MergedEvent",
    "PairScores",
    "Pipeline",
    "Polarity",
    "Weights",
    "__version__",
    "evaluate",
    "load",
    "write",
]

# Some of these take seconds to import, and `ilp-eci --help` must not wait for them.
_IMPORTED_ON_USE = {
    "Pipeline": "pipeline",
    "load": "pipeline",
    "evaluate": "evaluation.api",
    "PairScores": "scoring",
    "Weights": "constraints",
    "write": "formats.writing",
}


def __getattr__(name: str) -> object:
    if name not in _IMPORTED_ON_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_IMPORTED_ON_USE[name]}"), name)
