"""Precision, recall and F1, from counts that are pooled over documents and folds."""

from dataclasses import dataclass, field

from ilp_eci.arrays import Mask
from ilp_eci.example import Example


@dataclass(frozen=True)
class Counts:
    correct: int = 0
    predicted: int = 0
    gold: int = 0

    @classmethod
    def of(cls, predicted: Mask, gold: Mask, out_of_reach: int = 0) -> "Counts":
        return cls(
            int((predicted & gold).sum()), int(predicted.sum()), int(gold.sum()) + out_of_reach
        )

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.correct + other.correct, self.predicted + other.predicted, self.gold + other.gold
        )

    @property
    def precision(self) -> float:
        return 100 * self.correct / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return 100 * self.correct / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 200 * self.correct / max(self.predicted + self.gold, 1)

    def __str__(self) -> str:
        return f"{self.precision:.1f}/{self.recall:.1f}/{self.f1:.1f}"

    def to_dict(self) -> dict[str, float]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1, **vars(self)}


@dataclass(frozen=True)
class Metrics:
    intra: Counts = field(default_factory=Counts)
    cross: Counts = field(default_factory=Counts)
    directed: Counts = field(default_factory=Counts)

    @classmethod
    def of(cls, example: Example, links: Mask, forward: Mask) -> "Metrics":
        """A wrong direction is both a false positive and a miss. Unlabelled ones accept either."""
        gold, within = example.gold, example.document.pairs.intra
        links = links & gold.labelled
        intra = Counts.of(links & within, gold.linked & within, gold.excluded_intra)
        cross = Counts.of(links & ~within, gold.linked & ~within, gold.excluded_cross)
        right_way = (gold.direction == 0) | (forward == (gold.direction > 0))
        overall = intra + cross
        directed = int((links & gold.linked & right_way).sum())
        return cls(intra, cross, Counts(directed, overall.predicted, overall.gold))

    def __add__(self, other: "Metrics") -> "Metrics":
        return Metrics(
            self.intra + other.intra, self.cross + other.cross, self.directed + other.directed
        )

    @property
    def overall(self) -> Counts:
        return self.intra + self.cross

    def rows(self, intra_only: bool = False) -> dict[str, Counts]:
        names = ["intra", "directed"] if intra_only else ["intra", "cross", "overall", "directed"]
        return {name: getattr(self, name) for name in names}
