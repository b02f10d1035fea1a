"""One program's optimum at every point of a grid of weights, with few calls to the solver.

Only the objective depends on the weights, and it is linear in them. So:
- the program falls into parts, and each part depends on a few of the weights;
- a small part is solved for all settings at once, by enumeration;
- if two settings have the same optimum, so has every setting between them.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cache
from math import prod
from typing import Any

import numpy as np

from ilp_eci.arrays import Floats, Ints, Mask
from ilp_eci.constraints import Program, Weights
from ilp_eci.constraints.program import exact
from ilp_eci.groups import by_group, tied_groups
from ilp_eci.inference.search import solve
from ilp_eci.inference.solver import Status

# For each weight, in the order of `Weights`, its values in rising order.
Grid = tuple[tuple[float, ...], ...]

_ENUMERATE_UP_TO = 9
# On a larger grid, it pays to fix one weight and look for smaller parts.
_MOST_SETTINGS_UNSPLIT = 36


@dataclass(frozen=True)
class Sweep:
    program: Program  # gives the rules
    gains: Floats  # [9, pairs]: with all weights at 0, then per unit of each
    costs: Floats  # [9]: likewise, of a disagreement
    tallies: Ints  # [pairs, K]: what a link there adds to each of K counts
    time_limit: float

    @classmethod
    def of(cls, build: Callable[[Weights], Program], tallies: Ints, time_limit: float) -> "Sweep":
        size = len(fields(Weights))
        programs = [build(Weights(*unit)) for unit in np.eye(1 + size, size, k=-1).tolist()]
        gains = np.array([program.gain for program in programs])
        costs = np.array([program.disagreement_cost for program in programs], dtype=float)
        gains[1:], costs[1:] = (gains[1:] - gains[0]).round(9), costs[1:] - costs[0]
        return cls(programs[0], gains, costs, tallies, time_limit)

    @property
    def identity(self) -> list[object]:
        """All that decides the counts, for a fingerprint."""
        program = self.program
        rules = [program.prohibited, program.intransitive, program.agreements, program.requirements]
        pairs = [program.pairs.first, program.pairs.second]
        return [self.gains, self.costs, self.tallies, self.time_limit, *rules, *pairs]

    def count(self, grid: Grid) -> Ints:
        """[*grid, K + 1]: the tallies, and last the parts whose solve was not proven optimal.

        An axis that makes no difference has length 1.
        """
        grid = self._relevant(grid)
        points = _points(grid)
        alone, certain, parts = self._divide(grid)
        total = (exact(points @ self.gains[:, alone]) > 0) @ self.tallies[alone]
        total = _padded(total + self.tallies[certain].sum(axis=0))
        for pairs in parts:
            part = Sweep(
                self.program.part(pairs),
                self.gains[:, pairs],
                self.costs,
                self.tallies[pairs],
                self.time_limit,
            )
            total = total + part._count_whole(part._relevant(grid))
        return total

    def _relevant(self, grid: Grid) -> Grid:
        matters = self.gains.any(axis=1) | (self.costs != 0) & bool(self.program.agreements.size)
        return tuple(axis if m else axis[:1] for axis, m in zip(grid, matters[1:], strict=True))

    def _divide(self, grid: Grid) -> tuple[Mask, Mask, list[Ints]]:
        """The pairs that no rule touches, those that are always links, and the other parts."""
        program, size = self.program, len(self.program.pairs)
        extremes = np.array([(1, 1), *((axis[0], axis[-1]) for axis in grid)]).T
        terms = extremes[:, :, None] * self.gains
        least, most = exact(terms.min(axis=0).sum(axis=0)), exact(terms.max(axis=0).sum(axis=0))
        cost = (extremes * self.costs).max(axis=0).sum()
        sway = cost * np.bincount(program.agreements.ravel(), minlength=size)

        def anywhere(groups: Ints, pairs: Mask) -> Mask:
            return (np.bincount(groups, pairs) > 0)[groups]

        ties = program.ties
        wanted = ((most > 0) & ~program.forbidden) | program.in_requirement
        live = anywhere(tied_groups(size, ties), wanted)
        possible = live & ~program.forbidden & ((most + sway > 0) | program.in_requirement)
        triangles = program.triangles(possible)
        groups = tied_groups(size, [*ties, triangles])

        alone = live & (np.bincount(groups)[groups] == 1) & ~program.in_requirement
        doubtful = (least <= 0) | program.forbidden
        doubtful[triangles] = True
        certain = live & ~alone & ~anywhere(groups, doubtful)
        rest = np.flatnonzero(live & ~alone & ~certain)
        return alone, certain, by_group(rest, groups[rest])

    def _count_whole(self, grid: Grid) -> Ints:
        if len(self.tallies) <= _ENUMERATE_UP_TO:
            return self._enumerate(grid)
        if prod(map(len, grid)) <= _MOST_SETTINGS_UNSPLIT:
            return self._solve_each(grid)
        axis = int(np.argmax(self._influence(grid)))
        slabs = [self.count((*grid[:axis], (value,), *grid[axis + 1 :])) for value in grid[axis]]
        return np.concatenate(np.broadcast_arrays(*slabs), axis=axis)

    def _influence(self, grid: Grid) -> Floats:
        per_unit = abs(self.gains).sum(axis=1) + self.costs * self.program.agreements.size
        return per_unit[1:] * [axis[-1] - axis[0] for axis in grid]

    def _enumerate(self, grid: Grid) -> Ints:
        program, links = self.program, _labellings(len(self.tallies))
        triangles = program.triangles(~program.forbidden)
        allowed = ~links[:, program.forbidden].any(axis=1)
        allowed &= (links[:, triangles].sum(axis=2) < 3).all(axis=1)
        for rule in program.requirements:
            allowed &= links[:, rule.pairs].any(axis=1)
        links = links[allowed]
        disagreements = np.not_equal(*(links[:, side] for side in program.agreements)).sum(axis=1)
        worth = self.gains @ links.T - np.outer(self.costs, disagreements)
        return _padded(links @ self.tallies)[(_points(grid) @ worth).round(9).argmax(axis=-1)]

    def _solve_each(self, grid: Grid) -> Ints:
        points = _points(grid)
        shape = points.shape[:-1]
        answers: dict[tuple[bytes, Status], int] = {}
        counts: list[list[int]] = []
        found = np.full(shape, -1)
        for point in _outside_in(shape):
            found[point] = _answer_around(found, point)
            if found[point] < 0:
                weights = points[point]
                program = self.program.reweighted(weights @ self.gains, weights @ self.costs)
                solution = solve(program, self.time_limit)
                key = solution.links.tobytes(), solution.status
                found[point] = answers.setdefault(key, len(answers))
                if len(answers) > len(counts):
                    counts.append([*solution.links @ self.tallies, key[1] is not Status.OPTIMAL])
        return np.array(counts)[found]


def count_task(task: tuple[Sweep, Grid]) -> Ints:
    return task[0].count(task[1]).astype(np.int32)


def _points(grid: Grid) -> Floats:
    """[*grid, 9]: a 1, then the weights."""
    points = np.ones((*map(len, grid), 1 + len(grid)))
    for number, values in enumerate(np.ix_(*grid), start=1):
        points[..., number] = values
    return points


def _padded(counts: Ints) -> Ints:
    return np.concatenate([counts, np.zeros_like(counts, shape=(*counts.shape[:-1], 1))], axis=-1)


@cache
def _labellings(size: int) -> Mask:
    """[2 ** size, size], those with fewer links first, so that a tie leaves a link out."""
    links = (np.arange(2**size)[:, None] >> np.arange(size) & 1).astype(bool)
    return links[np.argsort(links.sum(axis=1), kind="stable")]


@cache
def _outside_in(shape: tuple[int, ...]) -> list[tuple[int, ...]]:
    """The corners first, then the middles, so that a point comes after those around it."""

    def depth(point: tuple[int, ...]) -> int:
        inner = [(index, n) for index, n in zip(point, shape, strict=True) if 0 < index < n - 1]
        return sum(1 if index == n // 2 else 2 for index, n in inner)

    return sorted(np.ndindex(shape), key=depth)


def _answer_around(found: Ints, point: tuple[int, ...]) -> int:
    """The answer that stands on both sides of a point, along any axis; or else -1."""
    for axis, index in enumerate(point):
        if 0 < index < found.shape[axis] - 1:
            along: Any = (*point[:axis], slice(None), *point[axis + 1 :])
            line = found[along].tolist()
            if common := set(line[:index]) & set(line[index + 1 :]) - {-1}:
                return min(common)
    return -1
