"""The unit of work, which is the same in this process, in a local worker and on a cluster."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple

from ilp_eci.errors import InputError, WorkerError
from ilp_eci.formats.records import Source
from ilp_eci.imports import import_spacy_without_torch
from ilp_eci.options import CorefName, Device, FamilyName, Precision, ScorerName
from ilp_eci.version import __version__

if TYPE_CHECKING:
    from ilp_eci.pipeline import Pipeline

BATCH_CHARACTERS = 16_000
_BATCH_DOCUMENTS = 64

# A string stands for a document that could not be read, and says why.
Batch = Sequence[Source | str]

# A Dask worker can have several threads, and spaCy must not be shared among them.
_ONE_AT_A_TIME = Lock()


class Outcome(NamedTuple):
    graph: str  # as a line of JSON; empty if the document failed
    notice: str = ""


@dataclass(frozen=True)
class Settings:
    """The arguments of `load`, which a worker is sent in place of the model."""

    model: Path | None
    scorer: ScorerName | None
    coref: CorefName | None
    device: Device
    precision: Precision
    constraints: tuple[FamilyName, ...]
    replacement: bool | None
    time_limit: float
    min_confidence: float
    assume_english: bool
    weight_changes: tuple[tuple[str, float], ...]
    model_digest: str
    version: str = __version__

    @property
    def is_classical(self) -> bool:
        return self.scorer is ScorerName.FEATURES and self.coref is CorefName.LEMMA


def model_digest(folder: Path | None) -> str:
    """model.json holds the checksums of the other files."""
    description = folder and folder / "model.json"
    return (
        sha256(description.read_bytes()).hexdigest()
        if description and description.is_file()
        else ""
    )


def in_batches(sources: Iterable[Source | InputError]) -> Iterator[Batch]:
    """They depend on the input alone, so that every way of running does the same arithmetic."""
    batch: list[Source | str] = []
    size = 0
    for source in sources:
        length = len(source.text) if isinstance(source, Source) else 0
        if batch and (size + length > BATCH_CHARACTERS or len(batch) == _BATCH_DOCUMENTS):
            yield batch
            batch, size = [], 0
        batch.append(source if isinstance(source, Source) else str(source))
        size += length
    if batch:
        yield batch


def process(settings: Settings, batch: Batch) -> list[Outcome]:
    with _ONE_AT_A_TIME:
        sources = [each for each in batch if isinstance(each, Source)]
        found = iter(_outcomes(_loaded(settings), sources) if sources else [])
    return [failure(each) if isinstance(each, str) else next(found) for each in batch]


@lru_cache(maxsize=1)
def _loaded(settings: Settings) -> "Pipeline":
    if (settings.version, settings.model_digest) != (__version__, model_digest(settings.model)):
        raise WorkerError("A worker has another version of ilp-eci, or of the --model folder.")
    if settings.is_classical:
        import_spacy_without_torch()
    from ilp_eci.pipeline import load

    arguments = vars(settings).copy()
    changes, _, _ = map(arguments.pop, ("weight_changes", "model_digest", "version"))
    pipeline = load(**arguments)
    weights = pipeline.decider.weights.updated(dict(changes))
    return replace(pipeline, decider=replace(pipeline.decider, weights=weights))


def _outcomes(pipeline: "Pipeline", sources: Sequence[Source]) -> list[Outcome]:
    outcomes = []
    for source, graph in zip(sources, pipeline.together(sources), strict=True):
        if isinstance(graph, Exception):
            expected = isinstance(graph, InputError)
            outcomes.append(failure(str(graph) if expected else f"{source.id}: {graph!r}."))
        else:
            doubt = f"{graph.id}: the links are not proven optimal ({graph.status})."
            line = json.dumps(graph.to_dict())
            outcomes.append(Outcome(line, "" if graph.status == "optimal" else doubt))
    return outcomes


def failure(cause: str) -> Outcome:
    return Outcome("", f"Error: {cause}")
