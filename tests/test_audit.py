"""`ilp-eci data CORPUS`"""

import json
import subprocess
import sys

import pytest

from ilp_eci.options import FamilyName
from tests.tiny_corpus import incident, labelled, write_causal_timebank, write_lines


@pytest.fixture
def audit(cli, tmp_path):
    """The audit's JSON, with each rule and preference as fractions under its wording."""

    def run(*records, path=None):
        path = path or write_lines(tmp_path / "own.jsonl", records)
        found = json.loads(cli("data", path, "--format", "json").out)
        fraction = "{part}/{total}".format_map
        rules = {each["rule"]: fraction(each["kept"]) for each in found["rules"]}
        preferences = {
            each["reason"]: (each["favoured"], fraction(each["linked"]), fraction(each["rest"]))
            for each in found["preferences"]
        }
        return found | rules | preferences

    return run


def test_connectives_are_counted_as_kept_or_broken(audit):
    because, but = "Roads closed because the river rose.", "Roads closed, but the river fell."
    found = audit(
        labelled(because, ["closed", "rose"], [(1, 0)]),
        labelled(because, ["closed", "rose"], [(1, 0)]),
        labelled(because, ["closed", "rose"], []),
        labelled(but, ["closed", "fell"], [(0, 1)]),
        labelled(but, ["closed", "fell"], []),
    )
    assert found["a cause or condition connective has a link"] == "2/3"
    assert found["a pair across a comparison has no link"] == "1/2"


def test_triangles_are_counted_among_triples_with_two_links(audit):
    words = ["rained", "snowed", "froze", "cracked", "leaked", "dripped"]
    text = " ".join(f"It {word}." for word in words)
    # The first two are the main events. 2-3-4 is closed, and 2-4-5 and 3-4-5 are open.
    found = audit(labelled(text, words, [(0, 2), (0, 3), (2, 3), (3, 4), (2, 4), (4, 5)]))
    assert found["no triangle of links without a main event"] == "2/3"
    assert found["involves a main event"] == (True, "2/9", "4/6")
    assert found["involves no main event"] == (False, "4/6", "2/9")
    assert found["involves the first sentence"] == (True, "2/5", "4/10")


def test_labelled_chains_come_before_lemmas(audit):
    words = ["quake", "struck", "tremor", "killed"]
    record = labelled("A quake struck. The tremor killed ten.", words, [(0, 3), (2, 3), (0, 1)])
    by_lemma = audit(record)
    assert by_lemma["coreference"] == "lemma"
    assert "both are mentions of one event" not in by_lemma
    record["events"][0]["chain"] = record["events"][2]["chain"] = 7
    gold = audit(record)
    assert gold["coreference"] == "gold"
    assert gold["both are mentions of one event"] == (False, "0/1", "3/5")
    assert gold["a coreferent mention has that link"] == (True, "2/3", "1/1")


def test_pairs_that_a_corpus_does_not_label_are_not_counted(audit, tmp_path):
    found = audit(path=write_causal_timebank(tmp_path / "ctb", documents=1))
    assert found["involves the first sentence"] == (True, "1/3", "0/0")
    assert "the events never share a sentence" not in found


def test_documents_without_events_or_words_are_counted_too(audit):
    found = audit(incident(0), labelled("Hello.", [], []), labelled("", [], [], sentences=[]))
    assert (found["counts"]["documents"], found["counts"]["mentions (all)"]) == (3, 4)


def test_the_table_has_counts_drops_and_every_family(cli, tiny_corpus):
    outcome = cli("data", tiny_corpus)
    assert outcome.status == 0
    for phrase in "14  documents", "14  first sentences that", "gold coreference", *FamilyName:
        assert phrase in outcome.out


def test_count_asks_the_parser_for_missing_sentences(cli, tmp_path):
    path = write_lines(tmp_path / "own.jsonl", [incident(0)])
    counts = json.loads(cli("data", "count", path, "--format", "json").out)["counts"]
    assert (counts["intra-sentence links"], counts["cross-sentence links"]) == (1, 1)


def test_a_mistyped_command_is_not_taken_for_a_corpus(cli):
    outcome = cli("data", "verfy", "esl")
    assert (outcome.status, "No such command" in outcome.err) == (2, True)
    assert cli("data", "els").fails_with(2, "Did you mean 'esl'")


def test_the_audit_does_not_load_torch(tiny_corpus):
    script = (
        "import sys; from ilp_eci.cli import app; "
        "app(['data', sys.argv[1]], standalone_mode=False); sys.exit('torch' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script, tiny_corpus], capture_output=True)
    assert (done.returncode, b"14  documents" in done.stdout) == (0, True), done.stderr
