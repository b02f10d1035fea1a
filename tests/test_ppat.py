from math import log

import pytest
import torch
from torch.testing import assert_close

from ilp_eci.neural.markers import CLOSING, OPENING, MarkedEncoder
from ilp_eci.neural.ppat import PpatScorer, link_loss
from ilp_eci.neural.pretrained import load_pretrained
from ilp_eci.options import Ablation
from tests.documents import marked
from tests.tiny_encoder import write_encoder

STORY = "The [storm] [ruined] homes. Police [shut it down]."


def encoder_of(folder, architecture):
    return MarkedEncoder(*load_pretrained(write_encoder(folder, architecture))).eval()


@pytest.mark.parametrize("architecture", ["bert", "roberta"])
def test_levitated_markers_leave_the_text_vectors_unchanged(tmp_path, architecture):
    encoder = encoder_of(tmp_path, architecture)
    (window,) = encoder.windows(marked(STORY))
    (longer,) = encoder.windows(marked(STORY + " The [fire] wrecked the homes."))
    text = window.ids[window.ids >= 0]
    with_markers = encoder.states([window, longer])[0, : len(text)]
    assert_close(with_markers, encoder.model(text[None]).last_hidden_state[0], atol=1e-4, rtol=0)


def test_levitated_markers_share_their_mentions_positions_and_see_only_it(tmp_path):
    encoder = encoder_of(tmp_path, "bert")
    (window,) = encoder.windows(marked(STORY))
    pair = window.markers[2].tolist()
    first, last = window.positions[pair].tolist()
    assert encoder.tokenizer.decode(window.ids[first : last + 1]) == "shut it down"
    for marker in pair:
        assert window.visible[marker].nonzero().ravel().tolist() == [*range(first, last + 1), *pair]


def test_windows_of_five_sentences_step_by_two_and_are_averaged(tmp_path):
    encoder = encoder_of(tmp_path, "bert")
    windows = encoder.windows(marked("Police [fled].\n\n" * 8))
    assert [w.mentions.tolist() for w in windows] == [
        [0, 1, 2, 3, 4],
        [2, 3, 4, 5, 6],
        [4, 5, 6, 7],
    ]
    states = encoder.states(windows)
    holding = [(states[0], windows[0].markers[3]), (states[1], windows[1].markers[1])]
    expected = sum(torch.cat([own[pair].mean(dim=0), own[0]]) for own, pair in holding) / 2
    assert_close(encoder([windows])[0][3], expected)


@pytest.mark.parametrize("architecture", ["bert", "longformer", "distilbert"])
def test_a_sentence_longer_than_the_encoder_loses_no_mention(tmp_path, architecture):
    document = marked("the [storm] ruined homes and " * 30)
    scores = PpatScorer(encoder_of(tmp_path, architecture), 16, ()).eval().score(document)
    assert len(scores.link) == 435
    assert ((scores.link > 0) & (scores.link < 1)).all()


def test_longformer_gets_solid_markers_with_global_attention(tmp_path):
    encoder = encoder_of(tmp_path, "longformer")
    (window,) = encoder.windows(marked(STORY))
    storm = encoder.tokenizer.convert_tokens_to_ids("storm")
    assert window.ids[2:5].tolist() == [OPENING, storm, CLOSING]
    given = {}
    encoder.model.register_forward_pre_hook(
        lambda _, __, named: given.update(named), with_kwargs=True
    )
    encoder([[window]])[0].square().sum().backward()
    is_global = given["global_attention_mask"][0].nonzero().ravel().tolist()
    assert is_global == [0, *window.markers.ravel().tolist()]
    assert encoder.marker_vectors.grad.any(dim=1).all()


def test_the_loss_is_focal_and_guides_each_depth_on_its_own_pairs():
    # An intra link and a cross non-link, both at p = 0.5, at every depth.
    given = torch.zeros(5, 2), torch.tensor([1.0, 0.0]), torch.tensor([True, False])
    link, other = 5 * 0.25 * log(2), 0.25 * log(2)
    assert link_loss(*given, ()) == pytest.approx(3 * link + 7.4 * other)
    assert link_loss(*given, [Ablation.CAUSALITY_GUIDED_TRAINING]) == pytest.approx(link + other)
    assert link_loss(*given, [Ablation.PROGRESSIVE_REASONING]) == pytest.approx(
        9.4 * (link + other)
    )


def test_the_gpus_mixed_precision_runs_and_stays_close(tmp_path):
    scorer = PpatScorer(encoder_of(tmp_path, "bert"), None, ()).eval()
    batch = [scorer.mark(marked(text)) for text in (STORY, "The [fire] [wrecked] homes.")]
    with torch.autocast("cpu", torch.bfloat16):
        reduced = scorer(batch)[0]
    reduced.sum().backward()
    assert_close(reduced, scorer(batch)[0], atol=0.2, rtol=0.1)
