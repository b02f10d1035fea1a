"""Handing what presolve left to HiGHS, through PuLP 3 or 4."""

from enum import StrEnum
from time import monotonic

import numpy as np
import pulp
from highspy import HighsModelStatus

from ilp_eci.arrays import Mask
from ilp_eci.inference.presolve import Remainder

# Small parts go to the solver together, since a call has a cost of its own.
_PAIRS_IN_A_PART = 1000
# Writing a part out cannot be interrupted, and a larger one would take gigabytes.
_SECONDS_TO_WRITE_A_ROW = 2e-5
_MOST_ROWS = 300_000


class Status(StrEnum):
    OPTIMAL = "optimal"
    TIME_LIMIT = "time-limit"
    SOLVER_FAILED = "solver-failed"


def solve_remainder(remainder: Remainder, deadline: float) -> tuple[Mask, Status]:
    """All links, settled or solved. Unless the status is optimal, they may break rows."""
    links, status = remainder.links.copy(), Status.OPTIMAL
    for part in remainder.parts(_PAIRS_IN_A_PART) if remainder.free.any() else ():
        links[part.free], own = _solve_part(part, deadline)
        status = own if status is Status.OPTIMAL else status
    return links, status


def _solve_part(remainder: Remainder, deadline: float) -> tuple[Mask, Status]:
    links = remainder.gain[remainder.free] > 0
    rows = len(remainder.triangles) + remainder.agreements.shape[1]
    if monotonic() + rows * _SECONDS_TO_WRITE_A_ROW >= deadline or rows > _MOST_ROWS:
        return links, Status.TIME_LIMIT

    problem, variables = _formulate(remainder)
    # The relaxation is much quicker to solve, and nearly always whole already.
    for integer in False, True:
        seconds = max(deadline - monotonic(), 0)
        problem.solve(pulp.HiGHS(mip=integer, msg=False, timeLimit=seconds, gapRel=0, gapAbs=0))
        # PuLP 3 calls a time-out "Optimal" and PuLP 4 has other codes, so ask HiGHS itself.
        outcome = problem.solverModel.getModelStatus()
        if not problem.solverModel.getSolution().value_valid:
            break
        values = np.array([variable.varValue for variable in variables])
        links = values > 0.5
        if outcome != HighsModelStatus.kOptimal:
            break
        if np.allclose(values, links, atol=1e-5):
            return links, Status.OPTIMAL
    timed_out = outcome == HighsModelStatus.kTimeLimit
    return links, Status.TIME_LIMIT if timed_out else Status.SOLVER_FAILED


def _formulate(remainder: Remainder) -> tuple[pulp.LpProblem, list[pulp.LpVariable]]:
    problem = pulp.LpProblem("links", pulp.LpMaximize)
    x = {
        pair: problem.add_variable(f"x{pair}", 0, 1, pulp.LpInteger)
        for pair in np.flatnonzero(remainder.free).tolist()
    }
    # |a - b| = 2 max(a - b, 0) - a + b, which takes one row where the paper has two.
    cost, gain = remainder.disagreement_cost, remainder.gain.copy()
    np.add.at(gain, remainder.agreements[0], cost)
    np.add.at(gain, remainder.agreements[1], -cost)
    objective = [float(gain[pair]) * variable for pair, variable in x.items()]
    for number, (one, other) in enumerate(remainder.agreements.T.tolist()):
        excess = problem.add_variable(f"c{number}", 0, 1)
        problem += x[one] - x[other] - excess <= 0
        objective.append(-2 * cost * excess)
    for sides in remainder.triangles.tolist():
        problem += pulp.lpSum(x.get(pair, 1) for pair in sides) <= 2
    for pairs in remainder.requirements:
        problem += pulp.lpSum(x.get(pair, 0) for pair in pairs.tolist()) >= 1
    problem += pulp.lpSum(objective)
    return problem, list(x.values())
