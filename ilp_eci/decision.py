"""From pair scores to links: replacement, then the ILP, and the reasons for each link."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from ilp_eci.arrays import Ints, Mask
from ilp_eci.constraints import Family, Program, Weights, build_program
from ilp_eci.document import Document
from ilp_eci.errors import UsageError
from ilp_eci.inference import Status, solve
from ilp_eci.options import DEFAULT_TIME_LIMIT, FamilyName
from ilp_eci.replacement import replace_scores
from ilp_eci.scoring import PairScores
from ilp_eci.structure import Structure

_TIE_BREAK = 1e-3
_EVENTS_IN_A_TIME_LIMIT = 1000


@dataclass(frozen=True)
class Decider:
    families: tuple[FamilyName | Family, ...] = tuple(FamilyName)
    weights: Weights = field(default_factory=Weights)
    replacement: bool = True
    time_limit: float = DEFAULT_TIME_LIMIT

    def __post_init__(self) -> None:
        if not self.time_limit > 0:
            raise UsageError(f"The time limit must be above 0 seconds, not {self.time_limit}.")

    def decide(self, local: PairScores, structure: Structure) -> "Decision":
        scores, source = self.replaced(local, structure)
        program = self.program(scores, local, structure)
        allowances = max(len(structure.chains) / _EVENTS_IN_A_TIME_LIMIT, 1)
        solution = solve(program, self.time_limit * allowances)
        return Decision(solution.links, solution.status, scores, local, source, program)

    def replaced(self, local: PairScores, structure: Structure) -> tuple[PairScores, Ints]:
        if self.replacement:
            return replace_scores(local, structure)
        return local, np.arange(len(structure.pairs))

    def program(self, scores: PairScores, local: PairScores, structure: Structure) -> Program:
        """Replacement gives many pairs one score. Their own scores break the ties among them."""
        link = scores.link.astype(np.float64)
        link -= _TIE_BREAK * (link - local.link)
        return build_program(link, structure, self.families, self.weights)


@dataclass(frozen=True)
class Decision:
    links: Mask
    status: Status
    scores: PairScores  # after replacement
    local: PairScores
    source: Ints  # the pair that each pair's score came from
    program: Program

    @property
    def forward(self) -> Mask:
        return self.scores.forward >= 0.5

    def reasons(self, document: Document) -> dict[int, tuple[str, ...]]:
        """Why each link is there, by pair. Signed figures are terms of the objective."""
        program = self.program
        votes = np.where(self.links, 1, -1)[program.agreements[::-1]]
        support = np.bincount(program.agreements.ravel(), votes.ravel(), len(self.links))
        required = defaultdict(list)
        for rule in program.requirements:
            for pair in rule.pairs[self.links[rule.pairs]].tolist():
                required[pair].append(f"{rule.family}: {rule.reason}")
        found = {}
        for pair in np.flatnonzero(self.links).tolist():
            reasons = [f"local score {self.local.link[pair]:.2f}"]
            if self.source[pair] != pair:
                reasons.append(self._replacement_reason(document, pair))
            moves = [(term.family, term.gain[pair], term.reason) for term in program.terms]
            agreement = "agrees" if support[pair] > 0 else "disagrees"
            moves.append(
                (
                    FamilyName.COREFERENCE,
                    program.disagreement_cost * support[pair],
                    f"{agreement} with other mentions of these events",
                )
            )
            reasons += [f"{family} {gain:+.2f}: {why}" for family, gain, why in moves if gain]
            found[pair] = (*reasons, *required[pair])
        return found

    def _replacement_reason(self, document: Document, pair: int) -> str:
        donor = self.source[pair]
        first, second = document.pairs.first[donor], document.pairs.second[donor]
        return (
            f"replacement {self.scores.link[pair]:.2f}: the score of '{document.quote(first)}' "
            f"and '{document.quote(second)}', which share a sentence"
        )
