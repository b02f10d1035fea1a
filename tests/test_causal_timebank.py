import shutil

import pytest

from ilp_eci.annotate.corpus_parses import parse_examples
from ilp_eci.corpora.loading import load_corpus
from ilp_eci.corpora.statistics import count
from ilp_eci.errors import InputError
from ilp_eci.evaluation.folds import make_folds
from ilp_eci.options import MentionSet, Split
from ilp_eci.resources import catalogue
from tests.tiny_corpus import CTB_CAT, CTB_TIMEML, write_causal_timebank

ACROSS = "links across sentences, which the benchmark does not score"
both_formats = pytest.mark.parametrize("suffix", [".xml", ".tml"])


def events_of(text):
    return [(text.text[e.pieces[0][0] : e.pieces[-1][1]], e.kind, e.sentence) for e in text.events]


@pytest.fixture(scope="module")
def ctb(need):
    need(catalogue.CTB_CAT.find(), "Causal-TimeBank-CAT.zip")
    return load_corpus("ctb")


def test_the_real_corpus_has_the_published_counts(ctb):
    counts = count(ctb)
    assert (ctb.name, counts["documents"], counts["mentions (all)"]) == ("ctb", 183, 6811)
    assert (counts["intra-sentence links"], ctb.dropped) == (318 - 20, {ACROSS: 20})
    folds = make_folds(ctb, ctb.splits[0])
    assert sorted(len(fold.test) for fold in folds) == [18] * 7 + [19] * 3


def test_the_real_formats_agree(ctb, need):
    need(catalogue.CTB_TIMEML.find(), "Causal-TimeBank-TimeML.zip")
    timeml = load_corpus("ctb-timeml")
    assert (timeml.name, timeml.dropped) == ("ctb-timeml", ctb.dropped)
    for one, other in zip(ctb.texts, timeml.texts, strict=True):
        assert (one.id, one.links, events_of(one)) == (other.id, other.links, events_of(other))
        assert one.text.replace(' "', '"') == other.text.replace(' "', '"')


@both_formats
def test_a_document_is_read_alike_from_either_format(tmp_path, suffix):
    corpus = load_corpus(str(write_causal_timebank(tmp_path, suffix)))
    text = corpus.texts[0]
    assert (text.id, text.topic) == ("news.00", "news.00")
    assert text.text == "Frost cut output, growers said.\nPrices rose $2.\n"
    assert events_of(text) == [
        ("Frost", "OCCURRENCE", 0),
        ("cut", "OCCURRENCE", 0),
        ("said", "REPORTING", 0),
        ("rose", "OCCURRENCE", 1),
    ]
    assert (text.links, corpus.dropped) == ({(0, 1): 1}, {ACROSS: 12})
    assert (corpus.splits[0], corpus.fold_count) == (Split.DOCUMENT, 10)
    assert (corpus.intra_only, corpus.has_chains) == (True, False)


@both_formats
def test_pairs_across_sentences_are_unsure_and_cost_no_recall(tmp_path, suffix):
    texts = load_corpus(str(write_causal_timebank(tmp_path, suffix, 1))).texts
    (example,) = parse_examples(texts, MentionSet.GAO)
    gold = example.gold
    assert [head.text for head in example.document.heads] == ["Frost", "cut", "rose"]
    assert gold.linked.tolist() == [True, False, False]
    assert gold.unsure.tolist() == [False, True, True]
    assert (gold.excluded_cross, gold.checked_sentences) == (0, {0, 1})


def test_a_zip_from_a_mac_reads_like_the_folder(tmp_path):
    folder = write_causal_timebank(tmp_path / "ctb")
    clean = load_corpus(str(folder))
    (folder / "__MACOSX").mkdir()
    (folder / "__MACOSX/._news.00.xml").write_bytes(b"\0\5\26\7")
    assert load_corpus(shutil.make_archive(tmp_path / "copy", "zip", tmp_path, "ctb")) == clean


def test_of_both_formats_side_by_side_cat_is_read(tmp_path):
    clean = load_corpus(str(write_causal_timebank(tmp_path)))
    mixed = load_corpus(str(write_causal_timebank(tmp_path, ".tml")))
    assert (mixed.name, mixed.texts) == (clean.name, clean.texts)
    assert mixed.dropped["TimeML files beside the CAT files"] == 12


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("odd.xml", CTB_CAT.replace('<target id="29"/>', '<target id="0"/>')),
        ("odd.tml", CTB_TIMEML.replace('Instance="ei1"', 'Instance="ei9"')),
    ],
    ids=["cat", "timeml"],
)
def test_a_link_to_no_event_is_counted(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert load_corpus(str(tmp_path)).dropped == {"links with an end that is no event": 1}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<project/>", "odd.xml is not a CAT document"),
        ("<TimeML/>", "odd.xml is not a TimeML document"),
        (CTB_CAT.replace('token id="3"', 'token id="2"'), "second token '2'"),
        (CTB_TIMEML.replace('eid="e3"', 'eid="e2"'), "odd.xml, line 4: an EVENT needs an eid"),
        (CTB_CAT.replace("CLINK", "SLINK"), "no CLINK"),
    ],
    ids=["other XML", "no text", "token id", "event id", "no links"],
)
def test_a_bad_file_is_named(tmp_path, content, cause):
    (tmp_path / "odd.xml").write_text(content)
    with pytest.raises(InputError, match=cause):
        load_corpus(str(tmp_path))
