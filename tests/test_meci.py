import shutil

import pytest

from ilp_eci.corpora.loading import load_corpus
from ilp_eci.corpora.meci import read_meci
from ilp_eci.errors import InputError
from ilp_eci.evaluation.folds import make_folds
from ilp_eci.options import Split
from ilp_eci.resources import catalogue
from tests.tiny_corpus import write_meci


def test_the_real_corpus_trains_on_train_and_tests_on_dev(need):
    source = need(catalogue.MECI.find(), "meci-en.zip")
    corpus, train, dev = load_corpus("meci"), read_meci(source, "train"), read_meci(source, "dev")
    assert (corpus.name, len(train), len(dev)) == ("meci", 263, 88)
    assert sum(len(text.links) for text in train + dev) == 1678
    assert corpus.dropped == {"passages of train that are also in dev": 2}
    (fold,) = make_folds(corpus, corpus.splits[0])
    assert fold.test == {text.id for text in dev}
    assert (len(fold.training), len(fold.development)) == (235, 26)


def test_links_are_read_once_with_their_direction(tmp_path):
    corpus = load_corpus(str(write_meci(tmp_path)))
    text = corpus.texts[0]
    found = [(text.text[slice(*event.pieces[0])], event.sentence) for event in text.events]
    assert (found, text.links) == ([("sank", 0), ("hit", 1)], {(0, 1): -1})
    assert (corpus.splits[0], corpus.parts.test) == (Split.GIVEN, {"ship6", "ship7"})
    assert not corpus.dropped


def test_a_windows_checkout_and_the_inner_folder_read_alike(tmp_path):
    clean = load_corpus(str(write_meci(tmp_path)))
    for path in tmp_path.rglob("*.tsvx"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert load_corpus(str(tmp_path / "causal-en")) == clean


def test_what_is_not_read_or_would_leak_is_counted(tmp_path):
    english = write_meci(tmp_path) / "causal-en"
    shutil.copytree(english / "dev", english / "test")
    shutil.copy(english / "dev/ship7.ann.tsvx", english / "train/twin.ann.tsvx")
    corpus = load_corpus(str(tmp_path))
    assert len(corpus.texts) == 8
    assert corpus.dropped == {
        "passages of train that are also in dev": 1,
        "files of other parts and languages": 2,
    }


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Event\tT2\thit\tEVENT\t19", "the text does not have 'hit' at 19"),
        ("Event\tT1\tIce\tEVENT\t10", "a second event is named 'T1'"),
        ("Event\tT2\tIce\tEVENT\tten", "expected an Event"),
        ("Relation\tT1\tT9\tCauseEffect\ttrue", "'T9' is not an event"),
        ("Relation\tT1\tT0\tSuperSub\ttrue", "expected an Event or a Relation"),
    ],
)
def test_a_bad_row_names_its_file_and_line(tmp_path, row, cause):
    path = write_meci(tmp_path) / "causal-en/dev/ship7.ann.tsvx"
    path.write_text(path.read_text() + row)
    with pytest.raises(InputError, match=f"ship7.ann.tsvx, line 6: {cause}"):
        load_corpus(str(tmp_path))
