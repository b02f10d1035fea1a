"""A trained model, and its folder: JSON and safetensors, so that loading one runs no code."""

import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from ilp_eci.annotate.events import EventDetector
from ilp_eci.annotate.parsing import word_vectors
from ilp_eci.errors import InputError
from ilp_eci.features.extract import Extractor
from ilp_eci.features.potential import Cooccurrence
from ilp_eci.features.scorer import FeatureScorer
from ilp_eci.linear import LinearModel
from ilp_eci.options import FeatureGroup
from ilp_eci.storage import read_versioned

FORMAT_VERSION = 1
SHIPPED = Path(__file__).parent / "shipped" / "features"

_CLASSIFIERS = ("intra", "cross", "direction")


@dataclass(frozen=True)
class Model:
    detector: EventDetector
    scorer: FeatureScorer
    record: dict[str, Any]  # what trained it

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        arrays = self.detector.model.to_arrays("events")
        for name in _CLASSIFIERS:
            arrays |= getattr(self.scorer, name).to_arrays(name)
        save_file(arrays, folder / "linear.safetensors")
        (folder / "cooccurrence.json").write_text(
            json.dumps(self.scorer.seen.counts, sort_keys=True)
        )
        description = {
            "format_version": FORMAT_VERSION,
            "scorer": "features",
            "feature_groups": self.scorer.extractor.groups,
            "record": self.record,
        }
        (folder / "model.json").write_text(json.dumps(description, indent=2) + "\n")

    @classmethod
    def load(cls, folder: Path) -> "Model":
        description = read_versioned(folder / "model.json", FORMAT_VERSION)
        try:
            arrays = load_file(folder / "linear.safetensors")
            scorer = FeatureScorer(
                Extractor(map(FeatureGroup, description["feature_groups"]), word_vectors),
                Cooccurrence(Counter(json.loads((folder / "cooccurrence.json").read_bytes()))),
                *(LinearModel.from_arrays(arrays, name) for name in _CLASSIFIERS),
            )
            detector = EventDetector(LinearModel.from_arrays(arrays, "events"))
            return cls(detector, scorer, description["record"])
        except (OSError, KeyError, ValueError, SafetensorError) as error:
            raise InputError(f"The model in {folder} is damaged: {error}.") from error
