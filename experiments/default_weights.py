"""Choose a scorer's default k-weights on the development topics.

    python -m experiments.default_weights neural

One weight at a time, starting from zero. The development set is small, so a move must gain
a quarter of a point.
"""

import sys
from dataclasses import asdict, fields

from experiments.results import keep
from ilp_eci.constraints import Weights
from ilp_eci.corpora.loading import load_corpus
from ilp_eci.decision import Decider
from ilp_eci.evaluation.crossvalidate import score_folds
from ilp_eci.evaluation.report import Report
from ilp_eci.options import ScorerName, Split
from ilp_eci.recipe import Recipe

VALUES = (0, 0.1, 0.2, 0.3, 0.4, 0.5)
LEAST_GAIN = 0.25

if __name__ == "__main__":
    corpus, recipe = load_corpus("esl"), Recipe(ScorerName(sys.argv[1]))
    scored = list(score_folds(corpus, recipe, Split.DEVELOPMENT))

    def f1(decider: Decider) -> float:
        return Report.of(scored, corpus, recipe, Split.DEVELOPMENT, decider).metrics.overall.f1

    weights = Weights(**{field.name: 0 for field in fields(Weights)})
    best = f1(Decider(weights=weights))
    while True:
        moves = [weights.updated({name: value}) for name in asdict(weights) for value in VALUES]
        score, move = max(((f1(Decider(weights=w)), w) for w in moves), key=lambda found: found[0])
        if score < best + LEAST_GAIN:
            break
        best, weights = score, move
        print(f"{best:.1f} with {weights}", file=sys.stderr)
    figures = {
        "weights": asdict(weights),
        "F1": round(best, 1),
        "F1 with the paper's weights": round(f1(Decider()), 1),
        "F1 without constraints": round(f1(Decider(families=())), 1),
    }
    keep(f"default_weights_{recipe.scorer}", figures)
