"""Real processes: local workers, kills, and a Dask cluster on loopback."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import psutil
import pytest
from distributed import Client

import ilp_eci
from ilp_eci.cli.run import SAMPLE
from ilp_eci.collection import batches, dispatch
from ilp_eci.formats.records import Source
from ilp_eci.pipeline import Pipeline
from ilp_eci.workers import open_workers
from tests.labelled import CAUSES, timid

CLASSICAL = ["--scorer", "features", "--coref", "lemma"]
COUNT = 1000


@pytest.fixture(scope="module")
def posts(tmp_path_factory):
    path = tmp_path_factory.mktemp("posts") / "posts.jsonl"
    texts = (f"The {CAUSES[n % 5]} destroyed {n} homes, so people fled." for n in range(COUNT))
    lines = [json.dumps({"id": n, "text": text}) for n, text in enumerate(texts)]
    lines.insert(7, "{broken")
    path.write_text("\n".join(lines))
    return path


@pytest.fixture(scope="module")
def expected(posts, pipeline):
    records = (json.loads(line) for line in posts.read_text().splitlines() if line != "{broken")
    return "".join(json.dumps(graph.to_dict()) + "\n" for graph in pipeline.pipe(records))


@contextmanager
def started(module, *arguments):
    command = [sys.executable, "-m", module, *map(str, arguments)]
    process = psutil.Popen(
        command, stderr=subprocess.PIPE if module == "ilp_eci" else None, text=True
    )
    try:
        yield process
    finally:
        if process.poll() is None:
            process.kill()
        process.wait()


def wait_until(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def has_batches(output):
    journal = output.with_name(f"{output.name}.unfinished") / "journal"
    return lambda: journal.exists() and journal.read_bytes().count(b"\n") > 1


def has_ended(process):
    return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


def test_after_ctrl_c_and_a_kill_nothing_is_lost_or_repeated(cli, posts, expected, tmp_path):
    output = tmp_path / "out.jsonl"
    output.write_text("earlier")
    command = ["run", posts, *CLASSICAL, "-o", output]
    journal = tmp_path / "out.jsonl.unfinished/journal"

    with started("ilp_eci", *command, "--jobs", 1) as process:
        wait_until(has_batches(output))
        assert cli(*command).fails_with(2, "Another run")
        process.send_signal(signal.SIGINT)
        error = process.communicate()[1]
    assert process.returncode == 130
    assert "--resume" in error
    assert "Traceback" not in error

    size = journal.stat().st_size
    with started("ilp_eci", *command, "--jobs", 2, "--resume") as process:
        wait_until(lambda: journal.stat().st_size > size + 50_000)
        workers = process.children()
        process.kill()
    wait_until(lambda: all(map(has_ended, workers)))
    assert output.read_text() == "earlier"

    journal.write_bytes(journal.read_bytes()[:-100])
    assert cli(*command, "--resume", "--weight", "f=1").fails_with(2, "other options")
    finished = cli(*command, "--resume", "--jobs", 1)
    assert finished.status == 1
    assert "line 8" in finished.err
    assert "Resuming after" in finished.err
    assert output.read_text() == expected
    assert list(tmp_path.iterdir()) == [output]


def test_resuming_redoes_only_what_is_missing_or_changed(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_CHARACTERS", 1)
    folder, seen, together = tmp_path / "in", [], Pipeline.together
    folder.mkdir()
    for name in "abcd":
        (folder / f"{name}.txt").write_text("The quake caused a fire.")

    def spy(self, sources):
        seen.append(sources[0].id[-5])
        if seen == list("abcd"):
            raise KeyboardInterrupt
        return together(self, sources)

    monkeypatch.setattr(Pipeline, "together", spy)
    command = ["run", folder, *CLASSICAL, "--jobs", 1, "-o", tmp_path / "links.csv"]
    assert cli(*command).status == 130
    (folder / "c.txt").write_text("The storm caused a flood.")
    kept = (tmp_path / "links.csv.unfinished/journal").read_bytes()
    assert cli(*command, "--resume").fails_with(2, "other options, input")
    assert cli(*command, "--min-confidence", 7).status == 2
    assert cli("run", "typo", *command[2:]).fails_with(1, "typo")
    assert (tmp_path / "links.csv.unfinished/journal").read_bytes() == kept
    assert cli(*command).status == 0
    assert seen == list("abcdcd")
    rows = (tmp_path / "links.csv").read_text().splitlines()[1:]
    assert [row.split(",")[1] for row in rows] == ["quake", "quake", "storm", "quake"]


def test_an_unforeseen_failure_costs_one_document(pipeline, monkeypatch):
    link = Pipeline.link
    monkeypatch.setattr(Pipeline, "link", lambda p, d: 1 / 0 if d.id == "b" else link(p, d))
    texts = {"a": "It fell.", "b": "It rose.", "c": "Le séisme a provoqué un incendie hier soir."}
    a, b, c = pipeline.together([Source(*item) for item in texts.items()])
    assert (a.id, type(b)) == ("a", ZeroDivisionError)
    assert "not in English" in str(c)


@pytest.mark.parametrize("precision", ["float32", "auto"])
def test_a_batch_gives_each_text_the_links_that_it_has_alone(precision):
    pipeline = ilp_eci.load(precision=precision)
    texts = [f"The {cause} destroyed the bridge, so traffic stopped." for cause in CAUSES]
    sources = [Source(str(n), text) for n, text in enumerate([SAMPLE.read_text(), "", *texts])]
    sources.append(Source("given", texts[0], ((4, 9), (10, 19))))
    for source, graph in zip(sources, pipeline.together(sources), strict=True):
        alone = pipeline(source.text, id=source.id, events=source.events)
        assert graph.events == alone.events
        assert [(k.cause, k.effect) for k in graph.links] == [
            (k.cause, k.effect) for k in alone.links
        ]
        assert [k.confidence for k in graph.links] == pytest.approx(
            [k.confidence for k in alone.links], abs=0.02
        )


def dies_on_poison(settings, batch):
    if any(source.id == "poison" for source in batch):
        os._exit(9)
    return [batches.Outcome(source.id) for source in batch]


def test_a_document_that_kills_its_worker_is_named_and_the_rest_go_on(monkeypatch):
    monkeypatch.setattr(dispatch, "process", dies_on_poison)
    names = [["a"], ["b", "poison", "c"], *([str(n)] for n in range(12))]
    given = ([Source(name, "") for name in batch] for batch in names)
    found = [each for _, own in dispatch.dispatch(given, None, 2, None) for each in own]
    assert [each.graph for each in found] == ["a", "b", "", "c", *map(str, range(12))]
    assert "poison: its worker died" in found[2].notice


def test_an_input_is_not_overwritten_through_standard_input(cli, tmp_path, monkeypatch):
    (file := tmp_path / "a.txt").write_text("It fell.")
    with file.open() as stream:
        monkeypatch.setattr("sys.stdin", stream)
        assert cli("run", "-", "-o", file).fails_with(2, "also an input")


def test_workers_draw_only_a_few_tasks_ahead():
    tasks = iter(range(-1000, 0))
    with open_workers(jobs=2) as workers:
        results = workers.map(abs, tasks)
        assert [next(results) for _ in range(3)] == [1000, 999, 998]
    assert next(tasks) < -980


def test_a_cluster_gives_the_same_results_though_a_worker_is_killed(
    cli, posts, expected, tiny_corpus, scores_for, tmp_path, monkeypatch
):
    place, output = tmp_path / "scheduler.json", tmp_path / "out.jsonl"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    local += ["--scheduler-file", place]
    with ExitStack() as stack:
        stack.enter_context(started("distributed.cli.dask_scheduler", *local, "--port", 0))
        wait_until(lambda: place.exists() and place.read_text().endswith("}"))
        address = json.loads(place.read_text())["address"]
        worker = ["distributed.cli.dask_worker", *local, "--nthreads", 1, "--no-nanny"]
        workers = [stack.enter_context(started(*worker, "--memory-limit", 0)) for _ in range(2)]
        client = stack.enter_context(Client(address, set_as_default=False))
        client.wait_for_workers(2, timeout=180)

        with started(
            "ilp_eci", "run", posts, *CLASSICAL, "--cluster", address, "-o", output
        ) as run:
            wait_until(has_batches(output))
            workers[0].kill()
            assert not output.exists()
            assert "line 8" in run.communicate()[1]
        assert (run.returncode, output.read_text()) == (1, expected)
        assert list(client.run(lambda: batches._loaded.cache_info().misses).values()) == [1]

        grid = ["tune", tiny_corpus, "--scores", scores_for(tiny_corpus, timid), "--coref", "lemma"]
        grid += ["--search", "grid", "--vary", "m1,f,s"]
        results = []
        for number, where in enumerate([["--cluster", address], ["--jobs", 1]]):
            monkeypatch.setenv("ILP_ECI_CACHE", str(tmp_path / f"cache {number}"))
            results.append(cli(*grid, *where, "--trials", tmp_path / "t.csv").out)
            results.append((tmp_path / "t.csv").read_text())
        assert results[:2] == results[2:]


def test_options_that_cannot_work_together_are_refused(cli):
    assert cli("run", "--resume").fails_with(2, "-o FILE")
    assert cli("run", "--jobs", 2, "--cluster", "127.0.0.1:1").fails_with(2, "not both")
