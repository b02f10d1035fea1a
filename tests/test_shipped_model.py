"""The default model of `run`. The texts here are in none of its training data."""

import subprocess
import sys

import pytest
import spacy
from spacy.tokens import DocBin

import ilp_eci
from experiments.shipped import causal_news, marked_texts
from ilp_eci import limits
from ilp_eci.model import SHIPPED

TEXT = "The quake caused a fire."


@pytest.fixture(scope="module")
def default():
    return ilp_eci.load()


def stated(graph):
    return {f"{k.cause.text} {k.polarity} {k.effect.text}" for k in graph.merged_links}


@pytest.mark.parametrize(
    ("text", "links"),
    [
        (TEXT, {"quake causes fire"}),
        ("The ferry was delayed due to fog.", {"fog causes delayed"}),
        ("The stoppage led to a shortage of parts.", {"stoppage causes shortage"}),
        ("The leak was caused by corrosion.", {"corrosion causes leak"}),
        ("A relay tripped at noon. This halted the lifts.", {"tripped causes halted"}),
        ("OUTAGE\n\n- The router failed, so calls dropped", {"failed causes dropped"}),
        ("Soaring costs forced the airline to cancel flights.", {"costs causes cancel"}),
        ("The outage wasn't caused by the upgrade.", {"upgrade denied outage"}),
        ("A timely warning prevented injuries.", {"warning prevents injuries"}),
        ("Sales rose in May, whereas profits fell.", set()),
        ("He ate breakfast and then drove off.", set()),
        ("Prices have doubled since the museum opened.", set()),
    ],
)
def test_each_kind_of_statement(default, text, links):
    assert stated(default(text)) == links


def test_layout_and_typography_change_nothing(default):
    text = 'The town\'s pump failed because a "spare" seal had cracked.'
    typed = text.replace("'", "’").replace('"spare"', "“spare”").replace("because ", "because\r\n")
    assert repr(default("\ufeff" + typed + "\n").links) == repr(default(text).links) != "[]"


@pytest.mark.parametrize("text", ["", " \n", "🔥", "<s> <mask> </s>", "x" * 3000])
def test_a_text_without_events_gives_no_links(default, text):
    assert default(text).links == []


def test_a_text_of_many_windows_is_read_to_its_end(default):
    filler = "The committee met on Monday, heard a report and adjourned. " * 50
    assert "quake causes fire" in stated(default(filler + TEXT))


def test_too_many_events_are_refused_before_their_pairs_are_made(default, monkeypatch):
    monkeypatch.setattr(limits, "MAX_EVENTS", 20)
    with pytest.raises(ilp_eci.IlpEciError, match=r"at least \d{2,3} events"):
        default("They ran, fell, rose and ran. " * 1000)


def test_pipe_takes_texts_and_records_with_their_own_events(default):
    record = {"id": "b", "text": TEXT, "events": [{"start": 0, "end": 9}, {"start": 19, "end": 23}]}
    first, second = default.pipe([TEXT, record])
    assert (first.id, first.links) == ("0", default(TEXT).links)
    assert (second.id, stated(second)) == ("b", {"The quake causes fire"})
    with pytest.raises(ilp_eci.IlpEciError, match="Text 0: text: Field required"):
        list(default.pipe([{"body": TEXT}]))
    with pytest.raises(ilp_eci.IlpEciError, match="many texts"):
        list(default.pipe(TEXT))


def test_min_confidence_leaves_links_out(cli):
    everything, confident = (cli("run", "--format", "csv", "--min-confidence", c) for c in (0, 0.9))
    assert set(confident.out.splitlines()) < set(everything.out.splitlines())
    assert cli("run", "--min-confidence", 70).fails_with(2, "from 0 to 1")


def test_the_feature_scorer_borrows_neural_coreference():
    graph = ilp_eci.load(scorer="features")("An earthquake hit the town. The quake caused a fire.")
    chains = {event.text: event.chain for event in graph.events}
    assert chains["earthquake"] == chains["quake"]


def test_run_keeps_no_trace_of_the_text(default, own_cache):
    assert default(TEXT).links
    assert not own_cache.exists()


def test_the_spacy_component_annotates_a_doc_that_can_be_stored():
    nlp = spacy.blank("en")
    nlp.add_pipe("ilp_eci")
    stored = DocBin(docs=[nlp(TEXT)], store_user_data=True).to_bytes()
    (doc,) = DocBin().from_bytes(stored).get_docs(nlp.vocab)
    assert [span.text for span in doc.spans["events"]] == ["quake", "fire"]
    assert stated(doc._.causal_graph) == {"quake causes fire"}


def test_spacy_finds_the_component_without_an_import():
    script = "import spacy; assert spacy.blank('en').has_factory('ilp_eci')"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_shipped_weights_stay_under_15_mb():
    assert sum(file.stat().st_size for file in SHIPPED.rglob("*.*")) < 15_000_000


def test_marked_texts_give_links_chains_and_polarity(tmp_path):
    (tmp_path / "a.txt").write_text(
        "== one\nThe [fire:a] was [caused] by a [blast:b]. [Rain:c] [stopped] the [blaze:a2].\n"
        "--\nb causes a\nc prevents a2\n"
    )
    (example,) = marked_texts.read_examples(tmp_path)
    document, gold = example.document, example.gold
    assert [head.text for head in document.heads] == ["fire", "blast", "Rain", "stopped", "blaze"]
    labelled = document.pairs.number([0, 2], [1, 4])
    assert (gold.direction[labelled].tolist(), gold.polarity[labelled].tolist()) == (
        [-1, 1],
        [0, 1],
    )
    assert gold.unsure.nonzero()[0].tolist() == document.pairs.number([0, 1], [2, 4]).tolist()


def test_news_spans_are_found_in_both_spellings(tmp_path):
    tagged = "<ARG1>Shops shut</ARG1> , <SIG0>as</SIG0> <ARG0>drivers struck</ARG0> ."
    row = f'doc,x,"Shops shut , as drivers struck .","[{tagged!r}]"\n'
    (tmp_path / "news.csv").write_text("doc_id,index,text,causal_text_w_pairs\n" + 2 * row)
    sentences = causal_news.read_sentences(tmp_path / "news.csv", causal_news.part_of("doc"))
    assert len({sentence.text for sentence in sentences}) == 2
    for sentence in sentences:
        (relation,) = sentence.relations
        assert [sentence.text[slice(*s)] for s in relation] == ["drivers struck", "Shops shut"]
