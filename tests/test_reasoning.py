import numpy as np
import pytest
import torch
from torch.testing import assert_close

from ilp_eci.neural import attention
from ilp_eci.neural.attention import PairwiseAttention
from ilp_eci.neural.reasoning import Layout, ProgressiveReasoning
from ilp_eci.neural.spans import overlapping
from ilp_eci.options import Ablation
from tests.plain_attention import by_dense_scores, by_loop, dense_masks


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def layout_of(*documents):
    return Layout.of([np.array(sentences) for sentences in documents], torch.device("cpu"))


@pytest.mark.parametrize("sentences", [[0, 0], [0, 1], [0, 0, 0], [0, 0, 0, 1, 2, 2]])
@pytest.mark.parametrize("graph", ["nodes", "intra"])
@pytest.mark.parametrize("pairwise", [True, False])
@pytest.mark.parametrize("chunk", [attention.CHUNK_SCORES, 1])
def test_attention_equals_the_loop_with_its_gradients(
    monkeypatch, sentences, graph, pairwise, chunk
):
    monkeypatch.setattr(attention, "CHUNK_SCORES", chunk)
    layout, size = layout_of(sentences), len(sentences)
    edges, real = getattr(layout, graph), layout.nodes[0]
    layer = PairwiseAttention(7, 6, heads=2, pairwise=pairwise).double()
    nodes = torch.randn(size, size, 7, dtype=torch.double, requires_grad=True)
    fast, plain = layer(nodes[None], edges)[0][real], by_loop(layer, nodes, edges[0])[real]
    assert_close(fast, plain)
    pull, leaves = torch.randn_like(fast), [nodes, *layer.parameters()]
    assert_close(torch.autograd.grad(fast, leaves, pull), torch.autograd.grad(plain, leaves, pull))


def test_the_benchmarks_dense_form_gives_the_same():
    edges, layer = layout_of([0, 0, 1, 2, 2]).nodes, PairwiseAttention(7, 6, heads=2)
    nodes = torch.randn(5, 5, 7)
    dense = by_dense_scores(layer, nodes, dense_masks(edges[0]))
    assert_close(layer(nodes[None], edges)[0][edges[0]], dense[edges[0]])


@pytest.mark.parametrize("residual", [True, False])
@pytest.mark.parametrize("ablations", [(), (Ablation.PROGRESSIVE_REASONING,)])
def test_intra_outputs_do_not_depend_on_cross_nodes(residual, ablations):
    layout = layout_of([0, 0, 0, 1, 1, 2])
    reasoning = ProgressiveReasoning(8, 2, ablations, residual=residual).eval()
    nodes = torch.randn(1, 6, 6, 8)
    changed = torch.where(layout.intra[..., None], nodes, torch.randn_like(nodes))
    before, after = (reasoning(each, layout)[1] for each in (nodes, changed))
    intra = layout.intra[layout.pairs]
    assert torch.equal(before[:, intra], after[:, intra]) == (not ablations)
    assert not torch.equal(before[-1, ~intra], after[-1, ~intra])


def test_cross_outputs_depend_on_intra_nodes():
    layout, reasoning = layout_of([0, 0, 1]), ProgressiveReasoning(8, 2, residual=False).eval()
    nodes = torch.randn(1, 3, 3, 8, requires_grad=True)
    reasoning(nodes, layout)[1][-1, 1].backward()
    assert nodes.grad[0, 0, 1].any()


def test_a_batch_gives_what_its_documents_give_alone():
    reasoning = ProgressiveReasoning(8, 2, residual=True).eval()
    short, long, nodes = [0, 0, 1], [0, 1, 1, 1, 4], torch.randn(2, 5, 5, 8)
    alone = reasoning(nodes[:1, :3, :3], layout_of(short)), reasoning(nodes[1:], layout_of(long))
    assert_close(reasoning(nodes, layout_of(short, long))[1], torch.cat([a[1] for a in alone], 1))


def test_the_intra_layer_by_sentence_equals_the_masked_one():
    layout = layout_of([0, 1, 0, 0, 2, 1], [3, 3])
    reasoning = ProgressiveReasoning(8, 2, residual=True).eval()
    nodes, marks = torch.randn(2, 6, 6, 8), torch.randn(2, 6, 6, 2)
    masked = reasoning.intra_layer(nodes, marks, layout.intra)
    expected = torch.where(layout.intra[..., None], masked, nodes)
    assert_close(reasoning._within_sentences(nodes, marks, layout), expected)


@pytest.mark.parametrize("mentions", [2, 19, 20, 60, 61, 100, 101, 999])
def test_runs_of_mentions_are_short_and_hold_every_near_pair(mentions):
    spans = overlapping(range(mentions))
    assert (spans[0].start, spans[-1].stop) == (0, mentions)
    assert max(map(len, spans)) <= 60
    assert (len(spans) == 1) == (mentions <= 60)
    assert all(any(i in s and i + 20 in s for s in spans) for i in range(mentions - 20))
