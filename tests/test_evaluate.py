import json
import os
import shutil
from dataclasses import replace
from itertools import combinations
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import pytest

from ilp_eci.annotate.corpus_parses import parse_examples
from ilp_eci.annotate.parsing import english
from ilp_eci.corpora.loading import load_corpus
from ilp_eci.decision import Decider
from ilp_eci.evaluation.crossvalidate import score_folds
from ilp_eci.evaluation.folds import make_folds
from ilp_eci.evaluation.metrics import Counts, Metrics
from ilp_eci.evaluation.setup import Setup
from ilp_eci.neural import coreference
from ilp_eci.neural.loop import Training
from ilp_eci.options import (
    CorefName,
    FeatureGroup,
    Machine,
    MentionSet,
    NeuralSettings,
    ScorerName,
    Split,
)
from ilp_eci.recipe import Recipe
from ilp_eci.resources import catalogue
from tests.tiny_corpus import LINKS, NO_WORDNET

CLASSICAL = ["--scorer", "features", "--coref", "lemma", "--features", NO_WORDNET]
GROUPS = tuple(map(FeatureGroup, NO_WORDNET.split(",")))


def relabelled(text):
    """Every link and chain is changed."""
    links = {pair: 1 for pair in combinations(range(len(text.events)), 2) if pair not in text.links}
    events = tuple(replace(event, chain="one") for event in text.events)
    return replace(text, links=links, events=events)


def assert_no_leak(corpus, recipe, split):
    fold = make_folds(corpus, split, recipe.seed)[2]
    test_topics = {text.topic for text in corpus.texts if text.id in fold.test}
    changed = replace(
        corpus,
        texts=tuple(relabelled(t) if t.id in fold.test else t for t in corpus.texts),
        coreference_texts=tuple(
            relabelled(t) if split is Split.TOPIC and t.topic in test_topics else t
            for t in corpus.coreference_texts
        ),
    )

    def run(version):
        setup = Setup.of(version, recipe, split)
        with TemporaryDirectory() as cache, patch.dict(os.environ, ILP_ECI_CACHE=cache):
            return list(score_folds(setup, Machine(jobs=1), setup.folds[1:3]))

    english()
    runs = map(run, (corpus, changed))
    for before, after in zip(*runs, strict=True):
        one, other = (Decider().decide(item.scores, item.structure) for item in (before, after))
        same = (
            np.array_equal(one.scores.link, other.scores.link)
            and np.array_equal(one.scores.forward, other.scores.forward)
            and np.array_equal(one.links, other.links)
            and np.array_equal(before.structure.chains, after.structure.chains)
        )
        # The other folds train on those labels, so the change must show there.
        assert same == (before.example.document.id in fold.test)


@pytest.mark.parametrize("split", [Split.TOPIC, Split.DOCUMENT])
def test_changing_a_test_folds_labels_changes_none_of_its_predictions(tiny_corpus, split):
    recipe = Recipe(ScorerName.FEATURES, CorefName.LEMMA, feature_groups=GROUPS)
    assert_no_leak(load_corpus(str(tiny_corpus)), recipe, split)


@pytest.mark.parametrize(
    ("scorer", "split"),
    [
        (ScorerName.NEURAL, Split.TOPIC),
        (ScorerName.NEURAL, Split.DOCUMENT),
        (ScorerName.PPAT, Split.TOPIC),
    ],
)
def test_nor_do_they_reach_a_neural_scorer_or_coreference(
    tiny_corpus, tiny_bert, monkeypatch, scorer, split
):
    monkeypatch.setattr(coreference, "SCHEDULE", replace(coreference.SCHEDULE, epochs=1))
    coref = CorefName.NEURAL if scorer is ScorerName.NEURAL else CorefName.LEMMA
    recipe = Recipe(scorer, coref, neural=NeuralSettings(tiny_bert, epochs=1))
    assert_no_leak(load_corpus(str(tiny_corpus)), recipe, split)


def test_a_repeat_with_other_constraints_trains_nothing(
    cli, tiny_corpus, tiny_bert, own_cache, monkeypatch
):
    command = [
        "evaluate",
        tiny_corpus,
        "--split",
        "development",
        "--encoder",
        tiny_bert,
        "--jobs",
        1,
    ]
    first = cli(*command)
    assert "scorer:neural" in first.out
    assert "coref:neural" in first.out
    assert not list(own_cache.glob("checkpoints/*/links*"))
    monkeypatch.setattr(Training, "run", lambda *_: pytest.fail("trained again"))
    assert cli(*command).out == first.out
    assert "constraints:locality" in cli(*command, "--constraints", "locality").out
    with pytest.raises(pytest.fail.Exception):
        cli(*command, "--seed", 1)


def test_the_number_of_jobs_changes_no_score(tiny_corpus, tiny_bert, own_cache):
    corpus, recipe = (
        load_corpus(str(tiny_corpus)),
        Recipe(neural=NeuralSettings(tiny_bert, epochs=1)),
    )
    scores = []
    for jobs in 1, 2:
        found = score_folds(Setup.of(corpus, recipe, Split.DEVELOPMENT), Machine(jobs=jobs))
        scores.append([item.scores.link.tolist() for item in found])
        shutil.rmtree(own_cache / "predictions")
        shutil.rmtree(own_cache / "checkpoints")
    assert scores[0] == scores[1]


def test_a_wrong_direction_is_a_false_positive_and_a_miss(tiny_corpus):
    (example,) = parse_examples(load_corpus(str(tiny_corpus)).texts[:1], MentionSet.ALL)
    links = example.gold.linked
    metrics = Metrics.of(example, links, forward=np.ones_like(links))
    assert metrics == Metrics(Counts(3, 3, 3), Counts(1, 1, 1), directed=Counts(2, 4, 4))


def test_evaluate_learns_the_tiny_corpus_and_writes_its_own_format(cli, tiny_corpus, tmp_path):
    options = ["--mentions", "all", "--constraints", "none", "--no-replacement"]
    written = ["--predictions", tmp_path / "out", "-o", tmp_path / "report.json"]
    assert cli("evaluate", tiny_corpus, *CLASSICAL, *options, *written).status == 0
    report = json.loads((tmp_path / "report.json").read_text())
    assert (report["documents"], report["overall"]["f1"], report["not_optimal"]) == (10, 100, {})
    assert "split:topic|mentions:all|scorer:features" in report["signature"]
    assert "replacement:no|constraints:none" in report["signature"]
    assert len(list((tmp_path / "out").glob("*/*.tab"))) == 10
    rows = (tmp_path / "out/12/12_1ecbplus.tab").read_text().splitlines()
    assert len(rows) == 4
    assert set(LINKS.splitlines()[:3]) < set(rows)


def test_the_signature_shows_weights_and_marks_the_oracle(cli, tiny_corpus):
    out = cli("evaluate", tiny_corpus, *CLASSICAL, "--coref", "gold", "--weight", "s=0.05").out
    assert "coref:gold(oracle)" in out
    assert "weights:0.1,0.1,0.1,0.5,0.2,0.3,0.1,0.05|" in out


def test_predictions_never_replace_the_gold_links(cli, tiny_corpus):
    gold = tiny_corpus / catalogue.ESL_LINKS
    assert cli("evaluate", tiny_corpus, *CLASSICAL, "--predictions", gold).fails_with(2, "gold")


def test_broken_xml_is_named(cli, tiny_corpus):
    (tiny_corpus / catalogue.ESL_TEXTS / "4/4_2ecbplus.xml.xml").write_text("<Document><token>")
    assert cli("evaluate", tiny_corpus).fails_with(1, "4_2ecbplus.xml.xml", "XML", "line 1")


def test_a_path_that_is_not_the_corpus_is_named(cli, tmp_path):
    assert cli("evaluate", tmp_path / "absent").fails_with(1, "absent", "no such file")
    assert cli("evaluate", tmp_path).fails_with(1, "is not EventStoryLine")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--constraints", "locality,discorse"], "'discorse'. Did you mean 'discourse'?"),
        (["--features", "word"], "Did you mean 'words'?"),
        (["--features", "none"], "at least one"),
        (["--features", "words"], "for --scorer features"),
        (["--scorer", "features", "--epochs", "2"], "for --scorer neural and ppat"),
        (["--width", "64"], "for --scorer ppat"),
        (["--without", "pairwise"], "Unknown ablation 'pairwise'"),
        (["--weight", "m1"], "NAME=NUMBER"),
        (["--time-limit", "0"], "above 0"),
    ],
)
def test_wrong_usage_gets_one_line(cli, tiny_corpus, options, cause):
    assert cli("evaluate", tiny_corpus, *options).fails_with(2, cause)
