"""Choosing weights on documents that they will not be tested on, and the file that holds them."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from ilp_eci.cache import fingerprint
from ilp_eci.constraints.weights import FORMAT_VERSION, RECORD, Weights
from ilp_eci.corpora.corpus import LabelledText
from ilp_eci.decision import Decider
from ilp_eci.errors import InputError, UsageError
from ilp_eci.evaluation.crossvalidate import score_folds
from ilp_eci.evaluation.folds import Fold
from ilp_eci.evaluation.report import Report
from ilp_eci.evaluation.setup import Setup
from ilp_eci.options import Machine, Split
from ilp_eci.storage import read_versioned
from ilp_eci.tuning.search import Search
from ilp_eci.tuning.trials import Examiner, Trials
from ilp_eci.workers import Workers


@dataclass(frozen=True)
class Tuned:
    weights: Weights
    trials: Trials
    record: dict[str, Any]

    def to_dict(self) -> dict[str, Any]:
        return {"format_version": FORMAT_VERSION, **asdict(self.weights), RECORD: self.record}


def tune(
    setup: Setup,
    decider: Decider,
    search: Search,
    machine: Machine,
    workers: Workers,
    own_starts: Mapping[str, Weights] | None = None,
) -> Tuned:
    """Where one fold's development documents are another's test, each fold gets its own weights."""
    if setup.corpus.development_topics or setup.split is Split.DEVELOPMENT:
        setup = replace(setup, split=Split.DEVELOPMENT)
        held_out = setup.folds
    else:
        held_out = [replace(f, development=frozenset(), test=f.development) for f in setup.folds]
    everything = iter(score_folds(setup, machine, held_out))
    parts = [[next(everything) for _ in fold.test] for fold in held_out]
    scored = list({item.example.document.id: item for part in parts for item in part}.values())

    if not any(item.example.gold.link_count for item in scored):
        raise InputError(f"The development documents of {setup.corpus.name} have no links.")

    def from_own_start(fold: Fold) -> Search:
        return replace(search, start=(own_starts or {}).get(min(fold.test), search.start))

    weights, trials = search.run(Examiner(scored, decider, workers))
    before, after = (
        Report.of(scored, setup, replace(decider, weights=each)) for each in (search.start, weights)
    )
    record = {
        "signature": after.signature,
        "search": str(search.name),
        "settings": len(trials.settings),
        "f1": after.metrics.overall.f1,
        "f1_at_start": before.metrics.overall.f1,
        "documents": {t.id: _digest(t) for t in setup.corpus.texts if t.id in after.decisions},
        "folds": [
            {
                "test": sorted(fold.test),
                "weights": asdict(from_own_start(fold).run(Examiner(part, decider, workers))[0]),
            }
            for fold, part in zip(setup.folds, parts, strict=True)
            if len(parts) > 1
        ],
    }
    return Tuned(weights, trials, record)


def weights_by_document(
    file: Path | None, setup: Setup, adjust: Callable[[Weights], Weights]
) -> dict[str, Weights]:
    """Each fold's own weights, if the file's common ones have seen a test document."""
    record = read_versioned(file, FORMAT_VERSION).get(RECORD) if file else None
    if not record or setup.split is Split.DEVELOPMENT:
        return {}
    try:
        seen = {t.id for t in setup.corpus.texts if record["documents"].get(t.id) == _digest(t)}
        own = {frozenset(fold["test"]): Weights(**fold["weights"]) for fold in record["folds"]}
    except (AttributeError, KeyError, TypeError, UsageError) as error:
        raise InputError(f"{file}: its {RECORD!r} is not as `ilp-eci tune` wrote it.") from error
    if not any(seen & fold.test for fold in setup.folds):
        return {}
    if any(fold.test not in own for fold in setup.folds):
        raise UsageError(
            f"{file} was tuned on documents that these folds test on. "
            "Give `tune` the same --split and --seed."
        )
    return {id: adjust(own[fold.test]) for fold in setup.folds for id in fold.test}


def _digest(text: LabelledText) -> str:
    """The same in a renamed file, with corrected labels, or in the corpus's other format."""
    return fingerprint("".join(text.text.split()))[:12]
