"""PPAT's attention as the paper writes it: the oracles for the fast form."""

from itertools import permutations

import torch


def whole(layer, linear):
    """W_k or W_v for a chain's two nodes side by side."""
    return torch.cat(linear.weight.chunk(2), dim=1) if layer.pairwise else linear.weight


def by_loop(layer, nodes, edges):
    """Equations 6 to 9 with the self term, for one document. The diagonal is left at zero."""
    size = len(nodes)
    result = nodes.new_zeros(size, size, layer.output.out_features)
    for i, j in permutations(range(size), 2):
        thirds = [k for k in range(size) if k not in (i, j) and edges[i, k] and edges[j, k]]
        if layer.pairwise:
            premises = [torch.cat([nodes[i, k], nodes[j, k]]) for k in thirds]
            premises.append(torch.cat([nodes[i, j], nodes[i, j]]))
        else:
            premises = [nodes[end, k] for k in thirds for end in (i, j)] + [nodes[i, j]]
        keys = torch.stack(premises) @ whole(layer, layer.key).T
        values = torch.stack(premises) @ whole(layer, layer.value).T
        parts = (
            each.chunk(layer.heads, dim=-1) for each in (layer.query(nodes[i, j]), keys, values)
        )
        heads = [(k @ q / len(q) ** 0.5).softmax(dim=0) @ v for q, k, v in zip(*parts, strict=True)]
        result[i, j] = layer.output(torch.cat(heads))
    return result


def dense_masks(edges):
    """[N², N²] each: where node (i, j) meets its premises (i, k) and (j, k), and itself."""
    size = len(edges)
    i, j, k = (edges[:, None, :] & edges[None, :, :]).nonzero().unbind(dim=1)
    own = torch.arange(size * size)
    rows = torch.cat([i * size + j, own])
    return rows, torch.cat([i * size + k, own]), torch.cat([j * size + k, own])


def by_dense_scores(layer, nodes, masks):
    """Algorithm 1's way: score every node against every node, N² × N², and mask the scores."""
    size, (rows, first, second) = len(nodes), masks
    flat = nodes.flatten(end_dim=1)

    def heads(projected):
        return projected.unflatten(1, (layer.heads, -1)).transpose(0, 1)

    query = heads(layer.query(flat))
    keys, values = (
        [heads(h) for h in part(flat).chunk(2, dim=1)] for part in (layer.key, layer.value)
    )
    to_first, to_second = (query @ key.mT / query.shape[-1] ** 0.5 for key in keys)
    scores = torch.full_like(to_first, -torch.inf)
    scores[:, rows, first] = to_first[:, rows, first] + to_second[:, rows, second]
    on_first = scores.softmax(dim=-1)
    on_second = torch.zeros_like(on_first)
    on_second[:, rows, second] = on_first[:, rows, first]
    attended = on_first @ values[0] + on_second @ values[1]
    return layer.output(attended.transpose(0, 1).flatten(start_dim=1)).unflatten(0, (size, size))
