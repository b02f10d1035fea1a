"""What `tune` costs beside `evaluate` and the literal model, and how its weights do when tested.

python -m experiments.tuning_speed
"""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
import pulp

from experiments.processes import command
from experiments.results import DOCS, keep
from experiments.rows import corpus_named
from ilp_eci.cache import ArrayCache
from ilp_eci.constraints import Weights
from ilp_eci.decision import Decider
from ilp_eci.evaluation.crossvalidate import Scored, score_folds
from ilp_eci.evaluation.metrics import Metrics
from ilp_eci.evaluation.setup import Setup
from ilp_eci.options import ScorerName, SearchName, Split
from ilp_eci.recipe import Recipe
from ilp_eci.tuning.search import Search
from ilp_eci.tuning.trials import Examiner
from ilp_eci.workers import Workers
from tests.literal import LiteralModel

SUB_GRID = ["m2,n2,f,s=0.1,0.4"]


def forget_trials() -> None:
    shutil.rmtree(ArrayCache("trials").folder, ignore_errors=True)


def default_search(scorer: str, folder: Path) -> dict[str, float]:
    """From the paper's weights, since from the defaults it has nowhere to go."""
    tuned, report, system = (
        folder / "weights.json",
        folder / "report.json",
        ["esl", "--scorer", scorer],
    )
    start = [f"--weight={name}={value}" for name, value in vars(Weights()).items()]

    def tested(*options: object) -> tuple[float, float]:
        seconds = command("evaluate", *system, *options, "-o", report).seconds
        return seconds, json.loads(report.read_bytes())["overall"]["f1"]

    forget_trials()
    plot = ["--plot", DOCS / "tuning.png"] if scorer == "neural" else []
    tuning = command("tune", *system, *start, "-o", tuned, *plot).seconds
    (one, at_start), (other, found) = tested(*start), tested("--weights", tuned)
    return {
        "tune seconds": tuning,
        "evaluate seconds": min(one, other),
        "test F1 at the start": at_start,
        "test F1 tuned": found,
    }


def literal_f1(scored: list[Scored], decider: Decider) -> float:
    cbc, metrics = getattr(pulp, "PULP_CBC_CMD", pulp.COIN_CMD)(msg=False), Metrics()
    for item in scored:
        scores, _ = decider.replaced(item.scores, item.structure)
        link = decider.program(scores, item.scores, item.structure).scores
        model = LiteralModel(link, item.structure, decider.families, decider.weights)
        model.optimum(cbc)
        links = np.array([(model.x[pair].varValue or 0) > 0.5 for pair in model.pairs], dtype=bool)
        metrics += Metrics.of(item.example, links, scores.forward >= 0.5)
    return metrics.overall.f1


def sub_grid() -> dict[str, float]:
    """Both sides on one core, from the same scores."""
    setup = Setup.of(corpus_named("esl"), Recipe(ScorerName.FEATURES), Split.DEVELOPMENT)
    scored, search = (
        list(score_folds(setup)),
        Search.parse(SearchName.GRID, Weights(), None, SUB_GRID),
    )
    forget_trials()
    start = perf_counter()
    _, trials = search.run(Examiner(scored, Decider(), Workers()))
    middle = perf_counter()
    literal = [literal_f1(scored, Decider(weights=Weights(*s))) for s in trials.settings.tolist()]
    return {
        "settings": len(literal),
        "seconds": middle - start,
        "literal seconds": perf_counter() - middle,
        "best F1": float(trials.f1.max()),
        "literal best F1": max(literal),
        "widest gap in F1": float(abs(trials.f1 - literal).max()),
    }


def full_grid(folder: Path) -> dict[str, float]:
    forget_trials()
    file = folder / "grid.json"
    cost = command("tune", "esl", "--scorer", "features", "--search", "grid", "-o", file)
    record = json.loads(file.read_bytes())["tuning"]
    return {"settings": record["settings"], "seconds": cost.seconds, "best F1": record["f1"]}


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        figures = {name: default_search(name, Path(scratch)) for name in ("features", "neural")}
        keep("tuning_speed", figures | {"sub-grid": sub_grid(), "grid": full_grid(Path(scratch))})
