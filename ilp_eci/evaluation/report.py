"""Deciding the scored test documents, and the result with its signature."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np

from ilp_eci.cache import fingerprint
from ilp_eci.constraints import Weights
from ilp_eci.corpora.eventstoryline import format_links
from ilp_eci.decision import Decider, Decision
from ilp_eci.evaluation.crossvalidate import Scored
from ilp_eci.evaluation.metrics import Metrics
from ilp_eci.evaluation.setup import Setup
from ilp_eci.formats.sheets import Sheet
from ilp_eci.inference import Status
from ilp_eci.storage import staged

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Report:
    setup: Setup
    decider: Decider
    # By document id.
    own_weights: Mapping[str, Weights]  # where its fold was tuned apart
    decisions: dict[str, Decision]
    by_document: dict[str, Metrics]

    @classmethod
    def of(
        cls,
        scored: Iterable[Scored],
        setup: Setup,
        decider: Decider,
        own_weights: Mapping[str, Weights] | None = None,
    ) -> "Report":
        report = cls(setup, decider, own_weights or {}, {}, {})
        for item in scored:
            id = item.example.document.id
            own = replace(decider, weights=report.own_weights.get(id, decider.weights))
            report.decisions[id] = decision = own.decide(item.scores, item.structure)
            report.by_document[id] = Metrics.of(item.example, decision.links, decision.forward)
        return report

    @property
    def metrics(self) -> Metrics:
        return sum(self.by_document.values(), Metrics())

    @property
    def signature(self) -> str:
        return self.signature_with(seeds=[self.setup.recipe.seed])

    def signature_with(self, seeds: list[int]) -> str:
        own = sorted(self.own_weights.items())
        return self.setup.signature(
            self.decider, seeds, f"by-fold-{fingerprint(own)[:8]}" if own else ""
        )

    @property
    def not_optimal(self) -> dict[str, str]:
        return {
            name: str(decision.status)
            for name, decision in self.decisions.items()
            if decision.status is not Status.OPTIMAL
        }

    def to_dict(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "signature": self.signature,
            "documents": len(self.decisions),
            **{name: counts.to_dict() for name, counts in self.metrics.rows().items()},
            "not_optimal": self.not_optimal,
        }

    def sheets(self) -> list[Sheet]:
        header = f"{len(self.decisions)} documents", "P", "R", "F1", "Predicted", "Gold"
        rows = [
            [name, *str(counts).split("/"), f"{counts.predicted:,}", f"{counts.gold:,}"]
            for name, counts in self.metrics.rows(self.setup.corpus.intra_only).items()
        ]
        return [Sheet(header, rows, signatures=[self.signature])]

    def write_predictions(self, folder: Path) -> None:
        """One table for each test document, in EventStoryLine's evaluation format."""
        for text in self.setup.corpus.texts:
            if decision := self.decisions.get(text.id):
                events, pairs = text.events_in(self.setup.recipe.mentions), decision.program.pairs
                table = format_links(
                    (events[pairs.first[pair]], events[pairs.second[pair]], decision.forward[pair])
                    for pair in np.flatnonzero(
                        decision.links & (pairs.intra | (not text.intra_only))
                    )
                )
                topic = "" if text.topic == text.id else _file_name(text.topic)
                with staged(folder / topic / f"{_file_name(text.id)}.tab") as scratch:
                    scratch.write_text(table, encoding="utf-8", newline="\n")


def _file_name(name: str) -> str:
    """A user's id can hold "../"."""
    escaped = quote(name, safe=" +")
    return "%2E" + escaped[1:] if escaped.startswith(".") else escaped
