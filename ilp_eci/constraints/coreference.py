"""An event does not cause itself, and its mentions share their links (equations 13 to 15)."""

import numpy as np

from ilp_eci.constraints.program import Program
from ilp_eci.constraints.weights import Weights
from ilp_eci.options import FamilyName
from ilp_eci.structure import Structure


class CoreferenceFamily:
    name = FamilyName.COREFERENCE

    def apply(self, program: Program, structure: Structure, weights: Weights) -> None:
        pairs, coreferent = structure.pairs, structure.coreferent
        program.add_gain(self.name, "both are mentions of one event", -(1 - weights.c) * coreferent)
        # For each i ≡ j and third mention k, c1 + c2 is |x_ik - x_jk|.
        same = np.stack([pairs.first[coreferent], pairs.second[coreferent]])
        place, third = pairs.partners(same[0])
        sides = pairs.number(same[:, place], third)
        program.agreements = sides[:, (sides >= 0).all(axis=0)]
        program.disagreement_cost = weights.c
