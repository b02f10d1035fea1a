"""Time the ILP beside the literal model under CBC, and compare their optima.

    python -m experiments.inference_speed

Both sides build and solve every test document, on the same scores. PuLP 3 carries CBC; with
PuLP 4, install `pulp[cbc]`.
"""

from time import perf_counter

import pulp

from experiments.results import keep
from ilp_eci.constraints import Weights, build_program
from ilp_eci.corpora.loading import load_corpus
from ilp_eci.evaluation.crossvalidate import score_folds
from ilp_eci.evaluation.setup import Setup
from ilp_eci.inference import solve
from ilp_eci.options import CorefName, FamilyName, ScorerName
from ilp_eci.recipe import Recipe
from ilp_eci.replacement import replace_scores
from tests.literal import LiteralModel


def compare(coref: CorefName) -> dict[str, float]:
    cbc = getattr(pulp, "PULP_CBC_CMD", pulp.COIN_CMD)(msg=False)
    fast = literal = widest_gap = 0.0
    for item in score_folds(Setup.of(load_corpus("esl"), Recipe(ScorerName.FEATURES, coref))):
        scores, _ = replace_scores(item.scores, item.structure)
        problem = scores.link, item.structure, tuple(FamilyName), Weights()
        start = perf_counter()
        program = build_program(*problem)
        links = solve(program).links
        middle = perf_counter()
        optimum = LiteralModel(*problem).optimum(cbc)
        fast += middle - start
        literal += perf_counter() - middle
        widest_gap = max(widest_gap, abs(optimum - program.objective(links)))
    return {
        "fast seconds": round(fast, 2),
        "literal seconds": round(literal, 2),
        "ratio": round(literal / fast, 1),
        "widest gap between optima": widest_gap,
    }


if __name__ == "__main__":
    keep("inference_speed", {coref: compare(coref) for coref in (CorefName.LEMMA, CorefName.GOLD)})
