"""The classical system on the real corpus."""

from functools import cache

import pytest

from ilp_eci.constraints import Weights
from ilp_eci.decision import Decider
from ilp_eci.evaluation.crossvalidate import score_folds
from ilp_eci.evaluation.metrics import Metrics
from ilp_eci.evaluation.setup import Setup
from ilp_eci.inference import Status
from ilp_eci.options import CorefName, FamilyName, ScorerName, Split
from ilp_eci.recipe import Recipe
from tests.literal import LiteralModel


@pytest.fixture(scope="module")
def scored(esl, wordnet_archive):
    @cache
    def score(scorer, coref, split=Split.TOPIC):
        return list(score_folds(Setup.of(esl, Recipe(scorer, coref), split)))

    return score


def measure(items, **settings):
    metrics = Metrics()
    for item in items:
        decision = Decider(**settings).decide(item.scores, item.structure)
        metrics += Metrics.of(item.example, decision.links, decision.forward)
    return metrics


def test_the_every_pair_baseline_gives_the_papers_row(scored):
    metrics = measure(scored(ScorerName.EVERY_PAIR, CorefName.LEMMA), families=())
    assert str(metrics.intra) == "22.5/98.6/36.6"
    assert str(metrics.cross) == "8.4/99.5/15.6"
    assert str(metrics.overall) == "10.5/99.2/19.0"


def test_the_classifiers_match_the_papers(scored):
    items = scored(ScorerName.FEATURES, CorefName.LEMMA)
    assert measure(items, families=(), replacement=False).overall.f1 >= 31


@pytest.mark.parametrize(("coref", "least", "gain"), [("gold", 46, 5), ("lemma", 32, 1)])
def test_the_constraints_help(scored, coref, least, gain):
    items = scored(ScorerName.FEATURES, CorefName(coref))
    assert measure(items).overall.f1 >= max(least, measure(items, families=()).overall.f1 + gain)


@pytest.mark.parametrize("coref", [CorefName.LEMMA, CorefName.GOLD])
def test_the_fast_optimum_is_the_literal_one_on_every_document(scored, coref):
    items = scored(ScorerName.FEATURES, coref) + scored(
        ScorerName.FEATURES, coref, Split.DEVELOPMENT
    )
    assert len(items) == 258
    for item in items:
        decision = Decider().decide(item.scores, item.structure)
        literal = LiteralModel(
            decision.program.scores, item.structure, tuple(FamilyName), Weights()
        )
        assert decision.status is Status.OPTIMAL
        assert decision.program.objective(decision.links) == pytest.approx(
            literal.optimum(), abs=1e-6
        )
