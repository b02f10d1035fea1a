"""The frozen encoder: one pass over a document serves events, coreference, links and direction."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from ilp_eci.document import Document, Floats, Ints, Mention
from ilp_eci.errors import UsageError
from ilp_eci.limits import check_events
from ilp_eci.neural.device import mixed_precision
from ilp_eci.neural.pretrained import load_pretrained, longest_input, pack, pieces_of, split_words
from ilp_eci.neural.reading import MentionFinder, Reading

_LONGEST_WINDOW = 512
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


@dataclass(frozen=True)
class _Window:
    tokens: Ints  # [W]
    states: Tensor  # [layers + 1, W, d], standardised
    attention: Sequence[Tensor]  # per layer: [1, heads, pieces, pieces]
    membership: Tensor  # [W, pieces]: 1 where a piece is part of a word


class FrozenEncoder:
    def __init__(self, name: str, device: torch.device) -> None:
        self.name, self.device = name, device
        # Only eager attention reports its weights.
        self.tokenizer, self.model = load_pretrained(name, attn_implementation="eager")
        if self.model.config.model_type in _SPARSE_ATTENTION:
            raise UsageError(f"{name!r} has sparse attention, and can serve only --scorer ppat.")
        self.model.to(device).eval()
        self.limit = min(longest_input(self.model), _LONGEST_WINDOW) - 2
        pieces = split_words(self.tokenizer, [f" {word}" for word in _YARDSTICK.split()])
        sizes = dict(enumerate(map(len, pieces)))
        runs = pack([range(len(pieces))], sizes, self.limit)
        states = torch.cat([self._encode([pieces[i] for i in run])[0] for run in runs], dim=1)
        self.spread, self.mean = torch.std_mean(states, dim=1, keepdim=True)
        self.spread += 1e-4

    @property
    def fingerprint(self) -> list[float]:
        """A few numbers that differ between any two encoders."""
        return [round(value, 3) for value in self.mean[-1, 0, :16].tolist()]

    @torch.no_grad()
    def read(
        self, document: Document, find: MentionFinder | None = None
    ) -> tuple[Document, Reading]:
        """Read the sentences that have mentions or, to `find` the mentions, all of them."""
        sentences = range(len(document.sentences)) if find else document.mention_sentences.tolist()
        config = self.model.config
        depth, width = config.num_hidden_layers + 1, config.hidden_size
        mentions: list[Mention] = []
        positions: list[Ints] = [np.zeros(0, dtype=np.int64)]
        words = [torch.zeros(0, width)]
        pooled, blocks = [torch.zeros(3, depth, 0, width)], []
        for window in self._windows(document, sorted(set(sentences))):
            vectors = _upper_layers(window.states).cpu()
            if find:
                inside = find(window.tokens, vectors.numpy())
            else:
                inside = [m for m in document.mentions if m.head in window.tokens]
            positions.append(window.tokens)
            words.append(vectors)
            if inside:
                mentions += inside
                check_events(document.id, len(mentions))
                states, attention = _gather(window, document, inside)
                pooled.append(states.cpu())
                blocks.append(attention.cpu().numpy())

        if find:
            document = replace(document, mentions=tuple(mentions))
        # Where a window ends inside a sentence, overlapping mentions can change places.
        order = np.array([mentions.index(m) for m in document.mentions], dtype=np.int64)
        states = torch.cat(pooled, dim=2)[:, :, order]
        return document, Reading(
            np.concatenate(positions),
            torch.cat(words).half().numpy(),
            _upper_layers(states[0]).half().numpy(),
            _pair_attention(document, order, blocks, (depth - 1) * config.num_attention_heads),
            _pair_similarity(document, states),
        )

    def _windows(self, document: Document, sentences: Sequence[int]) -> Iterator[_Window]:
        pieces = pieces_of(self.tokenizer, document, sentences)
        sizes = {token: len(ids) for token, ids in pieces.items()}
        for run in pack((document.sentences[number] for number in sentences), sizes, self.limit):
            states, attention, membership = self._encode([pieces[token] for token in run])
            yield _Window(
                np.array(run), states.sub_(self.mean).div_(self.spread), attention, membership
            )

    @torch.no_grad()
    def _encode(self, words: Sequence[Sequence[int]]) -> tuple[Tensor, Sequence[Tensor], Tensor]:
        ids = [piece for word in words for piece in word]
        owners = [-1, *(number for number, word in enumerate(words) for _ in word), -1]
        membership = torch.arange(len(words))[:, None] == torch.tensor(owners)
        membership = membership.float().to(self.device)
        framed = [self.tokenizer.cls_token_id, *ids, self.tokenizer.sep_token_id]
        with mixed_precision(self.device):
            output = self.model(
                torch.tensor([framed], device=self.device),
                output_hidden_states=True,
                output_attentions=True,
            )
        # A sparse product: a dense one would cost a twentieth of the encoder itself.
        pool = normalize(membership, p=1).to_sparse()
        states = torch.stack([pool @ layer[0].float() for layer in output.hidden_states])
        return states, output.attentions, membership


def _upper_layers(states: Tensor) -> Tensor:
    return states[len(states) // 2 :].mean(dim=0)


def _gather(
    window: _Window, document: Document, mentions: Sequence[Mention]
) -> tuple[Tensor, Tensor]:
    """[3, layers + 1, M, d] for each mention, its head and its sentence; and [M, M, heads]."""
    chosen = [
        [np.isin(window.tokens, tokens) for tokens in groups]
        for groups in zip(
            *((m.tokens, [m.head], document.sentences[m.sentence]) for m in mentions), strict=True
        )
    ]
    words = torch.from_numpy(np.array(chosen)).to(window.states)
    pieces = words[0] @ window.membership
    # Few pieces belong to a mention, and only their weights are needed.
    used = pieces.any(dim=0).nonzero().squeeze(1)
    among = torch.cat([layer[0][:, used[:, None], used] for layer in window.attention]).float()
    attention = normalize(pieces[:, used], p=1) @ (among @ pieces[:, used].T)
    # Weights span orders of magnitude, and the small ones matter too.
    attention = 0.5 * torch.log1p(100 * attention.permute(1, 2, 0))
    pool = normalize(words, p=1, dim=2).flatten(end_dim=1).to_sparse()
    states = torch.stack([(pool @ layer).unflatten(0, (3, -1)) for layer in window.states], dim=1)
    return states, attention.half()


def _pair_attention(
    document: Document, order: Ints, blocks: Sequence[Floats], heads: int
) -> Floats:
    """Mentions in different windows never saw each other, and get zeros."""
    found = np.zeros((len(document.pairs), 2 * heads), dtype=np.float16)
    start = 0
    for block in blocks:
        members = np.flatnonzero((start <= order) & (order < start + len(block)))
        first, second = (members[side] for side in np.triu_indices(len(members), k=1))
        one, other = order[first] - start, order[second] - start
        pairs = document.pairs.number(first, second)
        found[pairs[pairs >= 0]] = np.hstack([block[one, other], block[other, one]])[pairs >= 0]
        start += len(block)
    return found


def _pair_similarity(document: Document, states: Tensor) -> Floats:
    unit = normalize(states.flatten(end_dim=1), dim=2)
    return np.stack([document.pairs.products(x).astype(np.float16) for x in unit.numpy()], axis=1)
