"""`ilp_eci.evaluate`"""

from collections.abc import Iterable
from os import PathLike, fspath

from ilp_eci.constraints import Family, Weights, choose_families
from ilp_eci.constraints.weights import default_weights
from ilp_eci.corpora.loading import load_corpus
from ilp_eci.decision import Decider
from ilp_eci.evaluation.crossvalidate import score_folds
from ilp_eci.evaluation.report import Report
from ilp_eci.evaluation.setup import Setup
from ilp_eci.options import CorefName, MentionSet, ScorerName, Split, parse_choice
from ilp_eci.recipe import Recipe
from ilp_eci.scoring import Scorer


def evaluate(
    corpus: str | PathLike[str],
    *,
    scorer: str | Scorer = "neural",
    coref: str | None = None,
    mentions: str | None = None,
    split: str | None = None,
    seed: int = 0,
    constraints: str | Iterable[str | Family] = "all",
    weights: Weights | None = None,
    replacement: bool = True,
) -> Report:
    """Cross-validate, as `ilp-eci evaluate` does.

    If a scorer of your own has `fit(examples)`, each fold calls it on a copy of the scorer.
    """
    recipe = Recipe(
        parse_choice(ScorerName, scorer, "scorer") if isinstance(scorer, str) else scorer,
        parse_choice(CorefName, coref, "coreference") if coref else None,
        parse_choice(MentionSet, mentions, "mention set") if mentions else None,
        seed=seed,
    )
    weights = weights or default_weights(recipe.scorer)
    decider = Decider(choose_families(constraints), weights, replacement)
    chosen_split = parse_choice(Split, split, "split") if split else None
    setup = Setup.of(load_corpus(fspath(corpus)), recipe, chosen_split)
    return Report.of(score_folds(setup), setup, decider)
