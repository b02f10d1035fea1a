"""Deciding the scored test documents, and the result with its signature."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ilp_eci.corpora.corpus import Corpus
from ilp_eci.corpora.eventstoryline import format_links
from ilp_eci.decision import Decider, Decision
from ilp_eci.evaluation.crossvalidate import Scored
from ilp_eci.evaluation.metrics import Metrics
from ilp_eci.inference import Status
from ilp_eci.options import FamilyName, Split, name_subset
from ilp_eci.recipe import Recipe
from ilp_eci.storage import staged
from ilp_eci.version import __version__

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Report:
    corpus: Corpus
    recipe: Recipe
    split: Split
    decider: Decider
    decisions: dict[str, Decision]
    metrics: Metrics

    @classmethod
    def of(
        cls,
        scored: Iterable[Scored],
        corpus: Corpus,
        recipe: Recipe,
        split: Split,
        decider: Decider,
    ) -> "Report":
        decisions, metrics = {}, Metrics()
        for item in scored:
            decision = decider.decide(item.scores, item.structure)
            decisions[item.example.document.id] = decision
            metrics += Metrics.of(item.example, decision.links, decision.forward)
        return cls(corpus, recipe, split, decider, decisions, metrics)

    @property
    def signature(self) -> str:
        decider = self.decider
        parts = {
            "corpus": self.corpus.name,
            "split": self.split,
            **self.recipe.describe(),
            "replacement": "yes" if decider.replacement else "no",
            "constraints": name_subset(FamilyName, decider.families),
            "weights": decider.weights,
            "version": __version__,
        }
        return "|".join(f"{name}:{value}" for name, value in parts.items())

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

    def write_predictions(self, folder: Path) -> None:
        """One table for each test document, in the corpus's own evaluation format."""
        for text in self.corpus.texts:
            if decision := self.decisions.get(text.id):
                events, pairs = text.events_in(self.recipe.mentions), decision.program.pairs
                table = format_links(
                    (events[pairs.first[pair]], events[pairs.second[pair]], decision.forward[pair])
                    for pair in np.flatnonzero(decision.links)
                )
                with staged(folder / text.topic / f"{text.id}.tab") as scratch:
                    scratch.write_text(table, newline="\n")
