import shutil

import pytest

from ilp_eci.annotate.corpus_parses import parse_examples
from ilp_eci.corpora.cat import read_cat
from ilp_eci.corpora.detokenize import detokenize
from ilp_eci.corpora.loading import load_corpus
from ilp_eci.corpora.meci import read_meci
from ilp_eci.corpora.statistics import count
from ilp_eci.errors import InputError
from ilp_eci.evaluation.folds import make_folds
from ilp_eci.options import MentionSet, Split
from ilp_eci.resources import catalogue


def test_the_real_corpus_has_the_published_counts(esl):
    assert count(esl) == {
        "documents": 258,
        "topics": 22,
        "mentions (all)": 5334,
        "intra-sentence pairs (all)": 10347,
        "cross-sentence pairs (all)": 60232,
        "mentions (gao)": 5334 - 639,
        "intra-sentence pairs (gao)": 7805,
        "cross-sentence pairs (gao)": 46251,
        "intra-sentence links": 1770,
        "cross-sentence links": 3855,
        "further documents with coreference": 982 - 258,
    }
    links = [(text.events[i], text.events[j]) for text in esl.texts for i, j in text.links]
    assert sum(first.chain == second.chain for first, second in links) == 202
    assert sum(sign == 0 for text in esl.texts for sign in text.links.values()) == 23


def test_the_real_folds_are_four_consecutive_topics(esl):
    folds = make_folds(esl, Split.TOPIC)
    assert [sorted({int(name.split("_")[0]) for name in fold.test}) for fold in folds] == [
        [1, 3, 4, 5],
        [7, 8, 12, 13],
        [14, 16, 18, 19],
        [20, 22, 23, 24],
        [30, 32, 33, 35],
    ]
    assert sum(len(fold.test) for fold in folds) == 233


def test_a_document_is_read_without_its_address(tiny_corpus):
    text = load_corpus(str(tiny_corpus)).texts[0]
    assert text.text.splitlines() == [
        "A storm destroyed homes, police said.",
        "Residents fled the storm.",
        "The mayor shut it down.",
    ]
    assert [event.key for event in text.events] == ["5", "6", "10", "13", "15", "19_21"]
    assert text.links == {(0, 1): 1, (1, 4): -1, (3, 4): -1, (1, 2): 0}
    assert text.events[0].chain == text.events[4].chain != text.events[1].chain
    assert text.checked_sentences == {0, 1}


def test_links_on_excluded_mentions_stay_in_the_gold_count(tiny_corpus):
    (example,) = parse_examples(load_corpus(str(tiny_corpus)).texts[:1], MentionSet.GAO)
    document, gold = example.document, example.gold
    assert [head.text for head in document.heads] == ["storm", "destroyed", "fled", "storm", "shut"]
    assert [document.tokens[i].text for i in document.mentions[-1].tokens] == ["shut", "down"]
    assert (gold.linked.sum(), gold.excluded_intra, gold.excluded_cross) == (3, 1, 0)


def test_a_zip_and_a_windows_checkout_read_like_the_folder(tiny_corpus, tmp_path):
    clean = load_corpus(str(tiny_corpus))
    assert load_corpus(shutil.make_archive(tmp_path / "copy", "zip", tmp_path, "clone")) == clean
    for path in tiny_corpus.rglob("*.*"):
        if path.is_file():
            path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert load_corpus(str(tiny_corpus)) == clean


@pytest.mark.parametrize(
    ("row", "cause"),
    [("5\t7\tPRECONDITION", "7 is not an event"), ("5\t6\tCAUSES", "expected"), ("5", "expected")],
)
def test_a_bad_link_names_its_file_and_line(tiny_corpus, row, cause):
    (tiny_corpus / catalogue.ESL_LINKS / "3/3_1ecbplus.tab").write_text(f"\n{row}\n")
    with pytest.raises(InputError, match=f"3_1ecbplus.tab, line 2: {cause}"):
        load_corpus(str(tiny_corpus))


def test_xml_entities_do_not_read_other_files(tmp_path):
    (tmp_path / "private").write_text("secret")
    xml = (
        f'<!DOCTYPE Document [<!ENTITY leak SYSTEM "{(tmp_path / "private").as_uri()}">]>'
        '<Document><token t_id="1" sentence="0">word&leak;</token></Document>'
    )
    assert read_cat(xml.encode(), "a.xml").text == "word\n"


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        ("A 6 . 1 - magnitude quake , at 14 : 58 .", "A 6.1-magnitude quake, at 14:58."),
        ("On May 2 , 2013 , 20 , 000 fled ( AP )", "On May 2, 2013, 20,000 fled (AP)"),
        ('"We paid $ 5 , " the U . S . said', '"We paid $5," the U.S. said'),
        ('He said " no " twice', 'He said "no" twice'),
    ],
)
def test_tokens_become_ordinary_text(tokens, text):
    joined, spans = detokenize(tokens.split())
    assert joined == text
    assert [joined[start:end] for start, end in spans] == tokens.split()


@pytest.mark.parametrize("split", [Split.TOPIC, Split.DOCUMENT])
def test_folds_test_each_document_once_and_never_train_on_it(tiny_corpus, split):
    corpus = load_corpus(str(tiny_corpus))
    folds = make_folds(corpus, split)
    tested = sorted(name for fold in folds for name in fold.test)
    assert tested == sorted(text.id for text in corpus.texts if text.topic not in {"37", "41"})
    for fold in folds:
        learned = fold.training | fold.development | fold.coreference
        assert not fold.test & learned
        assert "2_1ecbplus" in fold.coreference
        shared = {name.split("_")[0] for name in fold.test} & {n.split("_")[0] for n in learned}
        assert bool(shared) == (split is Split.DOCUMENT)


def test_the_seed_decides_the_document_folds(tiny_corpus):
    corpus = load_corpus(str(tiny_corpus))
    first, again, other = (make_folds(corpus, Split.DOCUMENT, seed) for seed in (1, 1, 2))
    assert first == again != other


def test_data_count_prints_the_counts(cli, tiny_corpus):
    assert "      14  documents\n" in cli("data", "count", tiny_corpus).out


def test_meci_links_are_read_once_with_their_direction(tmp_path):
    rows = [
        "Text\tIt sank .\tIce had hit it .",
        "Event\tT1\thit\tEVENT\t18",
        "Event\tT0\tsank\tEVENT\t3",
        "Relation\tT1\tT0\tCauseEffect\ttrue\thit\tsank",
        "Relation\tT0\tT1\tEffectCause\ttrue\tsank\thit",
    ]
    (tmp_path / "causal-en/dev").mkdir(parents=True)
    (tmp_path / "causal-en/dev/ship.ann.tsvx").write_text("\n".join(rows) + "\n")
    (text,) = read_meci(tmp_path, "dev")
    found = [(text.text[slice(*event.pieces[0])], event.sentence) for event in text.events]
    assert (found, text.links) == ([("sank", 0), ("hit", 1)], {(0, 1): -1})
