"""What is measured: a recipe on a corpus's folds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ilp_eci.constraints import name_families
from ilp_eci.corpora.corpus import Corpus
from ilp_eci.decision import Decider
from ilp_eci.evaluation.folds import Fold, make_folds
from ilp_eci.options import Split
from ilp_eci.recipe import Recipe
from ilp_eci.version import __version__


@dataclass(frozen=True)
class Setup:
    corpus: Corpus
    recipe: Recipe
    split: Split
    fold_seed: int

    @classmethod
    def of(cls, corpus: Corpus, recipe: Recipe, split: Split | None = None) -> "Setup":
        """What is left open follows the corpus."""
        recipe = recipe.suited_to(corpus.name, corpus.has_chains)
        return cls(corpus, recipe, split or corpus.splits[0], recipe.seed)

    @cached_property
    def folds(self) -> list[Fold]:
        return make_folds(self.corpus, self.split, self.fold_seed)

    def reseeded(self, count: int) -> list["Setup"]:
        """The same folds, trained from successive seeds. Once, if the seed changes nothing."""
        first, count = self.recipe.seed, count if self.recipe.needs_torch else 1
        seeds = range(first, first + count)
        return [replace(self, recipe=replace(self.recipe, seed=seed)) for seed in seeds]

    def signature(self, decider: Decider, seeds: Sequence[int] = (), weights: str = "") -> str:
        parts = {
            "corpus": self.corpus.name,
            "split": self.split,
            **self.recipe.describe(),
            "seed": ",".join(map(str, seeds or [self.recipe.seed])),
            "replacement": "yes" if decider.replacement else "no",
            "constraints": name_families(decider.families),
            "weights": weights or decider.weights,
            "version": __version__,
        }
        return "|".join(f"{name}:{value}" for name, value in parts.items())
