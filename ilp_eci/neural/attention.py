"""Graph pairwise attention (PPAT, equations 6 to 9) in N³ steps."""

import torch
from torch import Tensor, einsum, nn
from torch.utils.checkpoint import checkpoint

# The most attention scores that exist at one time: 64 MB of them.
CHUNK_SCORES = 2**24


class PairwiseAttention(nn.Module):
    """Node (i, j) attends to the chains (i, k), (j, k), and to itself as the chain (i, j), (i, j).

    The self term keeps the softmax defined where there is no third event. W_k and W_v act on a
    chain's two nodes side by side, which is the sum of one half of each matrix on each node.

    With `pairwise` off, this is the paper's ablation: plain attention to each node alone.
    """

    def __init__(self, inputs: int, width: int, heads: int, *, pairwise: bool = True) -> None:
        super().__init__()
        self.heads, self.pairwise = heads, pairwise
        halves = 2 if pairwise else 1
        self.query = nn.Linear(inputs, width, bias=False)
        self.key = nn.Linear(inputs, halves * width, bias=False)
        self.value = nn.Linear(inputs, halves * width, bias=False)
        self.output = nn.Linear(width, width, bias=False)

    def forward(self, nodes: Tensor, edges: Tensor) -> Tensor:
        """nodes [B, N, N, inputs]. k is a premise of (i, j) where edges [B, N, N] has ik and jk."""
        query, keys, values = self._project(nodes)
        batch, size = edges.shape[:2]
        step = max(CHUNK_SCORES // (batch * self.heads * size * size), 1)
        chunks = []
        for start in range(0, size, step):
            arguments = slice(start, start + step), query, keys, values, edges
            if step < size and torch.is_grad_enabled():
                # Otherwise every chunk's scores would be held for the backward pass.
                chunks.append(checkpoint(self._attend, *arguments, use_reentrant=False))
            else:
                chunks.append(self._attend(*arguments))
        return self.output(torch.cat(chunks, dim=2).permute(0, 2, 3, 1, 4).flatten(start_dim=3))

    def weights(self, nodes: Tensor, edges: Tensor) -> Tensor:
        """[B, heads, N, N, N + 1]: the attention of (i, j) to each k, and last to itself."""
        query, keys, _ = self._project(nodes)
        return self._weights(slice(None), query, keys, edges)

    def _project(self, nodes: Tensor) -> tuple[Tensor, tuple[Tensor, ...], tuple[Tensor, ...]]:
        (query,) = self._split(self.query(nodes), 1)
        halves = 2 if self.pairwise else 1
        keys, values = self._split(self.key(nodes), halves), self._split(self.value(nodes), halves)
        return query * query.shape[-1] ** -0.5, keys, values

    def _split(self, projected: Tensor, parts: int) -> tuple[Tensor, ...]:
        """[B, N, N, parts × width] into parts of [B, heads, N, N, d]."""
        split = projected.unflatten(-1, (parts, self.heads, -1))
        return split.permute(3, 0, 4, 1, 2, 5).contiguous().unbind()

    def _attend(
        self,
        rows: slice,
        query: Tensor,
        keys: tuple[Tensor, ...],
        values: tuple[Tensor, ...],
        edges: Tensor,
    ) -> Tensor:
        *weights, own = self._weights(rows, query, keys, edges).split(edges.shape[1], dim=-1)
        return (
            einsum("bhijk,bhikd->bhijd", weights[0], values[0][:, :, rows])
            + einsum("bhijk,bhjkd->bhijd", weights[-1], values[-1])
            + own * sum(part[:, :, rows] for part in values)
        )

    def _weights(
        self, rows: slice, query: Tensor, keys: tuple[Tensor, ...], edges: Tensor
    ) -> Tensor:
        query = query[:, :, rows]
        # Adding minus infinity is several times faster than filling through a mask.
        barred = torch.where(edges, 0.0, -torch.inf).to(query.dtype)
        closed = barred[:, None, rows, None, :] + barred[:, None, None, :, :]
        to_ik = einsum("bhijd,bhikd->bhijk", query, keys[0][:, :, rows])
        to_jk = einsum("bhijd,bhjkd->bhijk", query, keys[-1])
        own_key = sum(part[:, :, rows] for part in keys)
        slots = [to_ik.add_(to_jk)] if self.pairwise else [to_ik, to_jk]
        scores = [slot.add_(closed) for slot in slots]
        scores.append((query * own_key).sum(dim=-1, keepdim=True).to(to_ik.dtype))
        return torch.cat(scores, dim=-1).softmax(dim=-1)
