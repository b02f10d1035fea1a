import numpy as np
import pytest

from experiments.discourse_senses import measure, read_halves
from ilp_eci.annotate.coreference import by_lemma, from_labels
from ilp_eci.annotate.describe import describe
from ilp_eci.annotate.layout import blocks
from ilp_eci.annotate.main_events import main_mentions
from ilp_eci.annotate.parsing import parse
from ilp_eci.pairs import Pairs
from ilp_eci.structure import Sense
from tests.documents import marked


def structure_of(text):
    document = marked(text)
    return document, describe(document, by_lemma(document))


@pytest.mark.parametrize(
    ("text", "sense", "arg1", "arg2"),
    [
        ("They [closed] the road because a tree [fell].", Sense.CAUSE, 0, 1),
        ("Because a tree [fell], they [closed] the road.", Sense.CAUSE, 1, 0),
        ("The game was [cancelled] due to [flooding].", Sense.CAUSE, 0, 1),
        ("The pump [failed], so the crew [left].", Sense.CAUSE, 0, 1),
        ("The pump [failed]. As a result, the crew [left].", Sense.CAUSE, 0, 1),
        ("The pump [failed]. The crew therefore [left].", Sense.CAUSE, 0, 1),
        ("If the dam [breaks], the town will [flood].", Sense.CONDITION, 1, 0),
        ("Sales [rose], but profits [fell].", Sense.COMPARISON, 0, 1),
        ("Sales [rose]. However, profits [fell].", Sense.COMPARISON, 0, 1),
        ("Although sales [rose], profits [fell].", Sense.COMPARISON, 1, 0),
        ("Sales [rose] in May, while profits [fell].", Sense.COMPARISON, 0, 1),
        ("He [slipped] while he was [running].", Sense.TEMPORAL, 0, 1),
        ("She [resigned] after [losing] the vote.", Sense.TEMPORAL, 0, 1),
        ("The alarm [rang]. Then the guards [arrived].", Sense.TEMPORAL, 0, 1),
        ("He has [lived] here since the war [ended].", Sense.TEMPORAL, 0, 1),
        ("We [walked] home since the last bus had [left].", Sense.CAUSE, 0, 1),
        ("The crowd [cheered] as the ship [entered] the port.", Sense.TEMPORAL, 0, 1),
        ("She [stayed] home, as she could not [drive].", Sense.CAUSE, 0, 1),
    ],
)
def test_a_connective_gets_its_sense_and_arguments(text, sense, arg1, arg2):
    (relation,) = structure_of(text)[1].relations
    assert (relation.sense, relation.arg1, relation.arg2) == (sense, (arg1,), (arg2,))


@pytest.mark.parametrize(
    "text",
    [
        "She [works] as a nurse.",
        "The wave was so big that it [broke] the wall.",
        "They [asked] if the train had [left].",
        "It has [rained] since Monday.",
        "The strike has not yet [ended].",
        "But nobody [came].",
    ],
)
def test_words_that_only_look_like_connectives_give_no_relation(text):
    assert structure_of(text)[1].relations == ()


def test_discourse_senses_hold_up_on_gdtb(gdtb):
    counts = measure(read_halves(gdtb)["development"])["all"]
    assert counts.precision > 80
    assert counts.recall > 60


def test_lemma_coreference_and_the_sets_of_the_paper():
    _, structure = structure_of(
        "Monday, 4 May\n\nThe [attack] [began] at dawn. Rebels [attacked] again to [seize] a port."
    )
    assert structure.chains.tolist() == [0, 1, 0, 2]
    assert structure.opening.tolist() == [True, True, False, False]
    assert structure.syntactic.tolist() == [True, False, False, True]
    assert [pair for pair, m in zip(structure.pairs, structure.mappable, strict=True) if not m] == [
        (0, 2),
        (1, 3),
    ]


def test_main_events_go_by_size_then_confidence_then_position():
    labels, pairs = "abbccddd", Pairs.all(np.arange(8))
    assert np.flatnonzero(main_mentions(from_labels(labels), pairs)).tolist() == [1, 2, 5, 6, 7]
    confidence = np.full(len(pairs), 0.6)
    confidence[pairs.number(3, 4)] = 0.9
    chosen = main_mentions(from_labels(labels, confidence), pairs)
    assert np.flatnonzero(chosen).tolist() == [3, 4, 5, 6, 7]


def test_headings_and_list_items_stand_alone_but_wrapped_lines_do_not():
    wrapped = "The river rose all night and by morning it had reached\nMarket Street."
    text = f"Flood report\n{wrapped}\n\n# Effects\n- power failed\n2. Shops shut"
    assert [text[start:end] for start, end in blocks(text)] == [
        "Flood report",
        wrapped,
        "Effects",
        "power failed",
        "Shops shut",
    ]


def test_no_dependency_crosses_a_heading():
    document = parse("Storm hits\n\nthe coast was flooded")
    assert [token.sentence for token in document.tokens] == [0, 0, 1, 1, 1, 1]
    assert all(document.tokens[token.head].sentence == token.sentence for token in document.tokens)
