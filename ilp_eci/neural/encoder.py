"""The frozen encoder: one pass over a document serves events, coreference, links and direction."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from ilp_eci.arrays import Ints
from ilp_eci.document import Document
from ilp_eci.errors import UsageError
from ilp_eci.neural.pretrained import load_pretrained, longest_input, pack, pieces_of, split_words

_LONGEST_WINDOW = 512
# A window is padded alike whatever shares its batch, so that its rounding is the same too.
_PADDED_TO = 8
_SPARSE_ATTENTION = {"longformer", "big_bird"}

# A few dimensions of an encoder's states dwarf the rest. Their means and spreads come from this
# passage, which belongs to no fold. Stored models depend on every word of it.
_YARDSTICK = """Heavy snow closed three mountain passes on Monday , and officials warned that
supplies could run short before the weekend . The company said its quarterly profit fell 12 percent
as customers delayed orders , but it still plans to hire 400 engineers next year . A jury found the
former treasurer guilty of fraud after a trial that lasted six weeks . She told reporters outside
the court that she would appeal . Two people were injured when a delivery van struck a wall near
the harbour ; police have not named the driver . Researchers who studied the river for a decade
believe that warmer water explains why the salmon arrive earlier . Our servers began rejecting
requests at noon because a disk was full , so we moved traffic to another region . The visitors
scored twice in the second half to win the cup for the first time since 1998 . Thousands marched
through the capital on Saturday , demanding new elections and the release of jailed students . If
the talks fail , the union will call a strike . His latest film , a quiet story about two brothers ,
opens in March . Doctors say the vaccine is safe , although a mild fever is common ."""

Words = Sequence[Sequence[int]]  # the pieces of each word


@dataclass(frozen=True)
class Window:
    tokens: Ints  # [W]
    states: Tensor  # [layers + 1, W, d], standardised
    attention: Sequence[Tensor]  # per layer: [heads, pieces, pieces]
    membership: Tensor  # [W, pieces]: 1 where a piece is part of a word


class FrozenEncoder:
    def __init__(self, name: str, device: torch.device, in_bfloat16: bool) -> None:
        self.name, self.device, self.in_bfloat16 = name, device, in_bfloat16
        # Only eager attention reports its weights.
        self.tokenizer, self.model = load_pretrained(name, attn_implementation="eager")
        config = self.model.config
        if config.model_type in _SPARSE_ATTENTION:
            raise UsageError(f"{name!r} has sparse attention, and can serve only --scorer ppat.")
        self.model.to(device).eval()
        for layer in self.model.modules():
            # The embeddings, the normalisation and the residual stream keep their precision.
            if in_bfloat16 and isinstance(layer, nn.Linear):
                layer.to(torch.bfloat16)
        self.depth, self.width = config.num_hidden_layers + 1, config.hidden_size
        self.heads = config.num_hidden_layers * config.num_attention_heads
        self.limit = min(longest_input(self.model), _LONGEST_WINDOW) - 2
        pieces = split_words(self.tokenizer, [f" {word}" for word in _YARDSTICK.split()])
        sizes = dict(enumerate(map(len, pieces)))
        runs = ([pieces[i] for i in run] for run in pack([range(len(pieces))], sizes, self.limit))
        states = torch.cat([states for states, _, _ in self._encoded(runs)], dim=1)
        self.spread, self.mean = torch.std_mean(states, dim=1, keepdim=True)
        self.spread += 1e-4

    @property
    def fingerprint(self) -> list[float]:
        """A few numbers that differ between any two encoders."""
        return [round(value, 3) for value in self.mean[-1, 0, :16].tolist()]

    def windows(
        self, texts: Sequence[tuple[Document, Sequence[int]]]
    ) -> Iterator[tuple[int, Iterator[Window]]]:
        """For each document and some of its sentences: its place in `texts`, and its windows.

        The shortest come first, so that they fill batches. Use up each one's windows in turn.
        """
        plans = [self._plan(*text) for text in texts]
        order = sorted(range(len(plans)), key=lambda n: [self._padded(w) for _, w in plans[n]])
        encoded = self._encoded(words for number in order for _, words in plans[number])
        for number in order:
            yield (
                number,
                (
                    Window(np.array(run), states.sub_(self.mean).div_(self.spread), attention, own)
                    for (run, _), (states, attention, own) in zip(
                        plans[number], encoded, strict=False
                    )
                ),
            )

    def _plan(self, document: Document, sentences: Sequence[int]) -> list[tuple[list[int], Words]]:
        pieces = pieces_of(self.tokenizer, document, sentences)
        sizes = {token: len(ids) for token, ids in pieces.items()}
        runs = pack((document.sentences[number] for number in sentences), sizes, self.limit)
        return [(run, [pieces[token] for token in run]) for run in runs]

    def _padded(self, words: Words) -> int:
        return min(-(-(sum(map(len, words)) + 2) // _PADDED_TO) * _PADDED_TO, self.limit + 2)

    def _encoded(self, windows: Iterable[Words]) -> Iterator[tuple[Tensor, list[Tensor], Tensor]]:
        for length, alike in groupby(windows, self._padded):
            while batch := list(islice(alike, _LONGEST_WINDOW // length)):
                yield from self._encode(batch, length)

    @torch.no_grad()
    def _encode(
        self, batch: Sequence[Words], length: int
    ) -> list[tuple[Tensor, list[Tensor], Tensor]]:
        tokenizer = self.tokenizer
        ids = torch.full((len(batch), length), tokenizer.pad_token_id or 0)
        owners, visible = torch.full_like(ids, -1), torch.zeros_like(ids)
        for row, words in enumerate(batch):
            pieces = [piece for word in words for piece in word]
            framed = [tokenizer.cls_token_id, *pieces, tokenizer.sep_token_id]
            ids[row, : len(framed)], visible[row, : len(framed)] = torch.tensor(framed), 1
            owners[row, 1 : len(framed) - 1] = torch.tensor(
                [n for n, w in enumerate(words) for _ in w]
            )
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.in_bfloat16):
            output = self.model(
                ids.to(self.device),
                attention_mask=visible.to(self.device),
                output_hidden_states=True,
                output_attentions=True,
            )
        found = []
        for row, words in enumerate(batch):
            membership = (torch.arange(len(words))[:, None] == owners[row]).float().to(self.device)
            # A sparse product: a dense one would cost a twentieth of the encoder itself.
            pool = normalize(membership, p=1).to_sparse()
            states = torch.stack([pool @ layer[row].float() for layer in output.hidden_states])
            found.append((states, [layer[row] for layer in output.attentions], membership))
        return found
