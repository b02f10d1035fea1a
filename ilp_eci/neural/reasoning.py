"""Progressive reasoning over the sentence-boundary graph (PPAT, section 3.2.1)."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from ilp_eci.arrays import Ints
from ilp_eci.neural.attention import PairwiseAttention
from ilp_eci.options import Ablation

CROSS_STEPS = 3


@dataclass(frozen=True)
class Layout:
    """A batch of documents, padded to N mentions. Its nodes are the ordered pairs, [B, N, N]."""

    sentences: Tensor  # [B, N]: each mention's sentence, and -1 for padding

    @classmethod
    def of(cls, mention_sentences: Sequence[Ints], device: torch.device) -> "Layout":
        rows = [torch.from_numpy(sentences) for sentences in mention_sentences]
        return cls(pad_sequence(rows, batch_first=True, padding_value=-1).to(device))

    @cached_property
    def nodes(self) -> Tensor:
        real = self.sentences >= 0
        same = torch.eye(real.shape[1], dtype=torch.bool, device=real.device)
        return real[:, :, None] & real[:, None, :] & ~same

    @cached_property
    def intra(self) -> Tensor:
        return self.nodes & (self.sentences[:, :, None] == self.sentences[:, None, :])

    @cached_property
    def pairs(self) -> tuple[Tensor, ...]:
        """(document, first, second) of each unordered pair, in the order of `Document.pairs`."""
        return self.nodes.triu().nonzero().unbind(dim=1)

    @cached_property
    def by_sentence(self) -> tuple[Tensor, Tensor]:
        """For each of S sentences, its document [S] and its mentions [S, M], padded with -1."""
        found = [
            (document, (row == sentence).nonzero().squeeze(1))
            for document, row in enumerate(self.sentences.cpu())
            for sentence in row[row >= 0].unique()
        ]
        documents = torch.tensor([document for document, _ in found])
        members = pad_sequence([each for _, each in found], batch_first=True, padding_value=-1)
        return documents.to(self.sentences.device), members.to(self.sentences.device)

    def both_ways(self, square: Tensor) -> tuple[Tensor, Tensor]:
        document, first, second = self.pairs
        return square[document, first, second], square[document, second, first]

    def square(self, upper: Tensor, lower: Tensor) -> Tensor:
        document, first, second = self.pairs
        square = upper.new_zeros(*self.nodes.shape, *upper.shape[1:])
        square[document, first, second], square[document, second, first] = upper, lower
        return square


class _Layer(nn.Module):
    """As published, attention alone. With `residual`, a pre-normalised transformer block."""

    def __init__(self, width: int, heads: int, residual: bool, pairwise: bool) -> None:
        super().__init__()
        self.attention = PairwiseAttention(width + 2, width, heads, pairwise=pairwise)
        self.dropout = nn.Dropout(0.0 if residual else 0.1)
        self.norm = nn.LayerNorm(width) if residual else nn.Identity()
        self.feed_forward: nn.Module | None = None
        if residual:
            self.feed_forward = nn.Sequential(
                nn.LayerNorm(width), nn.Linear(width, width), nn.GELU(), nn.Linear(width, width)
            )

    def forward(self, nodes: Tensor, marks: Tensor, edges: Tensor) -> Tensor:
        inputs = torch.cat([self.norm(nodes), marks], dim=-1)  # equation 4
        attended = self.dropout(self.attention(inputs, edges))
        if self.feed_forward is None:
            return attended
        nodes = nodes + attended
        return nodes + self.feed_forward(nodes)


class ProgressiveReasoning(nn.Module):
    """One layer updates the intra-sentence nodes. Then one shared layer updates the rest, thrice.

    Without progressive reasoning, every step updates every node. A model that never `crosses`
    a sentence boundary skips the steps that would.
    """

    def __init__(
        self,
        width: int,
        heads: int,
        ablations: Collection[Ablation] = (),
        *,
        residual: bool,
        crosses: bool = True,
    ) -> None:
        super().__init__()
        pairwise = Ablation.PAIRWISE_ATTENTION not in ablations
        self.progressive = Ablation.PROGRESSIVE_REASONING not in ablations
        self.crosses = crosses or not self.progressive
        self.intra_layer = _Layer(width, heads, residual, pairwise)
        self.cross_layer = _Layer(width, heads, residual, pairwise)
        self.norm = nn.LayerNorm(width) if residual else nn.Identity()
        self.classifier = nn.Linear(width, 1)

    def forward(
        self, nodes: Tensor, layout: Layout, hint: Callable[[Tensor], Tensor] | None = None
    ) -> tuple[Tensor, Tensor]:
        """The last nodes [B, N, N, width], and the link logits of each depth [5, pairs].

        `hint` turns the intra layer's logits into an addition to the cross-sentence nodes.
        """
        logits = [self._classify(nodes)]
        cross = layout.nodes & ~layout.intra if self.progressive else layout.nodes
        for step in range(1 + CROSS_STEPS):
            marks = torch.stack([logits[-1].sigmoid(), layout.intra], dim=-1).to(nodes.dtype)
            if step == 0 and self.progressive:
                nodes = self._within_sentences(nodes, marks, layout)
            elif self.crosses:
                layer = self.cross_layer if step else self.intra_layer
                nodes = torch.where(cross[..., None], layer(nodes, marks, layout.nodes), nodes)
            logits.append(self._classify(nodes))
            if hint and step == 0:
                nodes = nodes + cross[..., None] * hint(logits[-1])
        return self.norm(nodes), torch.stack([each[layout.pairs] for each in logits])

    def _within_sentences(self, nodes: Tensor, marks: Tensor, layout: Layout) -> Tensor:
        """Each sentence goes through as a small document of its own."""
        documents, members = layout.by_sentence
        place = torch.broadcast_tensors(
            documents[:, None, None], members[:, :, None], members[:, None, :]
        )
        edges = Layout(members).nodes
        updated = self.intra_layer(nodes[place], marks[place], edges)[edges]
        return nodes.index_put([axis[edges] for axis in place], updated.to(nodes.dtype))

    def _classify(self, nodes: Tensor) -> Tensor:
        """Equation 3. A softmax over two classes is the sigmoid of one logit."""
        logits = self.classifier(self.norm(nodes)).squeeze(-1).float()
        return logits + logits.mT
