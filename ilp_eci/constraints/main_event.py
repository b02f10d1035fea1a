"""Main events take part in many links, other events in few (equations 3 to 6)."""

import numpy as np

from ilp_eci.constraints.program import Program
from ilp_eci.constraints.weights import Weights
from ilp_eci.options import FamilyName
from ilp_eci.structure import Structure


class MainEventFamily:
    name = FamilyName.MAIN_EVENT

    def apply(self, program: Program, structure: Structure, weights: Weights) -> None:
        intra = structure.pairs.intra
        main_ends = structure.pairs.ends_in(structure.main)
        reward = np.where(intra, weights.m1, weights.m2)
        penalty = np.where(intra, weights.n1, weights.n2)
        program.add_gain(self.name, "involves a main event", reward * main_ends)
        program.add_gain(self.name, "involves no main event", -penalty * (main_ends == 0))
        program.intransitive = ~structure.main
