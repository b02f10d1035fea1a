"""The fast model against enumeration and the literal model. Needs only NumPy, SciPy and PuLP."""

from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest

from ilp_eci.constraints import Weights, build_program
from ilp_eci.inference import Status, search, solve, solver
from ilp_eci.options import FamilyName
from ilp_eci.pairs import Pairs
from ilp_eci.structure import MentionRelation, Sense, Structure
from tests.literal import LiteralModel, contingent_pairs, mappable_pairs, spanning

ALL = tuple(FamilyName)
SUBSETS = [subset for size in range(6) for subset in combinations(ALL, size)]


def random_problem(seed, size):
    rng = np.random.default_rng(seed)

    def argument():
        return tuple(np.flatnonzero(rng.random(size) < 0.35).tolist())

    chains = rng.integers(0, size, size)
    structure = Structure(
        pairs=Pairs.all(np.sort(rng.integers(0, 4, size))),
        chains=chains,
        main=np.isin(chains, rng.integers(0, size + 1, rng.integers(3))),
        syntactic=rng.random(size) < 0.3,
        relations=tuple(
            MentionRelation(list(Sense)[rng.integers(4)], "word", argument(), argument())
            for _ in range(rng.integers(5))
        ),
    )
    weights = Weights(*rng.choice([0, 0.1, 0.2, 0.5, 1], 8).tolist())
    # Rounded scores bring ties, and high ones bring triangles.
    scores = (rng.random(len(structure.pairs)) ** rng.choice([0.3, 1])).round(rng.choice([1, 6]))
    return scores, structure, weights


def value_of_every_labelling(scores, structure, families, k):
    """Labelling number n has the bits of n as its links. It is worth -inf if it breaks a rule."""
    d, main, chain = structure.sentences, structure.main, structure.chains
    mentions = range(len(d))
    pairs = list(combinations(mentions, 2))
    labellings = np.arange(2 ** len(pairs))
    x = {}
    for bit, (i, j) in enumerate(pairs):
        x[i, j] = x[j, i] = labellings >> bit & 1
    value, allowed = np.zeros(len(labellings)), np.ones(len(labellings), dtype=bool)
    contingent, mappable = contingent_pairs(structure, families), mappable_pairs(structure)
    for (i, j), p in zip(pairs, scores, strict=True):
        worth = 2 * p - 1
        if "main-event" in families:
            k_m, k_n = (k.m1, k.n1) if d[i] == d[j] else (k.m2, k.n2)
            worth += k_m * main[[i, j]].sum() - k_n * (not main[i] and not main[j])
        if "locality" in families:
            worth += k.f * (d[[i, j]] == d.min()).sum()
        if "syntactic" in families:
            worth += k.s * structure.syntactic[[i, j]].sum()
        if {"locality", "syntactic"} & set(families) and (i, j) not in mappable:
            worth -= k.f * abs(d[i] - d[j])
        if "coreference" in families and chain[i] == chain[j]:
            worth -= 1 - k.c
            value -= k.c * sum(x[i, other] != x[j, other] for other in set(mentions) - {i, j})
        value += worth * x[i, j]
    if "main-event" in families:
        for a, b, c in combinations(np.flatnonzero(~main).tolist(), 3):
            if not {(a, b), (a, c), (b, c)} <= contingent:
                allowed &= x[a, b] + x[a, c] + x[b, c] < 3
    for relation in structure.relations if "discourse" in families else ():
        if relation.sense is Sense.TEMPORAL:
            value += k.t * sum(x[pair] for pair in spanning(relation))
        elif relation.sense is Sense.COMPARISON:
            allowed &= sum(x[pair] for pair in spanning(relation) - contingent) == 0
        elif spanning(relation):
            allowed &= sum(x[pair] for pair in spanning(relation)) > 0
    return np.where(allowed, value, -np.inf)


@pytest.mark.parametrize("families", SUBSETS, ids=lambda subset: ",".join(subset) or "none")
def test_the_answer_is_the_best_of_all_labellings(families):
    for seed, size in product(range(10), range(1, 7)):
        scores, structure, weights = random_problem([seed, size, SUBSETS.index(families)], size)
        program = build_program(scores, structure, families, weights)
        solution = solve(program)
        values = value_of_every_labelling(scores, structure, families, weights)
        chosen = sum(1 << bit for bit in np.flatnonzero(solution.links))
        assert solution.status is Status.OPTIMAL
        assert values[chosen] == pytest.approx(values.max())
        assert program.objective(solution.links) == pytest.approx(values.max())


@pytest.mark.parametrize("families", SUBSETS, ids=lambda subset: ",".join(subset) or "none")
def test_the_optimum_is_that_of_the_literal_model(families):
    for seed in range(3):
        scores, structure, weights = random_problem([seed, SUBSETS.index(families)], 10)
        program = build_program(scores, structure, families, weights)
        literal = LiteralModel(scores, structure, families, weights).optimum()
        assert program.objective(solve(program).links) == pytest.approx(literal, abs=1e-6)


@pytest.mark.parametrize("seed", range(8))
def test_solving_in_parts_gives_the_same_optimum(seed, monkeypatch):
    scores, structure, weights = random_problem(seed, 24)
    near = np.flatnonzero(structure.pairs.second - structure.pairs.first < 5)
    structure = replace(structure, pairs=structure.pairs.subset(near))
    program = build_program(scores[near], structure, ALL, weights)
    whole = solve(program)
    monkeypatch.setattr(solver, "_PAIRS_IN_A_PART", 2)
    apart = solve(program)
    assert apart.status is whole.status is Status.OPTIMAL
    assert program.objective(apart.links) == pytest.approx(program.objective(whole.links))


def one_sentence(size, *relations):
    nobody = np.zeros(size, dtype=bool)
    return Structure(Pairs.all(np.zeros(size, int)), np.arange(size), nobody, nobody, relations)


def test_contingency_outranks_comparison_and_transitivity():
    relations = [
        MentionRelation(Sense.CAUSE, "so", (i,), (j,)) for i, j in combinations(range(3), 2)
    ]
    structure = one_sentence(3, *relations, MentionRelation(Sense.COMPARISON, "but", (0,), (1, 2)))
    solution = solve(build_program(np.zeros(3), structure, ALL, Weights()))
    assert solution.links.all()
    assert solution.status is Status.OPTIMAL


def test_an_argument_without_events_requires_nothing():
    structure = one_sentence(2, MentionRelation(Sense.CAUSE, "so", (), (0, 1)))
    assert not solve(build_program(np.zeros(1), structure, ALL, Weights())).links.any()


def test_a_document_without_events_has_no_links():
    solution = solve(build_program(np.zeros(0), one_sentence(0), ALL, Weights()))
    assert (len(solution.links), solution.status) == (0, Status.OPTIMAL)


@pytest.mark.parametrize("seconds", [1e-9, 0.5])
def test_a_solve_that_runs_out_of_time_says_so_and_obeys_the_rules(seconds):
    # The heaviest triangle-free subgraph of a near-uniform clique: far too hard to prove.
    structure = one_sentence(35, MentionRelation(Sense.CAUSE, "so", (0,), (1,)))
    scores = np.random.default_rng(0).uniform(0.9, 1, len(structure.pairs))
    scores[0] = 0
    program = build_program(scores, structure, ALL, Weights())
    solution = solve(program, seconds)
    assert solution.status is Status.TIME_LIMIT
    assert program.allows(solution.links)
    assert solution.links.sum() > 30


def test_a_wrong_answer_from_the_solver_is_caught(monkeypatch):
    monkeypatch.setattr(search, "solve_remainder", lambda *_: (np.ones(3, bool), Status.OPTIMAL))
    solution = solve(build_program(np.array([0.9, 0.7, 0.8]), one_sentence(3), ALL, Weights()))
    assert solution.status is Status.SOLVER_FAILED
    assert solution.links.tolist() == [True, False, True]
