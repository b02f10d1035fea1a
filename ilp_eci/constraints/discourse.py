"""Contingency requires a link, comparison forbids one, time favours one (equations 11 and 12)."""

import numpy as np

from ilp_eci.constraints.program import Program
from ilp_eci.constraints.weights import Weights
from ilp_eci.options import FamilyName
from ilp_eci.structure import Sense, Structure


class DiscourseFamily:
    name = FamilyName.DISCOURSE

    def apply(self, program: Program, structure: Structure, weights: Weights) -> None:
        temporal = np.zeros(len(structure.pairs))
        for relation in structure.relations:
            spanning = structure.pairs.between(relation.arg1, relation.arg2)
            match relation.sense:
                case Sense.CAUSE | Sense.CONDITION:
                    program.require_one(
                        self.name, f"'{relation.connective}' requires a link", spanning
                    )
                case Sense.COMPARISON:
                    program.prohibited[spanning] = True
                case Sense.TEMPORAL:
                    temporal[spanning] += weights.t
        program.add_gain(self.name, "a temporal connective joins the clauses", temporal)
