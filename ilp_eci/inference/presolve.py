"""Settling the pairs that need no solver. Every rule here keeps an optimal solution."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ilp_eci.arrays import Floats, Ints, Mask
from ilp_eci.constraints import Program
from ilp_eci.groups import tied_groups


@dataclass(frozen=True)
class Remainder:
    """What is left of a program once the settled pairs are substituted into it."""

    links: Mask  # the pairs settled as links
    free: Mask  # the pairs not settled
    gain: Floats  # includes agreement with the settled pairs
    agreements: Ints  # [2, E], between free pairs
    disagreement_cost: float
    triangles: Ints  # [T, 3], that could still close
    requirements: list[Ints]  # not yet met

    def parts(self, size: int) -> Iterator["Remainder"]:
        """Remainders that share no row, each with about `size` free pairs where the rows allow."""
        if self.free.sum() <= size:
            yield self
            return
        rows = [self.agreements.T, self.triangles, *(pairs[None] for pairs in self.requirements)]
        # A settled pair ties nothing, so in each row a free one stands in for it.
        rows = [
            np.where(self.free[r], r, (r * self.free[r]).max(axis=1, keepdims=True)) for r in rows
        ]
        groups = tied_groups(len(self.free), rows)
        part_of = (np.bincount(groups, self.free).cumsum() // size)[groups]
        for part in np.unique(part_of[self.free]):
            own = self.free & (part_of == part)
            yield replace(
                self,
                free=own,
                agreements=self.agreements[:, own[self.agreements[0]]],
                triangles=self.triangles[own[self.triangles].any(axis=1)],
                requirements=[pairs for pairs in self.requirements if own[pairs].any()],
            )


def presolve(program: Program, triangles: Ints, on: Mask, off: Mask) -> Remainder:
    """Reduce the program in which equation 6 has only the given rows, and some pairs are known."""
    size, cost = len(program.pairs), program.disagreement_cost
    links, free = np.zeros(size, dtype=bool), np.ones(size, dtype=bool)
    gain, agreements = program.gain.copy(), program.agreements
    requirements = [requirement.pairs for requirement in program.requirements]
    off = off | program.forbidden
    while True:
        links |= on
        free &= ~(on | off)
        pull = cost * (on.astype(float) - off)
        gain += np.bincount(agreements.ravel(), pull[agreements[::-1]].ravel(), size)
        agreements = agreements[:, free[agreements].all(axis=0)]
        triangles = triangles[(free | links)[triangles].all(axis=1)]
        requirements = [pairs for pairs in requirements if not links[pairs].any()]

        # A pair cannot be settled in the direction that might break one of its rows.
        may_link, may_drop = free.copy(), free.copy()
        may_link[triangles] = False
        for pairs in requirements:
            may_drop[pairs] = False

        # Its gain decides a pair if all its neighbours together could not outweigh it.
        sway = cost * np.bincount(agreements.ravel(), minlength=size)
        on, off = may_link & (gain > sway), may_drop & (gain <= -sway)
        if not (on | off).any() and agreements.size:
            on, off = _unanimous(agreements, may_link & (gain > 0), may_drop & (gain <= 0))
        if not (on | off).any():
            return Remainder(links, free, gain, agreements, cost, triangles, requirements)


def _unanimous(agreements: Ints, wants_on: Mask, wants_off: Mask) -> tuple[Mask, Mask]:
    """The pairs whose whole connected group wants the same, so that agreement is free."""
    group = tied_groups(len(wants_on), [agreements.T])
    return np.bincount(group, ~wants_on)[group] == 0, np.bincount(group, ~wants_off)[group] == 0
