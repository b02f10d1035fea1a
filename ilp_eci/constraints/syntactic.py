"""Nominal subjects and advcl or xcomp verbs draw links (equations 9 and 10)."""

from ilp_eci.constraints.locality import charge_distance
from ilp_eci.constraints.program import Program
from ilp_eci.constraints.weights import Weights
from ilp_eci.options import FamilyName
from ilp_eci.structure import Structure


class SyntacticFamily:
    name = FamilyName.SYNTACTIC

    def apply(self, program: Program, structure: Structure, weights: Weights) -> None:
        ends = structure.pairs.ends_in(structure.syntactic)
        program.add_gain(self.name, "involves a subject or a dependent clause", weights.s * ends)
        charge_distance(program, structure, weights, self.name)
