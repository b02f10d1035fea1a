"""One vector for each pair of mentions, from all that is known of it."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, dropout1d

from ilp_eci.neural.inputs import BUCKETS, Batch

WIDTH = 64


def word_scale(same_stories: bool) -> float:
    """A story's own words are worth more to a model that will meet that story again."""
    return 0.5 if same_stories else 0.2


class PairEmbedding(nn.Module):
    """With a few dozen stories to learn from, a network soon knows them by their words.

    So word vectors come in at a small `scale`, a share of the mentions is blanked out, and what
    holds for any story (attention, similarity, syntax) is learned first.
    """

    def __init__(self, shape: Sequence[int], scale: float, blanking: float = 0.0) -> None:
        super().__init__()
        word, attention, similarity = shape
        self.scale, self.blanking = scale, blanking
        self.mention = nn.Linear(word, 3 * WIDTH)
        self.word = nn.Linear(word, WIDTH // 2)
        self.joints = nn.Linear(3 * WIDTH // 2, WIDTH)
        self.attention = nn.Linear(attention, WIDTH)
        self.similarity = nn.Linear(similarity, WIDTH)
        self.traits = nn.EmbeddingBag(BUCKETS, 8, mode="sum")
        self.roles = nn.Linear(8, 3 * WIDTH)
        self.cues = nn.EmbeddingBag(BUCKETS, 16, mode="sum")
        self.widen = nn.Linear(16, WIDTH)
        nn.init.zeros_(self.traits.weight)
        nn.init.zeros_(self.cues.weight)

    def forward(self, batch: Batch) -> Tensor:
        """[pairs, WIDTH]"""
        vectors = dropout1d(self._thinned(batch.mentions), self.blanking, self.training)
        mentions = self.mention(vectors) + self.roles(3 * self.traits(*batch.traits))
        as_first, as_second, shared = mentions.chunk(3, dim=1)
        words = self.word(self._thinned(batch.words))
        sums = torch.cat([words.new_zeros(1, words.shape[1]), words]).float().cumsum(dim=0)
        top, other_top, start, stop = batch.joints.unbind(dim=1)
        between = (sums[stop] - sums[start]) / (stop - start).clamp(min=1)[:, None]
        return (
            as_first[batch.first]
            + as_second[batch.second]
            + shared[batch.first] * shared[batch.second]
            + self.joints(torch.cat([words[top], words[other_top], between], dim=1))
            + self.attention(batch.attention)
            + self.similarity(3 * batch.similarity)
            + self.widen(3 * self.cues(*batch.cues))
        )

    def _thinned(self, vectors: Tensor) -> Tensor:
        return self.scale * dropout(vectors, 0.3, self.training)
