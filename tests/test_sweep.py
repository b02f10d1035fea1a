from dataclasses import asdict
from itertools import product

import numpy as np
import pytest

from ilp_eci.constraints import Weights, build_program
from ilp_eci.inference import solve, sweep
from ilp_eci.inference.sweep import Sweep
from tests.test_inference import ALL, SUBSETS, random_problem


def sweep_of(seed, size, families):
    _, structure, _ = random_problem([seed, size], size)
    scores = np.random.default_rng(seed).random(len(structure.pairs))

    def build(weights):
        return build_program(scores, structure, families, weights)

    # Each pair has a tally of its own, so the counts spell out the links.
    return Sweep.of(build, np.eye(len(scores), dtype=int), time_limit=30), build


@pytest.mark.parametrize("seed", range(12))
def test_every_point_of_a_grid_has_the_links_of_a_plain_solve(seed):
    rng = np.random.default_rng(seed)
    found, build = sweep_of(seed, 3 + seed % 7, SUBSETS[rng.integers(32)] if seed % 3 else ALL)
    sizes = rng.permutation([5, 4, 3, 2, 1, 1, 1, 1])
    grid = tuple(tuple(np.sort(rng.choice(6, n, replace=False) / 10).tolist()) for n in sizes)
    counts = np.broadcast_to(found.count(grid), (*sizes, len(found.tallies) + 1))
    for point, values in zip(np.ndindex(*sizes), product(*grid), strict=True):
        assert counts[point].tolist() == [*solve(build(Weights(*values))).links, 0]


def test_settings_whose_answer_is_known_are_not_solved(monkeypatch):
    calls = []
    monkeypatch.setattr(sweep, "solve", lambda *given: calls.append(1) or solve(*given))
    found, _ = sweep_of(1, 9, ALL)
    varied = dict.fromkeys(("m1", "m2", "n1", "n2", "t"), (0.1, 0.2, 0.3, 0.4, 0.5))
    found.count(tuple(varied.get(name, (value,)) for name, value in asdict(Weights()).items()))
    assert 0 < len(calls) < 5**5 / 10
