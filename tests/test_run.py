import io
import json
import shutil

import pytest

from ilp_eci.model import SHIPPED

TEXT = "The quake caused a fire."


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text(TEXT)
    return tmp_path


def graphs(outcome):
    return [json.loads(line) for line in outcome.out.splitlines()]


def test_json_is_as_documented(cli):
    (graph,) = graphs(cli("run", "a.txt", "--format", "json"))
    (link,) = graph.pop("links")
    assert graph == {
        "format_version": 1,
        "id": "a.txt",
        "text": TEXT,
        "events": [
            {
                "id": 0,
                "start": 4,
                "end": 9,
                "text": "quake",
                "sentence": 0,
                "chain": 0,
                "label": "quake",
            },
            {
                "id": 1,
                "start": 19,
                "end": 23,
                "text": "fire",
                "sentence": 0,
                "chain": 1,
                "label": "fire",
            },
        ],
        "sentences": [{"start": 0, "end": 24}],
        "status": "optimal",
    }
    assert (link["cause"], link["effect"]) == (0, 1)
    assert link["reasons"][0] == f"local score {link['confidence']:.2f}"


def test_without_input_the_sample_runs_and_says_so(cli):
    outcome = cli("run", "--constraints", "all")
    assert outcome.status == 0
    assert "sample article" in outcome.err
    assert "'because' requires a link" in outcome.out


def test_folders_collections_and_stdin_come_in_order(cli, folder, monkeypatch):
    (folder / "in/deep").mkdir(parents=True)
    (folder / "in/b.CSV").write_text(f'Title\nID;Text\n7;"{TEXT}"\n;\n')
    (folder / "in/deep/c.jsonl").write_text(json.dumps({"id": "c", "text": TEXT, "events": []}))
    (folder / "in/photo.png").write_bytes(b"\x89PNG")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode())))
    found = graphs(cli("run", "in", "-", "--format", "json"))
    assert [(graph["id"], len(graph["links"])) for graph in found] == [
        ("7", 1),
        ("c", 0),
        ("stdin", 1),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_decoded_and_otherwise_untouched(cli, folder, encoding):
    text = "The café’s fire\r\ncaused a panic.\r\n"
    (folder / "a.txt").write_bytes(text.encode(encoding))
    assert graphs(cli("run", "a.txt", "--format", "json"))[0]["text"] == text


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("absent.txt", None, "No such file"),
        ("b.pdf", b"%PDF-1.7\n", "not plain text"),
        ("b.txt", b"PK\x03\x04\x00\x00", "not plain text"),
        ("b.jsonl", b'\n{"text": ', "line 2: Invalid JSON"),
        ("b.jsonl", b'{"text": 7}', "line 1: text"),
        ("b.jsonl", b'{"text": "x", "events": [{"start": 0, "end": 9}]}', "not a span"),
        ("b.json", b'[\n{"text": "x"}\n]', "JSON array"),
        ("b.csv", b"one,other\nx,y\n", "--text-column"),
        ("b.csv", b"id,text\n1,It fell, then broke\n", "line 2: 3 cells under 2 columns"),
        ("b.csv", b'id,text\n1,"It fell\n', "broken quoting"),
    ],
)
def test_a_bad_input_is_named_and_the_rest_go_on(cli, folder, name, content, cause):
    if content is not None:
        (folder / name).write_bytes(content)
    outcome = cli("run", name, "a.txt", "--format", "json")
    assert outcome.fails_with(1, name, cause)
    assert [graph["id"] for graph in graphs(outcome)] == ["a.txt"]


def test_the_suffix_chooses_the_format(cli, folder):
    assert cli("run", "a.txt", "-o", "new/out.JSON").out == ""
    assert json.loads((folder / "new/out.JSON").read_text())["id"] == "a.txt"
    assert cli("run", "a.txt", "-o", "out.xlsx").fails_with(2, "'.xlsx'")


def test_neither_an_input_nor_an_earlier_result_is_lost(cli, folder):
    assert cli("run", ".", "-o", "a.txt").fails_with(2, "also an input")
    assert cli("run", "absent.txt", "-o", "a.txt").fails_with(1, "absent.txt")
    assert (folder / "a.txt").read_text() == TEXT


def test_the_table_shows_markup_and_escapes_as_text(cli, folder):
    text = "The [red]quake\x1b[2J caused a fire."
    events = [{"start": 4, "end": 18}, {"start": 28, "end": 32}]
    (folder / "b.jsonl").write_text(json.dumps({"id": "[/b]", "text": text, "events": events}))
    out = cli("run", "b.jsonl", "--weight", "f=1").out
    assert "[/b]: 2 events, 1 link" in out
    assert "[red]quake?[2J" in out


def test_a_terminal_without_unicode_still_gets_the_table(cli, folder, monkeypatch):
    terminal = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    monkeypatch.setattr("sys.stdout", terminal)
    (folder / "a.txt").rename("café.txt")
    assert cli("run", "café.txt").status == 0
    assert rb"caf\xe9.txt: 2 events" in terminal.buffer.getvalue()


def test_wrong_usage_gets_one_line(cli):
    assert cli("run", "--constraints", "main-events").fails_with(2, "Did you mean 'main-event'?")
    assert cli("run", "--coref", "gold").fails_with(2, "`evaluate` only")


def test_a_damaged_model_is_named(cli, folder):
    shutil.copytree(SHIPPED / "features", folder / "model")
    (folder / "model/intra.safetensors").write_bytes(b"half a file")
    assert cli("run", "a.txt", "--model", "model").fails_with(1, "model is damaged")
    assert cli("run", "a.txt", "--model", "absent").fails_with(1, "absent", "no model.json")
