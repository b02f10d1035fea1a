"""Folds of the corpora that have no development topics."""

import pytest

from ilp_eci.corpora.loading import load_corpus
from ilp_eci.errors import InputError, UsageError
from ilp_eci.evaluation.folds import make_folds
from ilp_eci.options import Split
from tests.tiny_corpus import incident, write_lines


@pytest.fixture
def corpus_of(tmp_path):
    def load(count, **cycles):
        records = [
            incident(n, id=n, **{name: values[n % len(values)] for name, values in cycles.items()})
            for n in range(count)
        ]
        return load_corpus(str(write_lines(tmp_path / "own.jsonl", records)))

    return load


@pytest.mark.parametrize(
    ("fields", "splits"),
    [
        ({}, "document development"),
        ({"topic": "abcd"}, "document development"),
        ({"topic": "abcde"}, "topic document development"),
        ({"split": ["train"]}, "document development"),
        ({"split": ["train", "test"], "topic": "abcde"}, "given topic document development"),
    ],
)
def test_a_corpus_offers_the_splits_that_its_lines_allow(corpus_of, fields, splits):
    assert " ".join(corpus_of(10, **fields).splits) == splits


def test_a_split_that_is_not_offered_names_those_that_are(corpus_of):
    with pytest.raises(UsageError, match=r"no topic split\. Choose from: document, development\."):
        make_folds(corpus_of(10), Split.TOPIC)


@pytest.mark.parametrize(("count", "tenth"), [(5, 1), (50, 4)])
def test_each_fold_sets_aside_a_tenth_of_its_training_part(corpus_of, count, tenth):
    folds = make_folds(corpus_of(count), Split.DOCUMENT)
    assert sorted(int(name) for fold in folds for name in fold.test) == list(range(count))
    for fold in folds:
        assert len(fold.development) == tenth
        assert sorted(map(int, [*fold.training, *fold.development, *fold.test])) == [*range(count)]


def test_the_seed_decides_the_tenth(corpus_of):
    corpus = corpus_of(60, split=["train", "train", "test"])
    (first,), (again,), (other,) = (make_folds(corpus, Split.GIVEN, seed) for seed in (1, 1, 2))
    assert first == again
    assert first.test == other.test
    assert first.development != other.development


def test_the_development_split_never_touches_the_first_test_part(corpus_of):
    corpus = corpus_of(30, split=["train", "train", "test"])
    (given,), (fold,) = make_folds(corpus, Split.GIVEN), make_folds(corpus, Split.DEVELOPMENT)
    assert (fold.training, fold.test, fold.development) == (
        given.training,
        given.development,
        set(),
    )


def test_a_given_dev_part_is_for_development_unless_there_is_no_test_part(corpus_of):
    (fold,) = make_folds(corpus_of(3, split=["train", "Validation", "test"]), Split.GIVEN)
    assert (fold.training, fold.development, fold.test) == ({"0"}, {"1"}, {"2"})
    (fold,) = make_folds(corpus_of(3, split=["train", "dev", "train"]), Split.GIVEN)
    assert (fold.training | fold.development, fold.test) == ({"0", "2"}, {"1"})


def test_topics_sort_as_numbers_and_then_as_words(corpus_of):
    folds = make_folds(corpus_of(5, topic=["fire", 10, "Blast", "9", "flood"]), Split.TOPIC)
    assert [fold.test for fold in folds] == [{"3"}, {"1"}, {"2"}, {"0"}, {"4"}]


def test_a_corpus_that_is_too_small_says_so(corpus_of):
    with pytest.raises(InputError, match=r"5 folds need 5 documents, and own\.jsonl-\w+ has 4"):
        make_folds(corpus_of(4), Split.DOCUMENT)
    with pytest.raises(InputError, match="a fold has no links to learn from"):
        make_folds(corpus_of(2, split=["train", "test"]), Split.GIVEN)
