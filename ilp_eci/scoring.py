"""What the learned parts give to the rest of the system."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ilp_eci.arrays import Floats
from ilp_eci.document import Document
from ilp_eci.errors import InputError
from ilp_eci.structure import Coreference


@dataclass(frozen=True)
class PairScores:
    """Probabilities, one for each of `document.pairs`."""

    link: Floats  # that either mention causes the other
    forward: Floats  # given a link, that the earlier mention is the cause
    # [pairs, 3]: given a link, each `Polarity`. Without it, every link is a plain cause.
    polarity: Floats | None = None


NO_PAIRS = PairScores(np.zeros(0), np.zeros(0))


class Scorer(Protocol):
    def score(self, document: Document) -> PairScores: ...


class Resolver(Protocol):
    def resolve(self, document: Document) -> Coreference: ...


class Detector(Protocol):
    def detect(self, documents: Sequence[Document]) -> list[Document]:
        """Each document with the mentions that were found in it, unless it had some."""


@dataclass(frozen=True)
class CheckedScorer:
    """Stands around a scorer of the user's own."""

    scorer: Scorer

    def score(self, document: Document) -> PairScores:
        scores, size = self.scorer.score(document), len(document.pairs)
        who = f"{type(self.scorer).__name__}.score"
        if not isinstance(scores, PairScores):
            raise InputError(f"{who} must return PairScores, not {type(scores).__name__}.")
        link, forward = (np.asarray(each, dtype=float) for each in (scores.link, scores.forward))
        for values in link, forward:
            if values.shape != (size,) or not ((values >= 0) & (values <= 1)).all():
                raise InputError(
                    f"{document.id}: {who} must give each of the {size} pairs a value from 0 to 1."
                )
        return PairScores(link, forward, scores.polarity)


class EveryPairScorer:
    """The OP baseline of Caselli and Vossen (2017): every mention causes every later one."""

    def score(self, document: Document) -> PairScores:
        certain = np.ones(len(document.pairs))
        return PairScores(link=certain, forward=certain)
