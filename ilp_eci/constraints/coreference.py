"""An event does not cause itself, and its mentions share their links (equations 13 to 15)."""

import numpy as np

from ilp_eci.constraints.program import Program
from ilp_eci.constraints.weights import Weights
from ilp_eci.options import FamilyName
from ilp_eci.structure import Structure

# Each tie has a row for every third mention. Past this many, only neighbours in a chain are tied.
_MOST_TIED = 2000


class CoreferenceFamily:
    name = FamilyName.COREFERENCE

    def apply(self, program: Program, structure: Structure, weights: Weights) -> None:
        pairs, coreferent = structure.pairs, structure.coreferent
        program.add_gain(self.name, "both are mentions of one event", -(1 - weights.c) * coreferent)
        # For each i ≡ j and third mention k, c1 + c2 is |x_ik - x_jk|.
        same = np.stack([pairs.first[coreferent], pairs.second[coreferent]])
        if same.shape[1] > _MOST_TIED:
            order = np.argsort(structure.chains, kind="stable").argsort()
            same = same[:, order[same[1]] - order[same[0]] == 1]
        place, third = pairs.partners(same[0])
        sides = pairs.number(same[:, place], third)
        program.agreements = sides[:, (sides >= 0).all(axis=0)]
        program.disagreement_cost = weights.c
