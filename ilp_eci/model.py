"""A trained model, and its folder: JSON and safetensors, so that loading one runs no code."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from shutil import copymode
from typing import Any

from pooch import file_hash
from safetensors import SafetensorError

from ilp_eci.annotate.coreference import LemmaResolver
from ilp_eci.annotate.events import EventDetector
from ilp_eci.constraints import Weights
from ilp_eci.errors import InputError, UsageError
from ilp_eci.features.scorer import FeatureScorer
from ilp_eci.options import CorefName, Device, Precision, ScorerName
from ilp_eci.scoring import Detector, Resolver, Scorer
from ilp_eci.storage import read_versioned, staged

FORMAT_VERSION = 1
SHIPPED = Path(__file__).parent / "shipped"


@dataclass(frozen=True)
class Model:
    detector: Detector
    resolver: Resolver
    scorer: Scorer
    weights: Weights  # those that suit its scores
    record: dict[str, Any]  # what trained it
    replacement: bool = True  # whether score replacement suits it

    def save(self, folder: Path) -> None:
        """The folder appears whole or not at all. It must be new or empty."""
        with staged(folder) as scratch:
            scratch.mkdir()
            description: dict[str, Any] = {
                "format_version": FORMAT_VERSION,
                "scorer": self.record["scorer"],
                "coref": self.record["coref"],
                "weights": asdict(self.weights),
                "replacement": self.replacement,
                "record": self.record,
            }
            for part in self.detector, self.resolver, self.scorer:
                if save := getattr(part, "save", None):
                    description |= save(scratch)
            files = sorted(file for file in scratch.rglob("*") if file.is_file())
            description["checksums"] = {
                file.relative_to(scratch).as_posix(): file_hash(str(file)) for file in files
            }
            (scratch / "model.json").write_text(json.dumps(description, indent=2) + "\n")
            # safetensors writes its files for the owner alone, whatever the umask.
            for file in files:
                copymode(scratch / "model.json", file)

    @classmethod
    def load(
        cls,
        folder: Path,
        coref: CorefName | None = None,
        device: Device = Device.AUTO,
        precision: Precision = Precision.AUTO,
    ) -> "Model":
        if not (folder / "model.json").exists():
            raise InputError(f"{folder} is not a model folder: it has no model.json.")
        stored = read_versioned(folder / "model.json", FORMAT_VERSION)
        try:
            for name, checksum in dict(stored["checksums"]).items():
                if not (folder / name).is_file() or file_hash(str(folder / name)) != checksum:
                    raise ValueError(f"{name} is missing, or is not the file that was saved")
            return cls(
                *_parts(folder, stored, coref, device, precision),
                Weights(**stored["weights"]),
                stored["record"],
                bool(stored["replacement"]),
            )
        except (OSError, KeyError, TypeError, ValueError, RuntimeError, SafetensorError) as error:
            cause = f"model.json lacks {error}" if isinstance(error, KeyError) else str(error)
            cause = cause.strip().partition("\n")[0].rstrip(".:")
            raise InputError(f"The model in {folder} is damaged: {cause}.") from error


def _parts(
    folder: Path,
    stored: dict[str, Any],
    coref: CorefName | None,
    device: Device,
    precision: Precision,
) -> tuple[Detector, Resolver, Scorer]:
    name, coref = ScorerName(stored["scorer"]), coref or CorefName(stored["coref"])
    if coref is CorefName.NEURAL and "coreference" not in stored:
        raise UsageError(f"The model in {folder} has no neural coreference. Use --coref lemma.")
    if name is ScorerName.FEATURES and coref is not CorefName.NEURAL:
        return EventDetector.load(folder), LemmaResolver(), FeatureScorer.load(folder, stored)

    from ilp_eci.neural.device import choose_device
    from ilp_eci.neural.frozen import NeuralDetector, NeuralResolver, NeuralScorer
    from ilp_eci.neural.reader import Reader

    where = choose_device(device)
    neural = None
    if name is ScorerName.NEURAL or coref is CorefName.NEURAL:
        reader = Reader.described_by(stored, where, precision)
        neural = NeuralResolver.load(folder, stored, reader) if "coreference" in stored else None
    resolver = neural if neural and coref is CorefName.NEURAL else LemmaResolver()
    if name is ScorerName.NEURAL:
        detector = NeuralDetector.load(folder, stored, reader)
        return detector, resolver, NeuralScorer.load(folder, stored, reader, neural)
    if name is ScorerName.PPAT:
        from ilp_eci.neural.ppat import PpatScorer

        return EventDetector.load(folder), resolver, PpatScorer.load(folder, stored, where)
    return EventDetector.load(folder), resolver, FeatureScorer.load(folder, stored)
