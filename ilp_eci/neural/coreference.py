"""The probability that two mentions speak of one event."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from ilp_eci.annotate.coreference import from_gold
from ilp_eci.arrays import Floats, Mask
from ilp_eci.example import Example
from ilp_eci.neural.embedding import WIDTH, PairEmbedding, word_scale
from ilp_eci.neural.ensemble import Ensemble, Network
from ilp_eci.neural.inputs import Batch, Inputs
from ilp_eci.neural.loop import Schedule, Workshop

MEMBERS = 4
SCHEDULE = Schedule(epochs=10, rate=1e-3, batch_size=8, weight_decay=0.05)
_POSITIVE_WEIGHT = 2.0
_PAIRS_AT_ONCE = 5_000


@dataclass(frozen=True)
class _Lesson:
    inputs: Inputs
    coreferent: Mask

    def __len__(self) -> int:
        return len(self.coreferent)


class CoreferenceNetwork(Network):
    """It judges each pair alone: reasoning over triples did no better on held-out topics."""

    def __init__(self, shape: Sequence[int], same_stories: bool) -> None:
        super().__init__()
        self.embedding = PairEmbedding(shape, word_scale(same_stories))
        self.layers = nn.Sequential(
            nn.GELU(), nn.Linear(WIDTH, WIDTH), nn.GELU(), nn.Linear(WIDTH, 1)
        )

    def forward(self, batch: Batch) -> Tensor:
        return self.layers(self.embedding(batch)).squeeze(1).float()

    def loss(self, lessons: Sequence[_Lesson]) -> Tensor:
        logits = self(Batch([lesson.inputs for lesson in lessons], self.device))
        labels = torch.from_numpy(np.concatenate([each.coreferent for each in lessons])).to(logits)
        # A document's pairs grow as N², and what it has to teach as N.
        weights = np.concatenate([np.full(len(each), len(each) ** -0.5) for each in lessons])
        return binary_cross_entropy_with_logits(
            logits,
            labels,
            torch.from_numpy(weights).to(logits),
            pos_weight=logits.new_tensor(_POSITIVE_WEIGHT),
            reduction="sum",
        ) / len(lessons)


class CoreferenceModel(Ensemble):
    """Networks that each left out a part of the training data."""

    name = "coreference"
    network = CoreferenceNetwork

    @classmethod
    def fit(
        cls,
        examples: Sequence[Example],
        inputs: Sequence[Inputs],
        parts: Sequence[int | None],
        same_stories: bool,
        workshop: Workshop,
    ) -> "CoreferenceModel":
        """Member m does not see the examples whose part is m."""
        courses: list[list[_Lesson]] = [[] for _ in range(MEMBERS)]
        for example, each, part in zip(examples, inputs, parts, strict=True):
            pairs, chains = example.document.pairs, from_gold(example).chains
            for member, course in enumerate(courses):
                if member != part and len(pairs):
                    course.append(_Lesson(each, chains[pairs.first] == chains[pairs.second]))
        arguments = {"shape": inputs[0].shape, "same_stories": same_stories}
        return cls.train_on(courses, arguments, SCHEDULE, workshop)

    @torch.no_grad()
    def probability(self, inputs: Inputs, member: int | None = None) -> Floats:
        """Per pair: from all members, or from one."""
        members = list(self) if member is None else [self[member]]
        found = np.zeros(len(inputs.ends), dtype=np.float32)
        for start in range(0, len(found), _PAIRS_AT_ONCE):
            pairs = np.arange(start, min(start + _PAIRS_AT_ONCE, len(found)))
            batch = Batch([inputs.of_pairs(pairs)], self.device)
            logits = torch.stack([each(batch) for each in members]).mean(dim=0)
            found[pairs] = logits.sigmoid().cpu().numpy()
        return found
