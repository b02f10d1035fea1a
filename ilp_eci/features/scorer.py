"""Two class-balanced logistic regressions for links, and a third for their direction."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import vstack

from ilp_eci.document import Document
from ilp_eci.example import Example
from ilp_eci.features.extract import Extractor
from ilp_eci.features.potential import Cooccurrence
from ilp_eci.linear import LinearModel
from ilp_eci.options import FeatureGroup
from ilp_eci.scoring import PairScores

# Inverse regularisation strengths, chosen on the development topics.
INTRA_C = 0.1
CROSS_C = 1.0
DIRECTION_C = 0.3

_CLASSIFIERS = ("intra", "cross", "direction")


@dataclass(frozen=True)
class FeatureScorer:
    extractor: Extractor
    seen: Cooccurrence
    intra: LinearModel
    cross: LinearModel
    direction: LinearModel

    @classmethod
    def fit(cls, examples: Sequence[Example], extractor: Extractor) -> "FeatureScorer":
        seen = Cooccurrence.of(example.document for example in examples)
        # A new story has no counts of its own, so training must not rely on a story's counts.
        elsewhere = {
            topic: seen - Cooccurrence.of(e.document for e in examples if e.topic == topic)
            for topic in {example.topic for example in examples}
        }
        rows = vstack([extractor.rows(e.document, elsewhere[e.topic]) for e in examples])
        intra = np.concatenate([example.document.pairs.intra for example in examples])
        linked = np.concatenate([example.gold.linked for example in examples])
        direction = np.concatenate([example.gold.direction for example in examples])
        cross = ~intra & np.concatenate([example.gold.labelled for example in examples])
        directed = direction != 0
        return cls(
            extractor,
            seen,
            LinearModel.fit(rows[intra], linked[intra], c=INTRA_C, balanced=True),
            LinearModel.fit(rows[cross], linked[cross], c=CROSS_C, balanced=True),
            LinearModel.fit(rows[directed], direction[directed] > 0, c=DIRECTION_C, balanced=False),
        )

    def score(self, document: Document) -> PairScores:
        designs = self.extractor.designs(document, self.seen)
        intra, cross = self.intra.probability(*designs), self.cross.probability(*designs)
        link = np.where(document.pairs.intra, intra, cross)
        return PairScores(link, self.direction.probability(*designs))

    def save(self, folder: Path) -> dict[str, Any]:
        for name in _CLASSIFIERS:
            getattr(self, name).save(folder / f"{name}.safetensors")
        (folder / "cooccurrence.json").write_text(json.dumps(self.seen.counts, sort_keys=True))
        vectors = self.extractor.vectors_file
        where = vectors and str(vectors.resolve())
        return {"features": {"groups": self.extractor.groups, "vectors": where}}

    @classmethod
    def load(cls, folder: Path, stored: dict[str, Any]) -> "FeatureScorer":
        groups, vectors = stored["features"]["groups"], stored["features"]["vectors"]
        return cls(
            Extractor(map(FeatureGroup, groups), vectors and Path(vectors)),
            Cooccurrence(Counter(json.loads((folder / "cooccurrence.json").read_bytes()))),
            *(LinearModel.load(folder / f"{name}.safetensors") for name in _CLASSIFIERS),
        )
