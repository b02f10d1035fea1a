import csv
import json
import re
from pathlib import Path

import numpy as np
import pytest

import ilp_eci
from ilp_eci.annotate.corpus_parses import parse_examples
from ilp_eci.annotate.parsing import parse
from ilp_eci.corpora.loading import load_corpus
from ilp_eci.options import MentionSet
from tests.labelled import perfect, record

PLAIN = ["--coref", "lemma", "--constraints", "none", "--no-replacement", "--format", "json"]


def test_exported_folds_and_pairs_are_those_of_evaluate(cli, tiny_corpus, scores_for, tmp_path):
    scores = scores_for(tiny_corpus, perfect)
    report = json.loads(cli("evaluate", tiny_corpus, "--scores", scores, *PLAIN).out)
    assert report["overall"]["f1"] == 100
    assert "scorer:perfect.csv@" in report["signature"]
    folds = json.loads((tmp_path / "exported-clone/folds.json").read_text())["folds"]
    assert sum(len(fold["test"]) for fold in folds) == report["documents"]
    assert not any(set(fold["test"]) & {*fold["training"], *fold["development"]} for fold in folds)
    # The file's further pairs do no harm under the smaller mention set.
    smaller = cli("evaluate", tiny_corpus, "--scores", scores, "--mentions", "gao", *PLAIN)
    assert json.loads(smaller.out)["overall"]["correct"] == 30


def test_a_spreadsheets_form_and_a_reversed_pair_mean_the_same(cli, labelled, scores_for):
    scores = scores_for(labelled, perfect)
    rows = list(csv.reader(scores.read_text().splitlines()))[1:]
    lines = [f"{id};{b};{a};{score.replace('.', ',')};0,1" for id, a, b, score in rows]
    scores.write_text("\r\n".join(["Document;First;Second;Score;Forward", *lines]), "utf-16")
    assert (
        json.loads(cli("evaluate", labelled, "--scores", scores, *PLAIN).out)["directed"]["f1"]
        == 100
    )


@pytest.mark.parametrize(
    ("third_line", "phrases"),
    [
        ("story 0,0,9,0.5", ["line 3", "no mention '9'"]),
        ("story 99,0,2,0.5", ["line 3", "no document 'story 99'"]),
        ("story 0,0,2,1.5", ["line 3", "from 0 to 1", "1.5"]),
        ("story 0,0,2,-0.1", ["line 3", "from 0 to 1"]),
        ("story 0,0,2,nan", ["line 3", "from 0 to 1"]),
        ("story 0,0,2,high", ["line 3", "'high'"]),
        ("story 0,2,2,0.5", ["line 3", "itself"]),
        ("story 0,1,0,0.5", ["line 3", "on line 2"]),
        ("story 0,0,2,", ["no score for the pair 0, 2 of story 0"]),
        ("", ["no score for the pair 0, 2 of story 0"]),
    ],
)
def test_a_fault_in_the_scores_is_named(cli, labelled, scores_for, third_line, phrases):
    scores = scores_for(labelled, perfect)
    lines = scores.read_text().splitlines()
    scores.write_text("\n".join([*lines[:2], third_line, *lines[3:]]))
    assert cli("evaluate", labelled, "--scores", scores).fails_with(1, "perfect.csv", *phrases)


def test_hostile_ids_stay_text_and_inside_the_folder(cli, scores_for, tmp_path):
    ids = ["../up", "=1+1", "..", "/root", *map(str, range(6))]
    corpus = tmp_path / "odd.jsonl"
    corpus.write_text("\n".join(json.dumps(record(0) | {"id": id}) for id in ids))
    assert cli("export", corpus, "-o", tmp_path / "e").status == 0
    pairs = (tmp_path / "e/pairs.csv").read_text()
    assert "\n'=1+1," in pairs
    (tmp_path / "s.csv").write_text(pairs.replace(",\n", ",0.9\n"))
    options = ["--scores", tmp_path / "s.csv", "--predictions", tmp_path / "out"]
    assert cli("evaluate", corpus, *options).status == 0
    assert len(list((tmp_path / "out").glob("*.tab"))) == len(list(tmp_path.rglob("*.tab"))) == 10


def test_the_classes_in_the_docs_work(labelled, monkeypatch):
    page = (Path(__file__).parents[1] / "docs" / "evaluating.md").read_text(encoding="utf-8")
    code = "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    names = {}
    exec(code.replace('"esl"', repr(str(labelled))), names)
    assert "scorer:SeenBefore" in names["report"].signature
    assert "constraints:all+short-range" in names["report"].signature

    scorer, family = names["SeenBefore"](), names["ShortRange"]()
    assert ilp_eci.evaluate(labelled, scorer=scorer, constraints="none").metrics.overall.f1 == 100
    assert not vars(scorer)
    options = {"scorer": "every-pair", "replacement": False}
    free, bound = (ilp_eci.evaluate(labelled, **options, constraints=c) for c in ([], [family]))
    assert (free.metrics.cross.predicted, bound.metrics.cross.predicted) == (20 * 7, 20 * 4)


@pytest.mark.parametrize("link", [[0.5], np.full(10, 2.0), np.full(10, np.nan)])
def test_a_scorer_that_gives_no_probabilities_is_named(labelled, link):
    class Faulty:
        def score(self, document):
            return ilp_eci.PairScores(link, np.ones(10))

    with pytest.raises(ilp_eci.IlpEciError, match=r"Faulty\.score must give each of the 10 pairs"):
        ilp_eci.evaluate(labelled, scorer=Faulty())


def test_own_classes_work_on_raw_text():
    class Backward:
        def score(self, document):
            return ilp_eci.PairScores(
                np.full(len(document.pairs), 0.4), np.zeros(len(document.pairs))
            )

    class Generous:
        name = "generous"

        def apply(self, program, structure, weights):
            program.add_gain(self.name, "why not", 0.5)

    graph = ilp_eci.load(scorer=Backward(), constraints=[Generous()])("The quake caused a fire.")
    assert [(k.cause.text, k.reasons[-1]) for k in graph.links] == [
        ("fire", "generous +0.50: why not")
    ]


def test_the_output_of_run_is_a_corpus_with_the_words_that_run_read(pipeline, tmp_path):
    text = "The **storm** caused an [evac-\nuation](http://example.org). The ﬁeld flooded."
    (tmp_path / "c.jsonl").write_text(json.dumps(pipeline(text).to_dict()))
    (example,) = parse_examples(load_corpus(str(tmp_path / "c.jsonl")).texts, MentionSet.ALL)
    words = [[(t.text, t.sentence) for t in d.tokens] for d in (example.document, parse(text))]
    assert words[0] == words[1]
