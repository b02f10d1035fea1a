"""A user's own corpus, in JSON Lines."""

import json

import pytest

from ilp_eci.annotate.corpus_parses import parse_examples
from ilp_eci.corpora.loading import load_corpus
from ilp_eci.graph import Polarity
from ilp_eci.options import MentionSet
from ilp_eci.pairs import ALL_PAIRS_UP_TO
from tests.tiny_corpus import incident, labelled, write_lines


@pytest.fixture
def load(tmp_path):
    return lambda *records: load_corpus(str(write_lines(tmp_path / "own.jsonl", records)))


def span(start, end, **fields):
    return {"start": start, "end": end, **fields}


def link(cause, effect, **fields):
    return {"cause": cause, "effect": effect, **fields}


def test_the_output_of_run_is_a_corpus(load, pipeline):
    graph = pipeline("The quake caused a fire. Residents fled because the fire spread.")
    corpus = load(graph.to_dict())
    (example,) = parse_examples(corpus.texts, MentionSet.GAO)
    mentions, gold = example.document.mentions, example.gold
    assert [(m.start, m.end, m.sentence) for m in mentions] == [
        (event.start, event.end, event.sentence) for event in graph.events
    ]
    assert gold.linked.sum() == len(graph.links) > 0
    for each in graph.links:
        pair = example.document.pairs.number(each.cause.id, each.effect.id)
        assert gold.direction[pair] == (1 if each.cause.id < each.effect.id else -1)
    assert len(set(gold.chains)) == len(graph.merged_events) < len(mentions)
    assert corpus.has_chains


def test_the_parser_finds_missing_sentences_and_all_are_checked(load):
    corpus = load(incident(0))
    (example,) = parse_examples(corpus.texts, MentionSet.ALL)
    assert example.document.mention_sentences.tolist() == [0, 0, 0, 1]
    assert example.gold.checked_sentences == {0, 1}
    assert (example.topic, example.gold.polarity, corpus.has_chains) == ("report 0", None, False)


def test_events_without_ids_are_named_by_their_place_in_the_list(load):
    events = [span(12, 16), span(0, 4), span(5, 11, id="verb")]
    corpus = load({"text": "Rain caused mud.", "events": events, "links": [link(0, "1")]})
    (text,) = corpus.texts
    assert ([event.key for event in text.events], text.links) == (["1", "verb", "0"], {(0, 2): -1})


def test_a_link_without_polarity_causes_where_others_have_one(load):
    marked = incident(0) | {"links": [link(0, 1), link(3, 1, polarity="Prevents")]}
    found = [
        [list(Polarity)[place] for place in example.gold.polarity if place >= 0]
        for example in parse_examples(load(marked, incident(1)).texts, MentionSet.ALL)
    ]
    assert found == [["causes", "prevents"], ["causes", "causes"]]


def test_a_link_too_long_to_be_a_pair_counts_against_recall(load, cli, tmp_path):
    words = ["rained", *["froze"] * ALL_PAIRS_UP_TO]
    text = " ".join(f"It {word}." for word in words)
    corpus = load(labelled(text, words, [(0, 1), (0, ALL_PAIRS_UP_TO)]))
    (example,) = parse_examples(corpus.texts, MentionSet.ALL)
    assert (example.gold.linked.sum(), example.gold.excluded_cross) == (1, 1)
    assert "1  links too far apart" in cli("data", tmp_path / "own.jsonl").out


def test_offsets_that_an_edit_has_shifted_show_in_the_counts(load):
    record = incident(0)
    assert not load(record).repaired
    (reason, count), *others = load(record | {"text": "An " + record["text"]}).repaired.items()
    assert ("check their offsets" in reason, count, others) == (True, 4, [])


def test_a_repeated_link_is_counted(load):
    corpus = load(incident(0) | {"links": [link(0, 1), link(0, 1)]})
    assert (corpus.texts[0].links, corpus.dropped) == ({(0, 1): 1}, {"repeats of a link": 1})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_encoding_and_the_folder_change_nothing(load, tmp_path, encoding):
    clean = load(incident(0), incident(1))
    content = (tmp_path / "own.jsonl").read_text("utf-8").replace("\n", "\r\n\r\n")
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "elsewhere/own.jsonl").write_bytes(content.encode(encoding))
    assert load_corpus(str(tmp_path / "elsewhere/own.jsonl")) == clean


def test_the_name_follows_the_labels(load):
    one, other = load(incident(0)).name, load(incident(0) | {"links": [link(1, 0)]}).name
    assert one[:-8] == other[:-8] == "own.jsonl-"
    assert one != other


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"id": "report 0"}, "the id 'report 0' is also that of line 1"),
        ({"text": None}, "text: Input should be a valid string"),
        ({"events": [span(2, 99)]}, "the event '0', at 2–99, is outside the text"),
        ({"events": [span(-1, 3)]}, "the event '0', at -1–3, is outside the text"),
        ({"events": [span(6, 2)]}, "the event '0', at 6–2, must start before it ends"),
        ({"events": [span(1, 2)]}, "the event '0', at 1–2, covers only white space"),
        ({"events": [span(True, 3)]}, "events[0].start: Input should be a valid integer"),
        ({"events": [span(2, 6, id=1), span(7, 9)]}, "two events have the id '1'"),
        ({"events": [span(2, 6), span(1, 7)]}, "the events '0' and '1' have the same offsets"),
        ({"links": [link(0, 9)]}, "a link names the event '9'"),
        ({"links": [link(2, 2)]}, "the event '2' is linked to itself"),
        ({"links": [{"cause": 0}]}, "links[0].effect: Field required"),
        ({"links": [link(0, 1), link(1, 0)]}, "two links between '1' and '0' contradict"),
        ({"links": [link(0, 1), link(0, 1, polarity="denied")]}, "two links between '0' and '1'"),
        ({"links": [link(0, 1, polarity="stops")]}, "links[0].polarity: Input should be 'causes'"),
        ({"sentences": [span(0, 20)]}, "the event '2' is in none of the sentences"),
        ({"sentences": [span(0, 20), span(15, 50)]}, "two sentences overlap at 15"),
        ({"split": "holdout"}, "split: Input should be 'train', 'dev' or 'test'"),
    ],
)
def test_a_fault_names_its_file_and_line(cli, tmp_path, fields, cause):
    path = write_lines(tmp_path / "own.jsonl", [incident(0), incident(1) | fields])
    assert cli("data", path).fails_with(1, f"own.jsonl, line 2: {cause}")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "has no links"),
        (json.dumps(incident(0) | {"links": []}), "has no links"),
        ('\n{"text": "It rained.",', "line 2: Invalid JSON"),
        ('{"text": "It rained."}', "line 1: events: Field required"),
        (json.dumps([incident(0)]), "is a JSON array"),
        (json.dumps(incident(0), indent=2), "line 1: an object is spread over lines"),
        (
            f"{json.dumps(incident(0))}\n{json.dumps(incident(1, split='test'))}",
            "line 1: it has no",
        ),
    ],
    ids=["empty", "no links", "cut short", "unlabelled", "array", "indented", "half divided"],
)
def test_a_file_that_is_no_corpus_says_why(cli, tmp_path, content, cause):
    (tmp_path / "own.jsonl").write_text(content)
    assert cli("data", tmp_path / "own.jsonl").fails_with(1, "own.jsonl", cause)
