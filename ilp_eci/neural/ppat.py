"""PPAT as published: a fine-tuned encoder under progressive reasoning."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from math import gcd
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from scipy.special import expit
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence

from ilp_eci.arrays import Floats
from ilp_eci.document import Document
from ilp_eci.example import Example, Material
from ilp_eci.neural.device import mixed_precision
from ilp_eci.neural.loop import Schedule, Training, Workshop
from ilp_eci.neural.markers import MarkedEncoder, Window
from ilp_eci.neural.pretrained import load_pretrained, quiet
from ilp_eci.neural.reasoning import Layout, ProgressiveReasoning
from ilp_eci.neural.spans import averaged, spans_of
from ilp_eci.options import Ablation, NeuralSettings
from ilp_eci.scoring import NO_PAIRS, PairScores

SCHEDULE = Schedule(epochs=128, rate=1e-5, batch_size=1, weight_decay=0.01)
GPU_BATCH_SIZE = 4

# The paper reasons over a whole document. Past this many mentions, that takes gigabytes.
_WHOLE_UP_TO = 150
_FOCUS = 2
_POSITIVE_WEIGHTS = {"intra": 5.0, "cross": 8.0}
_DEPTH_WEIGHTS = (2.0, 6.0, 0.1, 0.3, 1.0)


@dataclass(frozen=True)
class Marked:
    document: Document
    windows: list[Window]


class PpatScorer(nn.Module):
    def __init__(
        self,
        encoder: MarkedEncoder,
        width: int | None,
        ablations: Collection[Ablation],
        intra_only: bool = False,
    ) -> None:
        super().__init__()
        self.encoder, self.width, self.ablations = encoder, width, tuple(ablations)
        self.intra_only = intra_only
        hidden = encoder.model.config.hidden_size
        self.narrow = nn.Linear(6 * hidden, width) if width else nn.Identity()
        width = width or 6 * hidden
        # 48 heads of 96 for BERT-base.
        heads = gcd(width, max(width // 96, 1))
        self.reasoning = ProgressiveReasoning(width, heads, ablations, residual=False)
        self.direction = nn.Linear(width, 1, bias=False)

    @classmethod
    def fit(
        cls,
        material: Material,
        encoder_name: str,
        settings: NeuralSettings,
        workshop: Workshop,
    ) -> "PpatScorer":
        """The epoch with the best F1 on the development examples is kept; without any, the last."""
        with torch.random.fork_rng([]):
            torch.manual_seed(workshop.seed)
            encoder = MarkedEncoder(*load_pretrained(encoder_name))
            scorer = cls(encoder, settings.width, settings.ablations, material.intra_only)
        scorer.to(workshop.device)
        training, development = (
            [excerpt for example in part for excerpt in _excerpts(example)]
            for part in (material.training, material.development)
        )
        lessons = [scorer.mark(example.document) for example in training]
        checks = [scorer.mark(example.document) for example in development]

        def development_f1() -> float:
            found = np.concatenate([scorer._logits(marked)[:, 0] > 0 for marked in checks])
            found &= np.concatenate([example.gold.labelled for example in development])
            gold = np.concatenate([example.gold.linked for example in development])
            return 2 * (found & gold).sum() / max(found.sum() + gold.sum(), 1)

        on_gpu = workshop.device.type == "cuda"
        schedule = replace(SCHEDULE, batch_size=GPU_BATCH_SIZE) if on_gpu else SCHEDULE
        Training(scorer, schedule.under(settings), workshop.seed, workshop.checkpoint("ppat")).run(
            [len(example.document.pairs) for example in training],
            lambda batch: scorer.loss([lessons[i] for i in batch], [training[i] for i in batch]),
            development_f1 if checks else None,
            "Epochs",
        )
        return scorer

    def mark(self, document: Document) -> Marked:
        return Marked(document, self.encoder.windows(document))

    def forward(self, batch: Sequence[Marked]) -> tuple[Tensor, Tensor, Tensor]:
        """Link logits at each depth [5, pairs]; direction logits; and which pairs are intra."""
        events = pad_sequence(self.encoder([each.windows for each in batch]), batch_first=True)
        layout = Layout.of([each.document.mention_sentences for each in batch], events.device)
        one, other = torch.broadcast_tensors(events[:, :, None], events[:, None, :])
        pairs = torch.cat([one, other, one * other], dim=-1)  # equation 2
        nodes, logits = self.reasoning(self.narrow(pairs), layout)
        # The paper has no direction. Detached, this output cannot change what it does have.
        onward, backward = layout.both_ways(nodes.detach())
        forward = self.direction(onward - backward).squeeze(1).float()
        return logits, forward, layout.intra[layout.pairs]

    def loss(self, batch: Sequence[Marked], examples: Sequence[Example]) -> Tensor:
        logits, forward, intra = self(batch)
        linked, direction, labelled = (
            torch.from_numpy(np.concatenate([getattr(e.gold, name) for e in examples])).to(logits)
            for name in ("linked", "direction", "labelled")
        )
        known = labelled.bool()
        logits, linked, intra = logits[:, known], linked[known], intra[known]
        direction_loss = binary_cross_entropy_with_logits(
            forward, (direction > 0).float(), direction.abs(), reduction="sum"
        )
        return (link_loss(logits, linked, intra, self.ablations) + direction_loss) / len(batch)

    def score(self, document: Document) -> PairScores:
        if not len(document.pairs):
            return NO_PAIRS
        logits = averaged(
            document,
            _spans(document),
            2,
            lambda span, _: self._logits(self.mark(document.excerpt(span))),
        )
        link, forward = expit(logits.T)
        return PairScores(link * (document.pairs.intra | (not self.intra_only)), forward)

    @torch.no_grad()
    def _logits(self, marked: Marked) -> Floats:
        """[pairs, 2]: of a link, and of its direction."""
        with mixed_precision(self.direction.weight.device):
            logits, forward, _ = self([marked])
        return torch.column_stack([logits[-1], forward]).cpu().numpy()

    def save(self, folder: Path) -> dict[str, Any]:
        with quiet():
            self.encoder.model.save_pretrained(folder / "encoder")
            self.encoder.tokenizer.save_pretrained(folder / "encoder")
        own = {k: v for k, v in self.state_dict().items() if not k.startswith("encoder.model.")}
        save_file(own, folder / "ppat.safetensors")
        form = {"width": self.width, "ablations": self.ablations, "intra_only": self.intra_only}
        return {"ppat": form}

    @classmethod
    def load(cls, folder: Path, stored: dict[str, Any], device: torch.device) -> "PpatScorer":
        description = stored["ppat"]
        own = load_file(folder / "ppat.safetensors")
        pretrained = str((folder / "encoder").resolve())
        encoder = MarkedEncoder(*load_pretrained(pretrained, use_safetensors=True))
        ablations = list(map(Ablation, description["ablations"]))
        scorer = cls(encoder, description["width"], ablations, description.get("intra_only", False))
        scorer.load_state_dict(own | encoder.model.state_dict(prefix="encoder.model."))
        return scorer.to(device).eval()


def _spans(document: Document) -> list[range]:
    size = len(document.mentions)
    return [range(size)] if 1 < size <= _WHOLE_UP_TO else spans_of(document)


def _excerpts(example: Example) -> Iterator[Example]:
    document = example.document
    for span in _spans(document):
        gold = example.gold.of_pairs(document.pairs.between(span, span))
        yield Example(document.excerpt(span), gold, example.topic)


def link_loss(
    logits: Tensor, linked: Tensor, intra: Tensor, ablations: Collection[Ablation]
) -> Tensor:
    """Equations 10 to 13: focal loss on the last depth, and on each earlier one's own pairs."""
    surprise = binary_cross_entropy_with_logits(logits, linked.expand_as(logits), reduction="none")
    balance = torch.where(intra, _POSITIVE_WEIGHTS["intra"], _POSITIVE_WEIGHTS["cross"]) ** linked
    focal = balance * (1 - torch.exp(-surprise)) ** _FOCUS * surprise
    if Ablation.CAUSALITY_GUIDED_TRAINING in ablations:
        return focal[-1].sum()
    if Ablation.PROGRESSIVE_REASONING not in ablations:
        focal = focal * torch.stack([intra, ~intra, ~intra, ~intra, torch.ones_like(intra)])
    return (focal.sum(dim=1) * logits.new_tensor(_DEPTH_WEIGHTS)).sum()
