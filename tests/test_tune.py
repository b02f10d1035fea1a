import csv
import json

import pytest

from ilp_eci.inference.sweep import Sweep
from tests.labelled import timid

NAMES = ["m1", "m2", "n1", "n2", "f", "t", "c", "s"]


@pytest.fixture
def system(tiny_corpus, scores_for, own_cache):
    return [tiny_corpus, "--scores", scores_for(tiny_corpus, timid), "--coref", "lemma"]


def trials_in(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def f1(cli, *options):
    outcome = cli("evaluate", *options, "--format", "json")
    assert outcome.status == 0, outcome.err
    return json.loads(outcome.out)["overall"]["f1"]


def test_tune_writes_the_best_of_its_trials_for_evaluate(cli, system, tmp_path):
    assert cli("tune", *system, "--jobs", 1, "-o", tmp_path / "w.json").status == 0
    tuned, trials = (
        json.loads((tmp_path / "w.json").read_text()),
        trials_in(tmp_path / "w.trials.csv"),
    )
    record, development = tuned["tuning"], [*system, "--split", "development"]
    assert record["f1"] > record["f1_at_start"] == f1(cli, *development)
    assert record["f1"] == f1(cli, *development, "--weights", tmp_path / "w.json")
    assert record["f1"] == pytest.approx(max(float(trial["f1"]) for trial in trials), abs=1e-3)
    assert len({tuple(trial[name] for name in NAMES) for trial in trials}) == len(trials) > 40
    assert {id.partition("_")[0] for id in record["documents"]} == {"37", "41"}
    assert (tmp_path / "w.trials.png").read_bytes().startswith(b"\x89PNG")


def test_a_grid_is_the_product_of_what_is_named(cli, system, tmp_path):
    grid = ["--search", "grid", "--values", "0.5,0", "--vary", "m1,m2", "--vary", "f=0,0.1,0.3"]
    cli("tune", *system, *grid, "--weight", "s=0.05", "--jobs", 1, "--trials", tmp_path / "t.csv")
    trials = trials_in(tmp_path / "t.csv")
    assert len(trials) == 12
    assert {(trial["s"], trial["n2"]) for trial in trials} == {("0.05", "0.5")}
    for trial in trials[::5]:
        weights = [f"--weight={name}={trial[name]}" for name in NAMES]
        found = f1(cli, *system, "--split", "development", *weights)
        assert found == pytest.approx(float(trial["f1"]), abs=1e-3)


def test_an_interrupted_grid_resumes_and_jobs_change_nothing(
    cli, system, tmp_path, own_cache, monkeypatch
):
    grid = ["tune", *system, "--search", "grid", "--vary", "m1,m2,f,c,s"]
    monkeypatch.setattr("ilp_eci.tuning.trials._LARGEST_SLAB", 200)
    count, slabs = Sweep.count, set()

    def spy(self, grid):
        slabs.add((grid[4], grid[6]) if len(self.tallies) == 15 else None)
        if interrupt and len(slabs - {None}) > 10:
            raise KeyboardInterrupt
        return count(self, grid)

    monkeypatch.setattr(Sweep, "count", spy)
    interrupt = True
    assert cli(*grid, "--jobs", 1, "-o", tmp_path / "one.json").status == 130
    assert not (tmp_path / "one.json").exists()
    interrupt, slabs = False, set()
    assert cli(*grid, "--jobs", 1, "-o", tmp_path / "one.json").status == 0
    assert len(slabs - {None}) == 15

    for entry in (own_cache / "trials").iterdir():
        entry.unlink()
    assert cli(*grid, "--jobs", 2, "-o", tmp_path / "two.json").status == 0
    for suffix in ".json", ".trials.csv":
        assert (tmp_path / f"one{suffix}").read_text() == (tmp_path / f"two{suffix}").read_text()


def test_without_development_topics_no_fold_is_tuned_on_its_test(
    cli, labelled, scores_for, tmp_path, own_cache
):
    system, file = [labelled, "--scores", scores_for(labelled, timid)], tmp_path / "w.json"
    assert cli("tune", *system, "--vary", "f,m1", "--jobs", 1, "-o", file).status == 0
    tuned = json.loads(file.read_text())
    assert len(tuned["tuning"]["folds"]) == 5
    expected = f1(cli, *system, "--weights", file)
    # The common weights have seen test documents, so they must take no part.
    file.write_text(json.dumps(tuned | {"m1": 50, "f": 50}))
    assert f1(cli, *system, "--weights", file) == expected > f1(cli, *system)
    assert "weights:by-fold-" in cli("evaluate", *system, "--weights", file).out
    assert cli("evaluate", *system, "--weights", file, "--seed", 1).fails_with(2, "tuned on")

    renamed = [labelled.rename(tmp_path / "renamed.jsonl"), *system[1:]]
    assert f1(cli, *renamed, "--weights", file) == expected
    again = ["--weights", file, "--vary", "t", "--jobs", 1, "-o", tmp_path / "again.json"]
    assert cli("tune", *renamed, *again).status == 0
    assert f1(cli, *renamed, "--weights", tmp_path / "again.json") == expected


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--vary", "m3"], "Unknown weight 'm3'"),
        (["--values", "0.1;0.2"], "comma list"),
        (["--vary", "c=2"], "from 0 to 1"),
        (["--search", "grid", "--values", "0,.1,.2,.3,.4,.5,.6"], "5,764,801 settings"),
        (["--constraints", "none"], "do nothing"),
        (["--plot", "plot.txt"], ".png"),
        (["--scorer", "features", "--scores", "s.csv"], "not both"),
    ],
)
def test_a_senseless_search_is_refused(cli, tiny_corpus, options, cause):
    assert cli("tune", tiny_corpus, *options).fails_with(2, cause)
