import shutil

import pytest

from ilp_eci.annotate.corpus_parses import parse_examples
from ilp_eci.corpora.detokenize import detokenize
from ilp_eci.corpora.loading import load_corpus
from ilp_eci.corpora.statistics import count
from ilp_eci.errors import InputError, UsageError
from ilp_eci.evaluation.folds import make_folds
from ilp_eci.options import MentionSet, Split
from ilp_eci.resources import catalogue
from tests.tiny_corpus import LINKS, add_version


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


@pytest.mark.parametrize(
    ("version", "documents", "mentions", "rows", "unknown"),
    [("1.0", 248, 5073, 5542, 26), ("1.5", 258, 5188, 6413, 43)],
)
def test_every_row_of_a_later_version_is_a_link_or_counted_as_dropped(
    need, version, documents, mentions, rows, unknown
):
    need(catalogue.CORPUS.find(), "EventStoryLine.zip")
    corpus = load_corpus(f"esl-{version}")
    counts = count(corpus)
    assert corpus.name == f"esl-{version}"
    assert (counts["documents"], counts["mentions (all)"]) == (documents, mentions)
    assert corpus.dropped["links with an end that is no event in this version"] == unknown
    lost = sum(
        number
        for reason, number in corpus.dropped.items()
        if reason.startswith(("links", "repeats"))
    )
    assert sum(len(text.links) for text in corpus.texts) + lost == rows


def test_stale_rows_follow_a_revised_event_or_are_counted(tiny_corpus):
    _, links = add_version(tiny_corpus, "1.5")
    # 19 is half of "shut ... down", and 7 is no event.
    stale = "5\t19\tPRECONDITION\n5\t7\tPRECONDITION\n5\t6\tPRECONDITION\n13\t15\tPRECONDITION\n"
    (links / "1/1_1ecbplus.tab").write_text(LINKS + stale)
    corpus = load_corpus(f"{tiny_corpus}@1.5")
    assert corpus.name.startswith("esl-1.5-altered-")
    assert corpus.texts[0].links == {(0, 1): 1, (1, 4): -1, (3, 4): 0, (1, 2): 0, (0, 5): 1}
    assert corpus.repaired == {"links moved to the revised extent of their event": 1}
    assert corpus.dropped["links with an end that is no event in this version"] == 1
    assert corpus.dropped["repeats of a link"] == 1


def test_a_revised_event_keeps_its_chain(tiny_corpus):
    texts, _ = add_version(tiny_corpus, "1.5")
    path, anchor = texts / "1/1_1ecbplus.xml.xml", '<token_anchor t_id="{}"/>'
    path.write_text(path.read_text().replace(anchor.format(5), anchor.format(4) + anchor.format(5)))
    events = load_corpus(f"{tiny_corpus}@1.5").texts[0].events
    assert (events[0].key, events[0].chain) == ("4_5", events[4].chain)


def test_copies_and_documents_that_lost_their_table_are_counted_and_left_out(tiny_corpus):
    texts, links = add_version(tiny_corpus, "1.0")
    shutil.copytree(texts / "3", texts / "dev/3")
    for name in "1_1ecbplus", "1_2ecbplus":
        (links / f"1/{name}.tab").unlink()
    path = texts / "1/1_1ecbplus.xml.xml"
    link = '<Relations><PLOT_LINK><source m_id="0"/><target m_id="1"/></PLOT_LINK>'
    path.write_text(path.read_text().replace("<Relations>", link))
    corpus = load_corpus(f"{tiny_corpus}@1.0")
    assert (len(corpus.texts), corpus.texts[0].id, corpus.texts[0].links) == (13, "1_2ecbplus", {})
    assert corpus.dropped["copies of documents, under dev/ and test/"] == 2
    assert corpus.dropped["documents with links in their XML but no table of gold links"] == 1


@pytest.mark.parametrize(
    ("name", "meant"), [("cbt", "ctb"), ("CTB", "ctb"), ("esl1.5", "esl-1.5"), ("mecy", "meci")]
)
def test_a_mistyped_name_gets_a_suggestion(name, meant):
    with pytest.raises(UsageError, match=f"Did you mean '{meant}'"):
        load_corpus(name)


def test_a_version_that_a_copy_lacks_is_named(tiny_corpus):
    with pytest.raises(InputError, match=r"no files in annotated_data/v1\.5"):
        load_corpus(f"{tiny_corpus}@1.5")
    with pytest.raises(UsageError, match=r"Choose from: 0\.9, 1\.0, 1\.5"):
        load_corpus(f"{tiny_corpus}@2")
