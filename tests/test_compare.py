import io
import json
import shutil
from statistics import mean, stdev

import numpy as np
import pytest

from ilp_eci.evaluation.significance import f1, interval, p_value
from ilp_eci.formats.sheets import Sheet
from ilp_eci.options import ReportFormat
from tests.labelled import perfect, timid
from tests.tiny_corpus import NO_WORDNET


def simulated(random, gold, recall):
    correct = random.binomial(gold, recall)
    return np.column_stack([correct, correct + random.binomial(gold, 0.4), gold]).astype(float)


def test_a_system_does_not_differ_from_itself():
    counts = simulated(np.random.default_rng(0), np.arange(1, 40), 0.5)
    assert p_value(counts, counts, 0) == 1
    assert interval(counts, 0, less=counts) == (0, 0)


def test_a_planted_difference_is_found_and_chance_is_not():
    random = np.random.default_rng(0)
    gold = random.integers(5, 40, 100)
    better, worse = simulated(random, gold, 0.6), simulated(random, gold, 0.5)
    assert p_value(better, worse, 0) == p_value(worse, better, 0) < 0.01
    assert interval(better, 0, less=worse)[0] > 0
    low, high = interval(better, 0)
    assert low < f1(better.sum(axis=0)) < high < low + 6
    alike = [p_value(*(simulated(random, gold, 0.5) for _ in "ab"), 0) for _ in range(40)]
    assert sum(p < 0.05 for p in alike) <= 4


def test_p_is_that_of_the_exact_test():
    # Of the 8 ways to swap three documents, only none and all give so large a gap.
    one, other = np.full((3, 3), 4.0), np.tile([0.0, 4, 4], (3, 1))
    assert p_value(one, other, 0) == pytest.approx(2 / 8, abs=0.02)


def test_compare_tells_a_better_file_from_a_copy(cli, labelled, scores_for, tmp_path):
    files = [scores_for(labelled, timid), tmp_path / "copy.csv", scores_for(labelled, perfect)]
    shutil.copy(files[0], files[1])
    options = ["--scorer", "none", "--constraints", "none", *(f"--scores={f}" for f in files)]
    assert cli("compare", labelled, *options, "-o", tmp_path / "c.json").status == 0
    found = json.loads((tmp_path / "c.json").read_text())
    assert [row["overall"]["f1"] for row in found["rows"]] == [0, 0, 100]
    copy, planted, _ = found["differences"]
    assert (copy["f1"], copy["p"], planted["f1"]) == (0, 1, 100)
    assert planted["p"] < 0.001
    for format, mark in ("table", "─"), ("markdown", "|--:|"), ("latex", r"\toprule"):
        out = cli("compare", labelled, *options, "--format", format).out
        assert mark in out
        assert all(row["signature"] in out for row in found["rows"])


def test_neural_rows_have_three_seeds_whatever_the_jobs(cli, labelled, tiny_bert, own_cache):
    options = ["--encoder", tiny_bert, "--epochs", 1, "--members", 2, "--features", NO_WORDNET]
    options += ["--scorer", "features,neural,ensemble", "--split", "development"]
    tables = []
    for jobs in 1, 2:
        outcome = cli("compare", labelled, *options, "--jobs", jobs, "--format", "json")
        tables.append(json.loads(outcome.out))
        for row in tables[-1]["rows"]:
            del row["seconds"]
        shutil.rmtree(own_cache / "predictions")
    assert tables[0] == tables[1]
    rows = {(row["scorer"], row["constraints"]): row for row in tables[0]["rows"]}
    assert len(rows) == 6
    assert all("mentions:all" in row["signature"] for row in rows.values())
    assert rows["features", "all"]["overall"]["f1_spread"] is None
    neural = rows["neural", "all"]
    assert "seed:0,1,2|" in neural["signature"]
    by_seed = neural["overall"]["f1_by_seed"]
    assert (neural["overall"]["f1"], neural["overall"]["f1_spread"]) == (
        mean(by_seed),
        stdev(by_seed),
    )


def test_an_option_that_no_row_takes_is_refused(cli, labelled):
    assert cli("compare", labelled, "--width", 64).fails_with(2, "--width")
    assert cli("compare", labelled, "--scorer", "nueral").fails_with(2, "'neural'")
    assert cli("compare", labelled, "--coref", "gold").fails_with(2, "no labelled coreference")


def test_a_name_stays_text_in_markdown_and_latex():
    sheet = Sheet(["Scorer", "F1"], [[r"a|b_<i>\input{x}%", "1.0±0.1"]], signatures=["x\n\\end"])
    assert r"| a\|b\_\<i\>\\input{x}% | 1.0±0.1 |" in sheet.markdown()
    assert r"\textbackslash{}input\{x\}\% & 1.0$\pm$0.1 \\" in sheet.latex()
    assert sheet.latex().endswith("% x \\end\n")


def test_a_narrow_terminal_folds_no_figure(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    cells = [f"{n}0.5/85.0/63.4±0.2" for n in range(1, 7)]
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    Sheet(["Scorer", *"abcdef"], [["features", *cells]]).write(terminal, ReportFormat.TABLE)
    assert all(cell in terminal.getvalue() for cell in cells)
    assert terminal.getvalue().count("features") == 2
