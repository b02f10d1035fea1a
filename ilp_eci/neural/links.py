"""Link, direction and polarity from progressive reasoning over a frozen encoder's reading."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, normalize

from ilp_eci.arrays import Floats
from ilp_eci.example import Gold, Material
from ilp_eci.graph import Polarity
from ilp_eci.neural.embedding import WIDTH, PairEmbedding, word_scale
from ilp_eci.neural.ensemble import Ensemble, Network
from ilp_eci.neural.inputs import Batch, Inputs
from ilp_eci.neural.loop import Schedule, Workshop
from ilp_eci.neural.reasoning import Layout, ProgressiveReasoning
from ilp_eci.options import Ablation, NeuralSettings

MEMBERS = 4
SCHEDULE = Schedule(epochs=6, rate=1e-3, batch_size=1, weight_decay=0.05)
_HEADS = 4
_POSITIVE_WEIGHT = 2.0
_INTRA_WEIGHT = 3.0
_DEPTH_WEIGHTS = (0.3, 0.3, 0.1, 0.1, 1.0)


@dataclass(frozen=True)
class Lesson:
    """A run of mentions or, where only links inside a sentence are labelled, all sentences."""

    pieces: Sequence[Inputs]
    coreference: Floats  # per pair, from a network that has not seen this document
    gold: Gold

    def __len__(self) -> int:
        return len(self.coreference)


class LinkNetwork(Network):
    def __init__(
        self,
        shape: Sequence[int],
        same_stories: bool,
        ablations: Collection[Ablation] = (),
        intra_only: bool = False,
    ) -> None:
        super().__init__()
        blanking = 0.1 if same_stories else 0.3
        self.embedding = PairEmbedding(shape, word_scale(same_stories), blanking)
        self.chains = nn.Linear(6, WIDTH)
        self.both_ways = nn.Sequential(nn.GELU(), nn.Linear(WIDTH, 2 * WIDTH))
        self.reasoning = ProgressiveReasoning(
            WIDTH, _HEADS, ablations, residual=True, crosses=not intra_only
        )
        self.hint = nn.Linear(6, WIDTH)
        self.direction = nn.Linear(WIDTH, 1, bias=False)
        self.polarity = nn.Linear(WIDTH, len(Polarity))
        # Added in training for a generous corpus, so that its habit is put down to this.
        self.generosity = nn.Parameter(torch.randn(WIDTH) / 2)
        guided = Ablation.CAUSALITY_GUIDED_TRAINING not in ablations
        self.depth_weights = _DEPTH_WEIGHTS if guided else (0.0, 0.0, 0.0, 0.0, 1.0)

    def forward(
        self, batch: Batch, layout: Layout, coreference: Tensor, generous: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Logits: of a link at each depth [5, pairs], its direction, its polarity [pairs, 3]."""
        same = layout.square(coreference, coreference) + torch.diag_embed(layout.sentences >= 0)
        pairs = self.embedding(batch) + self.chains(_chain_measures(same, layout))
        if generous is not None:
            pairs = pairs + generous[layout.pairs[0], None] * self.generosity
        nodes = layout.square(*self.both_ways(pairs).chunk(2, dim=1))

        def hint(logits: Tensor) -> Tensor:
            return 3 * self.hint(_pooled(logits.sigmoid() * layout.intra, same, layout))

        nodes, logits = self.reasoning(nodes, layout, hint)
        onward, backward = layout.both_ways(nodes)
        forward = self.direction(onward - backward).squeeze(1)
        return logits, forward.float(), self.polarity(onward + backward).float()

    def loss(self, lessons: Sequence[Lesson]) -> Tensor:
        """Documents of unlike size go through apart, or most of the work would be padding."""
        groups = [list(alike) for _, alike in groupby(lessons, lambda x: len(x).bit_length() // 2)]
        return torch.stack([len(group) * self._loss(group) for group in groups]).sum() / len(
            lessons
        )

    def _loss(self, lessons: Sequence[Lesson]) -> Tensor:
        def labels(name: str, default: int = 0) -> Tensor:
            found = [(getattr(lesson.gold, name), len(lesson)) for lesson in lessons]
            arrays = [np.full(size, default) if given is None else given for given, size in found]
            return torch.from_numpy(np.concatenate(arrays)).float().to(self.device)

        inputs = [piece for lesson in lessons for piece in lesson.pieces]
        layout = Layout.of([each.sentences for each in inputs], self.device)
        coreference = torch.from_numpy(np.concatenate([lesson.coreference for lesson in lessons]))
        generous = torch.tensor(
            [lesson.gold.generous for lesson in lessons for _ in lesson.pieces], device=self.device
        )
        logits, forward, polarities = self(
            Batch(inputs, self.device), layout, coreference.to(self.device), generous
        )
        linked, direction, polarity = labels("linked"), labels("direction"), labels("polarity", -1)
        weights = torch.where(layout.intra[layout.pairs], _INTRA_WEIGHT, 1.0)
        link_loss = binary_cross_entropy_with_logits(
            logits,
            linked.expand_as(logits),
            weights * (1 - labels("unsure")) * logits.new_tensor(self.depth_weights)[:, None],
            pos_weight=logits.new_tensor(_POSITIVE_WEIGHT),
            reduction="sum",
        )
        direction_loss = binary_cross_entropy_with_logits(
            forward, (direction > 0).float(), weights * direction.abs(), reduction="sum"
        )
        polarity_loss = cross_entropy(polarities, polarity.long(), ignore_index=-1, reduction="sum")
        return (link_loss + direction_loss + _INTRA_WEIGHT * polarity_loss) / len(linked)


def _chain_measures(same: Tensor, layout: Layout) -> Tensor:
    """[pairs, 6]: how surely the two corefer, how often each recurs, and whether they meet."""
    sizes = same.sum(dim=2, keepdim=True).clamp(min=1).log().expand_as(same)
    meetings = same @ layout.intra.to(same) @ same
    alike = normalize(same, dim=2) @ normalize(same, dim=2).mT
    measures = [3 * same, 3 * alike, sizes, sizes.mT, meetings.log1p(), meetings.clamp(max=1)]
    return torch.stack(measures, dim=-1)[layout.pairs]


def _pooled(links: Tensor, same: Tensor, layout: Layout) -> Tensor:
    """[B, N, N, 6]: the links that other mentions of a pair's two events have in one sentence.

    This is score replacement, with soft chains and a gradient.
    """
    intra = layout.intra.to(same)
    sharp = same * same
    one_side = same @ links
    totals = [one_side @ same, sharp @ links @ sharp, one_side, one_side.mT]
    means = [totals[0] / (same @ intra @ same + 0.1), totals[1] / (sharp @ intra @ sharp + 0.1)]
    return torch.stack([*(total.log1p() for total in totals), *means], dim=-1)


class LinkModel(Ensemble):
    """Networks from several seeds, whose logits are averaged."""

    name = "links"
    network = LinkNetwork

    @classmethod
    def fit(
        cls,
        lessons: Sequence[Lesson],
        settings: NeuralSettings,
        material: Material,
        workshop: Workshop,
    ) -> "LinkModel":
        arguments = {
            "shape": lessons[0].pieces[0].shape if lessons else None,
            "same_stories": material.same_stories,
            "ablations": settings.ablations,
            "intra_only": material.intra_only,
        }
        courses = [lessons] * (settings.members or MEMBERS)
        return cls.train_on(courses, arguments, SCHEDULE.under(settings), workshop)

    @property
    def intra_only(self) -> bool:
        return self.arguments.get("intra_only", False)

    @torch.no_grad()
    def logits(self, inputs: Inputs, coreference: Floats) -> Floats:
        """[pairs, 5]: link, direction, and each polarity."""
        given = Batch([inputs], self.device), Layout.of([inputs.sentences], self.device)
        outputs = (member(*given, torch.from_numpy(coreference).to(self.device)) for member in self)
        logits = [torch.column_stack([links[-1], *rest]) for links, *rest in outputs]
        return torch.stack(logits).mean(dim=0).cpu().numpy()
