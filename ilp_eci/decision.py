"""From pair scores to links: replacement, then the ILP, and the reasons for each link."""

from dataclasses import dataclass, field

import numpy as np

from ilp_eci.constraints import Program, Weights, build_program
from ilp_eci.document import Document, Ints, Mask
from ilp_eci.errors import UsageError
from ilp_eci.inference import Status, solve
from ilp_eci.options import DEFAULT_TIME_LIMIT, FamilyName
from ilp_eci.replacement import replace_scores
from ilp_eci.scoring import PairScores
from ilp_eci.structure import Structure


@dataclass(frozen=True)
class Decider:
    families: tuple[FamilyName, ...] = tuple(FamilyName)
    weights: Weights = field(default_factory=Weights)
    replacement: bool = True
    time_limit: float = DEFAULT_TIME_LIMIT

    def __post_init__(self) -> None:
        if not self.time_limit > 0:
            raise UsageError(f"The time limit must be above 0 seconds, not {self.time_limit}.")

    def decide(self, local: PairScores, structure: Structure) -> "Decision":
        if self.replacement:
            scores, source = replace_scores(local, structure)
        else:
            scores, source = local, np.arange(len(structure.pairs))
        program = build_program(scores.link, structure, self.families, self.weights)
        solution = solve(program, self.time_limit)
        return Decision(solution.links, solution.status, scores, local, source, program)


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
            reasons += [
                f"{rule.family}: {rule.reason}"
                for rule in program.requirements
                if pair in rule.pairs
            ]
            found[pair] = tuple(reasons)
        return found

    def _replacement_reason(self, document: Document, pair: int) -> str:
        donor = self.source[pair]
        first, second = document.pairs.first[donor], document.pairs.second[donor]
        return (
            f"replacement {self.scores.link[pair]:.2f}: the score of '{document.quote(first)}' "
            f"and '{document.quote(second)}', which share a sentence"
        )
