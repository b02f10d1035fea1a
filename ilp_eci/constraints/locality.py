"""The first sentence draws links, and distance costs (equations 7 and 8)."""

from ilp_eci.constraints.program import Program
from ilp_eci.constraints.weights import Weights
from ilp_eci.options import FamilyName
from ilp_eci.structure import Structure


class LocalityFamily:
    name = FamilyName.LOCALITY

    def apply(self, program: Program, structure: Structure, weights: Weights) -> None:
        opening_ends = structure.pairs.ends_in(structure.opening)
        program.add_gain(self.name, "involves the first sentence", weights.f * opening_ends)
        charge_distance(program, structure, weights, self.name)


def charge_distance(program: Program, structure: Structure, weights: Weights, family: str) -> None:
    """Equations 8b and 10b: a pair that cannot be mapped into one sentence pays, once."""
    due = ~structure.mappable & ~program.distance_charged
    cost = weights.f * structure.pairs.distance * due
    program.add_gain(family, "the events never share a sentence", -cost)
    program.distance_charged |= due
