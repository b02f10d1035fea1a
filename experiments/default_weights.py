"""Choose each scorer's default k-weights: `tune`'s default search, from the paper's weights.

    python -m experiments.default_weights [features] [neural] [ensemble] [ppat]

ppat is the small form of experiments/ppat.py that trains on a CPU.
"""

import sys

from experiments.ppat import SETTINGS
from experiments.results import keep
from experiments.rows import corpus_named
from ilp_eci.constraints import Weights
from ilp_eci.decision import Decider
from ilp_eci.evaluation.setup import Setup
from ilp_eci.options import Machine, NeuralSettings, ScorerName, SearchName
from ilp_eci.recipe import Recipe
from ilp_eci.tuning.search import Search
from ilp_eci.tuning.tuned import tune
from ilp_eci.workers import Workers

SCORERS = "features", "neural", "ensemble", "ppat"

if __name__ == "__main__":
    search = Search.parse(SearchName.COORDINATE, Weights(), None, [])
    for scorer in map(ScorerName, sys.argv[1:] or SCORERS):
        settings = SETTINGS["cpu"] if scorer is ScorerName.PPAT else NeuralSettings()
        setup = Setup.of(corpus_named("esl"), Recipe(scorer, neural=settings))
        found = tune(setup, Decider(), search, Machine(), Workers())
        record = {
            name: found.record[name] for name in ("signature", "settings", "f1", "f1_at_start")
        }
        keep(f"default_weights_{scorer}", {"weights": vars(found.weights), **record})
