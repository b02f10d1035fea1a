"""One document's ILP, with one binary x for each unordered pair of mentions.

The paper's count and slack variables equal their sums at the optimum, so they appear here
folded into the gain of each pair.
"""

from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ilp_eci.arrays import Floats, Ints, Mask
from ilp_eci.pairs import Pairs


def exact(gain: Floats) -> Floats:
    """A gain that should be 0 must not come out above or below it by the order of a sum."""
    return gain.round(12)


@dataclass(frozen=True)
class Term:
    family: str
    reason: str
    gain: Floats  # per pair


@dataclass(frozen=True)
class Requirement:
    family: str
    reason: str
    pairs: Ints  # at least one of them is a link


class Program:
    """Families add to a program; once it has been read, it does not change.

    A requirement outranks every prohibition. Linking all required pairs and no others is
    therefore always a solution, and no program is infeasible.
    """

    def __init__(self, pairs: Pairs, scores: Floats) -> None:
        self.pairs = pairs
        self.scores = np.asarray(scores, dtype=np.float64)
        self.terms: list[Term] = []
        self.requirements: list[Requirement] = []
        # Pairs that may not be links.
        self.prohibited: Mask = np.zeros(len(pairs), dtype=bool)
        # Mentions of which no three may all be linked.
        self.intransitive: Mask = np.zeros(pairs.mention_count, dtype=bool)
        # [2, E]: each column is two pairs, which pay `disagreement_cost` if only one is a link.
        self.agreements: Ints = np.zeros((2, 0), dtype=np.int64)
        self.disagreement_cost = 0.0
        # Pairs that have paid for their distance, a charge that two families share.
        self.distance_charged: Mask = np.zeros(len(pairs), dtype=bool)

    def add_gain(self, family: str, reason: str, gain: Floats) -> None:
        """`gain` has a value for each pair: what a link there earns, or if negative, pays."""
        self.terms.append(Term(family, reason, np.broadcast_to(gain, len(self.pairs))))

    def require_one(self, family: str, reason: str, pairs: Ints) -> None:
        if len(pairs):
            self.requirements.append(Requirement(family, reason, pairs))

    @cached_property
    def gain(self) -> Floats:
        """Equation 1 makes a link worth p, and its absence 1 - p: a gain of 2p - 1."""
        return exact(sum((term.gain for term in self.terms), start=2 * self.scores - 1))

    @cached_property
    def in_requirement(self) -> Mask:
        found = np.zeros(len(self.pairs), dtype=bool)
        for requirement in self.requirements:
            found[requirement.pairs] = True
        return found

    @cached_property
    def forbidden(self) -> Mask:
        return self.prohibited & ~self.in_requirement

    @property
    def ties(self) -> list[Ints]:
        """The rows that tie pairs together, but for equation 6: arrays of [rows, pairs in each]."""
        return [self.agreements.T, *(rule.pairs[None] for rule in self.requirements)]

    def reweighted(self, gain: Floats, disagreement_cost: float) -> "Program":
        """The same rules under another objective."""
        program = copy(self)
        program.gain, program.disagreement_cost = exact(gain), disagreement_cost
        return program

    def part(self, pairs: Ints) -> "Program":
        """The program of some pairs, in rising order, which no rule ties to the others."""
        place = np.full(len(self.pairs), -1)
        place[pairs] = np.arange(len(pairs))
        part = Program(self.pairs.subset(pairs), self.scores[pairs])
        part.gain, part.prohibited = self.gain[pairs], self.prohibited[pairs]
        part.intransitive, part.disagreement_cost = self.intransitive, self.disagreement_cost
        part.agreements = place[self.agreements[:, place[self.agreements[0]] >= 0]]
        part.requirements = [
            replace(rule, pairs=place[rule.pairs])
            for rule in self.requirements
            if place[rule.pairs[0]] >= 0
        ]
        return part

    def objective(self, links: Mask) -> float:
        """Equation 2, less its constant: choosing no links is worth 0."""
        one, other = links[self.agreements]
        return float(self.gain[links].sum() - self.disagreement_cost * (one != other).sum())

    def unmet_requirements(self, links: Mask) -> list[Requirement]:
        return [rule for rule in self.requirements if not links[rule.pairs].any()]

    def triangles(self, links: Mask) -> Ints:
        """[T, 3]: the triples of links that break equation 6."""
        exposed = np.flatnonzero(links & (self.pairs.ends_in(self.intransitive) == 2))
        found = exposed[self.pairs.subset(exposed).triangles()]
        return found[~self.in_requirement[found].all(axis=1)]

    def allows(self, links: Mask) -> bool:
        return not (
            (links & self.forbidden).any()
            or self.unmet_requirements(links)
            or len(self.triangles(links))
        )
