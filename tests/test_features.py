from itertools import combinations
from math import log

import numpy as np
import pytest
from gensim.models import KeyedVectors

from ilp_eci.blocks import Choices, Numbers
from ilp_eci.errors import InputError
from ilp_eci.features import lexical, syntax, vectors, wordnet
from ilp_eci.features.extract import Extractor
from ilp_eci.features.potential import Cooccurrence
from ilp_eci.linear import Design, LinearModel, encode
from ilp_eci.options import FeatureGroup
from tests.documents import marked


def only(group, text, *arguments):
    """The features of a text's one pair."""
    features = {}
    for block in group(marked(text), *arguments):
        if isinstance(block, Numbers):
            (values,) = block.values
            features |= dict(zip(block.names, values, strict=True))
        else:
            (choice,) = block.choice
            features |= block.rows[choice] if choice >= 0 else {}
    return features


def nonzero(features):
    return {name: value for name, value in features.items() if value}


def test_words_and_lemmas_of_every_token():
    assert set(only(lexical.words, "[Fires] [broke out].")) == {
        "word1=fires", "lemma1=fire", "word2=broke", "lemma2=break", "word2=out", "lemma2=out",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The [Fire] spread. The [fire] died.", [True, True, True]),
        ("The [forest fire] spread. The [fire] died.", [True, True, False]),
        ("Two [fires] spread. One [fire] died.", [False, True, False]),
    ],
)
def test_the_three_matches(text, expected):
    assert list(only(lexical.matches, text).values()) == expected


def test_common_modifiers_and_arguments():
    assert only(lexical.modifiers, "A huge [fire] began. The huge [flood] came later.") == {
        "common modifiers": 1,
        "common modifier relations": 1,
    }
    text = "Obama [landed] in Paris. Obama [spoke] in Berlin."
    assert only(lexical.arguments, text) == {"common arguments": 1, "common argument types": 2}


def test_paths_meet_in_a_sentence_and_run_through_the_roots_across_two():
    text = "The [quake] caused a [fire]."
    assert set(only(syntax.paths, text)) == {"up nsubj", "down dobj"}
    assert only(syntax.tags, text) == {"tag1": "NN", "tag2": "NN"}
    assert "top via cause" in only(syntax.cues, text)
    across = only(syntax.paths, "The [quake] ended. People [fled].")
    assert set(across) == {"up nsubj", "up ROOT", "down ROOT"}


def test_pmi_and_order_come_from_shared_sentences():
    seen = Cooccurrence.of([marked("The [quake] caused a [fire]. The [rain] came.")])
    # With the document's own two mentions there are five, and two each of quake and fire.
    assert only(seen.features, "The [fire] ended. The [quake] ended.") == pytest.approx(
        {"pmi": log(1 * 5 / (2 * 2)) / log(5), "order": -1 / 3, "never together": 0}
    )
    assert nonzero(only(seen.features, "The [rain] ended. The [quake] ended.")) == {
        "never together": 1
    }


def test_wu_palmer_agrees_with_nltk(wordnet_archive):
    reader = wordnet.wordnet()
    # Where a sense has two parents, NLTK picks the common ancestor by another rule.
    senses = [
        sense
        for word in ("earthquake", "flood", "attack", "death")
        for sense in reader.synsets(word, "n")
        if len(sense.hypernym_paths()) == 1
    ]
    similarity = wordnet.wu_palmer(senses)
    for (i, one), (j, other) in combinations(enumerate(senses), 2):
        assert similarity[i, j] == pytest.approx(one.wup_similarity(other))
    verbs = [reader.synset("kill.v.01"), reader.synset("flee.v.01")]
    assert wordnet.wu_palmer(verbs)[0, 1] == pytest.approx(verbs[0].wup_similarity(verbs[1]))
    found = only(wordnet.similarities, "The [quake] was an [earthquake].")
    assert 0 < found["wup min"] < found["wup mean"] < found["wup max"] == 1
    assert nonzero(only(wordnet.similarities, "The [quake] was a [zzyx].")) == {"not in wordnet": 1}


@pytest.mark.parametrize("name", ["glove.txt", "word2vec.txt", "word2vec.bin", "glove.txt.gz"])
def test_vector_files_give_distances_between_unit_vectors(tmp_path, name):
    table = KeyedVectors(2)
    table.add_vectors(["quake", "fire"], np.array([[3.0, 0.0], [0.0, 5.0]]))
    path = tmp_path / name
    table.save_word2vec_format(str(path), binary="bin" in name, write_header="glove" not in name)
    read = vectors.read_vectors(path)
    assert only(vectors.distances, "The [Quake] caused a [fire].", read) == pytest.approx(
        {"cosine distance": 1, "euclidean distance": 2**0.5}
    )
    assert not read(["unknown"]).any()


@pytest.mark.parametrize("seed", range(5))
def test_a_word_is_at_no_distance_from_itself(seed):
    row = np.random.default_rng(seed).normal(size=300).astype(np.float32)
    found = only(
        vectors.distances, "A [fire] began. The [fire] ended.", lambda _: np.tile(row, (2, 1))
    )
    assert not nonzero(found)


@pytest.mark.parametrize("content", [b"", b"these are not numbers\n", b"\xff\xfe\x00"])
def test_a_bad_vector_file_is_named(tmp_path, content):
    (tmp_path / "v.txt").write_bytes(content)
    with pytest.raises(InputError, match=r"v\.txt"):
        vectors.read_vectors(tmp_path / "v.txt")


def test_groups_can_be_switched():
    document = marked("The [quake] caused a [fire].")
    rows = Extractor([FeatureGroup.TAGS]).rows(document, Cooccurrence.of([]))
    assert rows.indices.tolist() == encode([{"tag1": "NN", "tag2": "NN"}]).indices.tolist()


def test_a_balanced_model_ignores_the_class_ratio_and_unknown_features():
    rows = encode([{"word": "same"}] * 100)
    labels = np.arange(100) < 10
    new = Design(1, [Choices([{"word": "same", "never seen": 9.0}], np.array([0]))])
    balanced = LinearModel.fit(rows, labels, c=100, balanced=True)
    plain = LinearModel.fit(rows, labels, c=100, balanced=False)
    assert balanced.probability(new) == pytest.approx([0.5], abs=0.01)
    assert plain.probability(new) == pytest.approx([0.1], abs=0.01)
