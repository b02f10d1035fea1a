"""The five constraint families of Gao et al. (2019), section 5. docs/ilp.md gives the reading."""

from collections.abc import Iterable

from ilp_eci.constraints import coreference, discourse, locality, main_event, syntactic
from ilp_eci.constraints.program import Program
from ilp_eci.constraints.weights import Weights
from ilp_eci.document import Floats
from ilp_eci.options import FamilyName
from ilp_eci.structure import Structure

__all__ = ["Program", "Weights", "build_program"]

_FAMILIES = {
    FamilyName.MAIN_EVENT: main_event.apply,
    FamilyName.LOCALITY: locality.apply,
    FamilyName.SYNTACTIC: syntactic.apply,
    FamilyName.DISCOURSE: discourse.apply,
    FamilyName.COREFERENCE: coreference.apply,
}


def build_program(
    scores: Floats, structure: Structure, families: Iterable[FamilyName], weights: Weights
) -> Program:
    """Equation 2: the pair scores, with each chosen family added."""
    program = Program(structure.pairs, scores)
    for family in families:
        _FAMILIES[family](program, structure, weights)
    return program
