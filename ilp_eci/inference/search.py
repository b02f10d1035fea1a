"""The outer loop: equation 6 is cubic, so its rows are added only as they are broken."""

from dataclasses import dataclass
from time import monotonic

import numpy as np

from ilp_eci.arrays import Mask
from ilp_eci.constraints import Program
from ilp_eci.groups import tied_groups
from ilp_eci.inference.presolve import presolve
from ilp_eci.inference.solver import Status, solve_remainder
from ilp_eci.options import DEFAULT_TIME_LIMIT


@dataclass(frozen=True)
class Solution:
    links: Mask  # per pair; they obey every rule, whatever the status
    status: Status


def solve(program: Program, time_limit: float = DEFAULT_TIME_LIMIT) -> Solution:
    deadline = monotonic() + time_limit
    # The pairs that gain are a good guess at the answer, and their rows usually save a round.
    rows = program.triangles((program.gain > 0) & ~program.forbidden)
    links, is_open = (
        np.zeros(len(program.pairs), dtype=bool),
        np.ones(len(program.pairs), dtype=bool),
    )
    while True:
        remainder = presolve(program, rows, links & ~is_open, ~links & ~is_open)
        links, status = solve_remainder(remainder, deadline)
        broken = program.triangles(links)
        extended = np.unique(np.vstack([rows, broken]), axis=0) if len(broken) else rows
        if status is not Status.OPTIMAL or len(extended) == len(rows):
            break
        rows = extended
        # What no row ties to the new ones keeps its answer.
        groups = tied_groups(len(links), [*program.ties, rows])
        is_open = np.isin(groups, groups[broken])
    if program.allows(links):
        return Solution(links, status)
    failure = Status.SOLVER_FAILED if status is Status.OPTIMAL else status
    return Solution(_repair(program, links), failure)


def _repair(program: Program, links: Mask) -> Mask:
    """A nearby set of links that obeys every rule."""
    links = links & ~program.forbidden
    for requirement in program.unmet_requirements(links):
        links[requirement.pairs[program.gain[requirement.pairs].argmax()]] = True
    worth = np.where(program.in_requirement, np.inf, program.gain)
    for sides in program.triangles(links):
        if links[sides].all():
            links[sides[worth[sides].argmin()]] = False
    return links
