import numpy as np
import pytest

from ilp_eci.annotate.coreference import by_lemma
from ilp_eci.annotate.describe import describe
from ilp_eci.constraints import Weights
from ilp_eci.constraints.weights import read_weights_file
from ilp_eci.decision import Decider
from ilp_eci.errors import InputError, UsageError
from ilp_eci.options import FamilyName
from ilp_eci.scoring import PairScores
from tests.documents import marked

STORY = "The [quake] [destroyed] homes. People [recalled] the [quake]."


def decide(text, link, **settings):
    document = marked(text)
    scores = PairScores(np.array(link), np.full(len(link), 0.9))
    decision = Decider(**settings).decide(scores, describe(document, by_lemma(document)))
    return decision, decision.reasons(document)


def test_replacement_only_raises_and_carries_the_direction_over():
    # Pairs: quake-destroyed, quake-recalled, quake-quake, destroyed-recalled, destroyed-quake,
    # recalled-quake.
    decision, reasons = decide(STORY, [0.8, 0.4, 0.1, 0.2, 0.3, 0.2], families=())
    assert decision.scores.link.tolist() == [0.8, 0.4, 0.1, 0.2, 0.8, 0.2]
    assert decision.forward[[0, 4]].tolist() == [True, False]
    assert reasons == {
        0: ("local score 0.80",),
        4: (
            "local score 0.30",
            "replacement 0.80: the score of 'quake' and 'destroyed', which share a sentence",
        ),
    }


def test_replacement_can_be_turned_off():
    _, reasons = decide(STORY, [0.8, 0.4, 0.1, 0.2, 0.3, 0.2], families=(), replacement=False)
    assert list(reasons) == [0]


def test_reasons_name_the_families_that_moved_a_link():
    families = (FamilyName.LOCALITY, FamilyName.COREFERENCE)
    _, reasons = decide(STORY, [0.45, 0, 0, 0, 0, 0], families=families)
    assert reasons[0] == (
        "local score 0.45",
        "locality +0.40: involves the first sentence",
        "coreference +0.10: agrees with other mentions of these events",
    )
    _, reasons = decide("We [left] because it [rained].", [0.0], families=(FamilyName.DISCOURSE,))
    assert reasons == {0: ("local score 0.00", "discourse: 'because' requires a link")}


@pytest.mark.parametrize("values", [{"c": 1.5}, {"f": -1}, {"s": float("nan")}, {"t": "high"}])
def test_senseless_weights_are_refused(values):
    with pytest.raises(UsageError, match="must be from 0"):
        Weights(**values)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_weights_file_changes_only_what_it_names(tmp_path, encoding):
    (tmp_path / "w.json").write_text('{"format_version": 1, "n2": 0}', encoding=encoding)
    assert read_weights_file(tmp_path / "w.json") == {"n2": 0}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"m3": 1}', "Unknown weight 'm3'"),
        ("[1]", "JSON object"),
        ("m1=1", "not valid JSON"),
        ('{"format_version": 2}', "Upgrade"),
    ],
)
def test_a_bad_weights_file_names_the_cause(tmp_path, content, cause):
    (tmp_path / "w.json").write_text(content)
    with pytest.raises(InputError, match=cause):
        read_weights_file(tmp_path / "w.json")
