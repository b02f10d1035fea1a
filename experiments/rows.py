"""Measuring named rows of a table."""

from collections.abc import Mapping
from functools import cache

from ilp_eci.constraints.weights import default_weights
from ilp_eci.corpora.loading import load_corpus
from ilp_eci.decision import Decider
from ilp_eci.evaluation.comparison import Row, measure
from ilp_eci.evaluation.setup import Setup
from ilp_eci.options import Split
from ilp_eci.recipe import Recipe

SEEDS = 3
ALONE = Decider(families=(), replacement=False)
REPLACED = Decider(families=())

corpus_named = cache(load_corpus)


def usual(recipe: Recipe) -> Decider:
    return Decider(weights=default_weights(recipe.scorer))


def rows(
    recipe: Recipe, deciders: Mapping[str, Decider], corpus: str = "esl", split: Split | None = None
) -> dict[str, Row]:
    setup = Setup.of(corpus_named(corpus), recipe, split)
    return dict(zip(deciders, measure(setup, list(deciders.values()), SEEDS), strict=True))


def figures(table: Mapping[str, Row]) -> dict[str, dict]:
    return {name: row.to_dict() for name, row in table.items()}
