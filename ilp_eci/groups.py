"""Dividing items into groups that nothing ties to each other."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ilp_eci.arrays import Ints


def tied_groups(size: int, rows: Iterable[Ints]) -> Ints:
    """A group number for each item. Each row of each [R, k] array ties its items together."""
    edges = [np.stack([each[:, :-1].ravel(), each[:, 1:].ravel()]) for each in rows]
    ends = np.concatenate(edges, axis=1)
    graph = coo_array((np.ones(ends.shape[1], dtype=bool), tuple(ends)), shape=(size, size))
    return connected_components(graph, directed=False)[1]


def by_group(items: Ints, groups: Ints) -> list[Ints]:
    """The items of each group that has any, in their own order. `groups` has each item's."""
    order = np.argsort(groups, kind="stable")
    return np.split(items[order], np.flatnonzero(np.diff(groups[order])) + 1) if len(items) else []
