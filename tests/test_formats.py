import csv
import io
import json
import subprocess
import sys
import weakref
from xml.etree import ElementTree

import lxml.html
import networkx as nx
import pygraphviz
import pytest
from hypothesis import example, given, seed, settings
from hypothesis import strategies as st

import ilp_eci
from ilp_eci.formats.drawing import draw
from ilp_eci.formats.wording import split_label, writable
from ilp_eci.graph import MergedEvent
from ilp_eci.options import Format
from tests.graphs import HOSTILE, chain_of, graph_of, storm
from tests.long_graphs import long_report


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("written")

    def write(graphs, suffix):
        ilp_eci.write(graphs, folder / f"out{suffix}")
        return folder / f"out{suffix}"

    return write


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def drawn_text(path):
    """What Graphviz would paint in each cluster's corner and in each node."""
    svg = ElementTree.fromstring(pygraphviz.AGraph(filename=str(path)).draw(None, "svg", "dot"))
    groups = [g for g in svg.iterfind(".//{*}g") if g.get("class") in ("cluster", "node")]
    return ["".join(line.text or "" for line in group.iterfind("{*}text")) for group in groups]


def squeezed(text):
    return "".join(writable(text).split())


def test_the_table_says_each_link_once_with_its_polarity(written):
    lines = [" ".join(line.split()) for line in written(storm(), ".txt").read_text().splitlines()]
    assert lines[0] == "a.txt: 6 events, 4 links"
    assert lines[3:-1] == [
        "0.90 🌊 storm hit the café (1) causes flood of the town (2)",
        "discourse: 'because' requires a link, syntactic +0.20",
        "0.70 power cut (5) causes repairs (6)",
        "0.60 flood of the town (2) prevents fire (4)",
        "0.40 🌊 storm hit the café (1) did not cause power cut (5)",
    ]


def test_a_terminal_gets_bold_triggers_within_its_width(capsys, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "60")
    monkeypatch.setenv("TERM", "xterm")
    ilp_eci.write(storm())
    out = capsys.readouterr().out
    assert "power \x1b[1mcut\x1b[0m" in out
    assert "─" * 60 in out
    assert "─" * 61 not in out


def test_a_terminal_without_unicode_gets_a_plain_rule(monkeypatch):
    terminal = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    monkeypatch.setattr("sys.stdout", terminal)
    ilp_eci.write(chain_of(["quake", "fire"], "a.txt"))
    assert b"-----" in terminal.buffer.getvalue()


def test_json_keeps_the_mentions(written):
    stored = json.loads(written(storm(), ".jsonl").read_text())
    assert ilp_eci.CausalGraph.from_dict(stored) == storm()


def test_csv_has_a_row_for_each_merged_link(written):
    path = written([storm(), storm(id="b.txt")], ".CSV")
    rows = rows_of(path)
    assert [row["document"] for row in rows] == ["a.txt"] * 4 + ["b.txt"] * 4
    assert [row["polarity"] for row in rows[:4]] == ["causes", "prevents", "denied", "causes"]
    first = rows[0]
    assert (first["effect"], first["confidence"]) == ("flood of the town", "0.9")
    assert storm().text[int(first["effect_start"]) : int(first["effect_end"])] == "flood"
    assert first["cause_sentence"] == "The 🌊 storm hit the café."
    assert first["reasons"].endswith("'because' requires a link")
    assert path.read_bytes().startswith(b"\xef\xbb\xbfdocument,")
    assert path.read_bytes().count(b"\r\n") == path.read_bytes().count(b"\r") == 9


def test_graphml_holds_every_document(written):
    network = nx.read_graphml(written([storm(), storm(id="b.txt")], ".graphml"))
    assert (len(network), len(network.edges)) == (12, 8)
    assert network.nodes["d1e1"] == {
        "document": "b.txt",
        "label": "flood of the town",
        "trigger": "flood",
        "mentions": "30-35 53-61",
    }
    edge = network.edges["d1e0", "d1e3"]
    assert (edge["polarity"], edge["confidence"]) == ("denied", 0.4)


def test_dot_holds_every_document(written):
    network = pygraphviz.AGraph(filename=str(written([storm(), storm(id="b.txt")], ".gv")))
    assert (len(network), len(network.edges()), len(network.subgraphs())) == (10, 8, 2)
    assert network.get_edge("d1e1", "d1e2").attr["arrowhead"] == "tee"
    assert network.get_edge("d1e0", "d1e3").attr["label"] == "did not cause 0.40"


@pytest.mark.parametrize("graphs", [[], [graph_of([])]])
def test_nothing_found_is_still_a_valid_file(written, graphs):
    assert written(graphs, ".csv").read_text("utf-8-sig").startswith("document,cause,")
    assert not nx.read_graphml(written(graphs, ".graphml"))
    assert not pygraphviz.AGraph(filename=str(written(graphs, ".dot"))).nodes()
    assert lxml.html.parse(written(graphs, ".htm")).xpath("//p[@class='empty']")


hostile = st.lists(
    st.sampled_from([*HOSTILE, "\udcff"]) | st.text(min_size=1, max_size=6), min_size=1, max_size=3
).map("".join)


@seed(0)
@settings(max_examples=40, deadline=None, database=None)
@given(st.lists(hostile, min_size=2, max_size=4), hostile)
@example(HOSTILE, "<b>\\")
def test_users_text_stays_text(written, texts, name):
    graph = chain_of(texts, name)
    labels = [event.label for event in graph.events]

    rows = rows_of(written(graph, ".csv"))
    assert not any(c.lstrip().startswith(tuple("=+-@")) for row in rows for c in row.values())
    for row, label in zip(rows, labels[1:], strict=True):
        assert row["effect"] in (writable(label), f"'{writable(label)}")

    nodes = nx.read_graphml(written(graph, ".graphml")).nodes.values()
    assert [(n["document"], n["label"]) for n in nodes] == [
        (writable(name), writable(label)) for label in labels
    ]

    painted = drawn_text(written(graph, ".dot"))
    assert [*map(squeezed, painted)] == [*map(squeezed, [name, *labels])]

    page = lxml.html.parse(written(graph, ".html"))
    assert len(page.xpath("//script")) == 2
    assert not page.xpath("//img | //b | //*[@onerror]")
    assert page.findtext(".//h1") == writable(name)
    assert squeezed(page.xpath("string(//div[@class='text'])")) == squeezed(graph.text)

    assert written(graph, ".txt").read_text("utf-8").replace("\n", "").isprintable()


@pytest.mark.parametrize("format", ["csv", "html", "graphml", "dot"])
def test_any_standard_output_gets_the_bytes_of_the_file(written, monkeypatch, format):
    terminal = io.TextIOWrapper(io.BytesIO(), encoding="cp1252", newline="\r\n")
    monkeypatch.setattr("sys.stdout", terminal)
    ilp_eci.write(storm(), format=format)
    assert terminal.buffer.getvalue() == written(storm(), f".{format}").read_bytes()


@pytest.mark.parametrize("format", Format)
def test_a_document_is_written_before_the_next_is_read(capsys, format):
    def graphs():
        yield storm(id="first.txt")
        assert "first.txt" in capsys.readouterr().out

    ilp_eci.write(graphs(), format=format)


@pytest.mark.parametrize("format", Format)
def test_a_written_document_is_not_kept(tmp_path, format):
    def graphs():
        earlier = []
        for _ in range(4):
            graph = storm()
            earlier.append(weakref.ref(graph))
            yield graph
        assert not any(each() for each in earlier[:-2])

    ilp_eci.write(graphs(), tmp_path / "out", format)


def test_a_large_graph_is_drawn_in_small_parts_that_hold_each_link_once():
    graph = ilp_eci.CausalGraph.from_dict(long_report(300).to_dict())
    drawing = draw(graph)
    parts = [part for _, part in drawing.components]
    assert max(len(part.arrows) for part in parts) <= 120
    numbers = sorted(arrow.number for part in parts for arrow in part.arrows)
    assert numbers == list(range(len(graph.merged_links)))
    for part in parts:
        ends = {end.chain for arrow in part.arrows for end in (arrow.link.cause, arrow.link.effect)}
        assert ends == {box.event.id for box in part.boxes}
    assert 0 in drawing.repeated


@pytest.mark.parametrize("trigger", ["overflowed", "over\ufb02owed", "over-\r\n flowed"])
def test_a_trigger_is_found_in_its_label_however_it_was_typed(trigger):
    mention = ilp_eci.Event(0, 0, len(trigger), trigger, 0, 0, "dam overflowed twice")
    assert split_label(MergedEvent(0, mention.label, (mention,))) == (
        "dam ",
        "overflowed",
        " twice",
    )


def test_a_failure_leaves_the_earlier_file(tmp_path):
    def graphs():
        yield storm()
        raise KeyboardInterrupt

    (tmp_path / "out.html").write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        ilp_eci.write(graphs(), tmp_path / "out.html")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_the_page_needs_no_graphviz_program_and_prints_nothing(written):
    script = (
        "import json, sys, ilp_eci;"
        "ilp_eci.CausalGraph.from_dict(json.load(sys.stdin))._repr_html_()"
    )
    done = subprocess.run(
        [sys.executable, "-c", script],
        input=written(storm(), ".json").read_bytes(),
        env={"PATH": ""},
        capture_output=True,
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_a_format_that_is_not_offered_gets_one_line(cli):
    assert cli("evaluate", "esl", "--format", "html").fails_with(2, "html", "Choose from: table")
    assert cli("evaluate", "esl", "-o", "out.csv").fails_with(2, "csv", "Choose from: table")
    assert "graphml" not in cli("evaluate", "--help").out
    with pytest.raises(ilp_eci.IlpEciError, match="Did you mean 'graphml'"):
        ilp_eci.write(storm(), format="graphxml")


def test_run_passes_on_the_least_confidence(cli, tmp_path):
    run = "run", "--scorer", "features", "--coref", "lemma", "-o", tmp_path / "out.csv"
    assert cli(*run, "--min-confidence", "0.7").status == 0
    assert min(float(row["confidence"]) for row in rows_of(tmp_path / "out.csv")) >= 0.7
    assert cli(*run, "--min-confidence", "70").fails_with(2, "from 0 to 1")
