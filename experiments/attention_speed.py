"""Time pairwise attention beside Algorithm 1's dense form, on the same weights and nodes.

python -m experiments.attention_speed
"""

from timeit import repeat

import numpy as np
import torch

from experiments.results import keep
from ilp_eci.neural.attention import PairwiseAttention
from ilp_eci.neural.embedding import WIDTH
from ilp_eci.neural.reasoning import Layout
from tests.plain_attention import by_dense_scores, dense_masks


@torch.no_grad()
def compare(mentions: int) -> dict[str, float]:
    layer, nodes = PairwiseAttention(WIDTH, WIDTH, heads=4), torch.randn(mentions, mentions, WIDTH)
    edges = Layout.of([np.arange(mentions)], torch.device("cpu")).nodes
    masks = dense_masks(edges[0])
    fast = min(repeat(lambda: layer(nodes[None], edges), number=1, repeat=7))
    dense = min(repeat(lambda: by_dense_scores(layer, nodes, masks), number=1, repeat=7))
    return {
        "fast ms": round(1000 * fast, 1),
        "dense ms": round(1000 * dense, 1),
        "ratio": round(dense / fast, 1),
    }


if __name__ == "__main__":
    keep("attention_speed", {f"{size} mentions": compare(size) for size in (20, 40, 58)})
