from itertools import combinations

import numpy as np
import pytest

import ilp_eci
from ilp_eci import limits
from ilp_eci.annotate import coreference
from ilp_eci.annotate.describe import describe
from ilp_eci.constraints import Weights, build_program
from ilp_eci.formats.records import Source
from ilp_eci.options import FamilyName
from ilp_eci.pairs import ALL_PAIRS_UP_TO, REACH, Pairs

FILLER = [
    "Officials met farmers, and promised to inspect the roads.",
    "Teachers wrote letters and visited families.",
    "The team trained, travelled and played.",
]


def test_nearby_pairs_grow_with_the_mentions_and_reach_far_namesakes():
    lemmas = [f"word {n}" for n in range(2000)]
    lemmas[3] = lemmas[1900] = "quake"
    pairs = Pairs.nearby(np.arange(2000) // 3, lemmas)
    assert len(pairs) < 2000 * REACH
    assert (pairs.number([5, 5, 1900, 4], [5 + REACH - 1, 5 + REACH, 3, 1900]) >= 0).tolist() == [
        True, False, True, False,
    ]  # fmt: skip
    assert len(Pairs.nearby(np.zeros(2000, int), ["same"] * 2000)) < 2000 * (REACH + 3)


@pytest.mark.parametrize("seed", range(5))
def test_sparse_pairs_agree_with_plain_loops(seed, monkeypatch):
    monkeypatch.setattr("ilp_eci.pairs.ALL_PAIRS_UP_TO", 4)
    random, everything = np.random.default_rng(seed), Pairs.all(np.arange(11))
    pairs = everything.subset(np.flatnonzero(random.random(len(everything)) < 0.5))
    number = {pair: place for place, pair in enumerate(pairs)}
    assert pairs.triangles().tolist() == [
        [number[a, b], number[a, c], number[b, c]]
        for a, b, c in combinations(range(11), 3)
        if {(a, b), (a, c), (b, c)} <= number.keys()
    ]
    _, others = pairs.partners(np.array([5]))
    assert others.tolist() == [k for k in range(11) if (min(k, 5), max(k, 5)) in number]
    vectors = random.random((11, 3))
    assert pairs.products(vectors) == pytest.approx([vectors[i] @ vectors[j] for i, j in pairs])


@pytest.mark.parametrize("seed", range(5))
def test_clustering_for_long_texts_is_average_link_too(pipeline, seed, monkeypatch):
    (document,) = pipeline.read([Source("a", " ".join(FILLER * 3))])
    confidence = np.random.default_rng(seed).random(len(document.pairs)) ** 3
    dense = coreference.by_confidence(document, confidence, 0.4).chains
    monkeypatch.setattr(coreference, "ALL_PAIRS_UP_TO", 0)
    assert coreference.by_confidence(document, confidence, 0.4).chains.tolist() == dense.tolist()
    assert 1 < len(set(dense)) < len(dense)


@pytest.mark.parametrize("options", [{}, {"scorer": "features", "coref": "lemma"}])
def test_a_long_text_is_read_to_its_end_and_joined_through_coreference(options):
    opening, close = "The earthquake caused a landslide.", "The landslide caused a derailment."
    graph = ilp_eci.load(**options)("\n\n".join([opening, *FILLER * 44, close]))
    assert len(graph.events) > ALL_PAIRS_UP_TO
    assert (graph.events[-1].text, graph.status) == ("derailment", "optimal")
    assert graph.events[1].chain == graph.events[-2].chain
    assert graph.merged_events[graph.events[-1].chain] in graph.consequences(graph.events[0])


def test_past_the_limits_a_text_is_refused(pipeline, monkeypatch):
    with pytest.raises(ilp_eci.IlpEciError, match="limit is 1,000,000"):
        pipeline("word " * 200_001)
    monkeypatch.setattr(limits, "MAX_EVENTS", 3)
    with pytest.raises(ilp_eci.IlpEciError, match="limit is 3"):
        pipeline(" ".join(FILLER))


def test_a_repeated_line_gets_rows_in_proportion(pipeline):
    (document,) = pipeline.read([Source("log", "The backup failed.\n\n" * 400)])
    structure = describe(document, coreference.by_lemma(document))
    program = build_program(np.zeros(len(document.pairs)), structure, FamilyName, Weights())
    assert 0 < program.agreements.shape[1] < 2.2 * REACH * len(document.mentions)
