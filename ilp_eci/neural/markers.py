"""PPAT's document encoder (section 3.1): dynamic windows, with two markers for each mention."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel, PreTrainedTokenizerBase

from ilp_eci.document import Document
from ilp_eci.neural.pretrained import longest_input, pack, pieces_of, position_offset

_WINDOW_STEP = 2
# These take explicit positions and a mask for each pair of tokens. Others get solid markers.
_CAN_LEVITATE = {"bert", "roberta", "xlm-roberta", "electra"}
# In place of a piece's id, the marker before a mention and the one after it.
OPENING, CLOSING = -1, -2


@dataclass(frozen=True)
class Window:
    ids: Tensor  # [T]
    positions: Tensor  # [T]
    visible: Tensor  # [T, T]: what each token may attend to
    markers: Tensor  # [M, 2]: where the two markers of each mention are
    mentions: Tensor  # [M]: which mentions those are


class MarkedEncoder(nn.Module):
    def __init__(self, tokenizer: PreTrainedTokenizerBase, model: PreTrainedModel) -> None:
        super().__init__()
        self.tokenizer, self.model = tokenizer, model
        self.levitated = model.config.model_type in _CAN_LEVITATE
        self.longformer = model.config.model_type == "longformer"
        self.sentences, longest = (7, 512) if self.longformer else (5, 320)
        self.limit = min(longest, longest_input(model)) - 2
        table = model.get_input_embeddings().get_parameter("weight")
        self.marker_vectors = nn.Parameter(torch.randn(2, table.shape[1]) * table.detach().std())

    def windows(self, document: Document) -> list[Window]:
        """Each mention is in at least one: a window that is too long is split, never cut."""
        last_start = max(len(document.sentences) - self.sentences, 0)
        first, last = document.mention_sentences.min(), document.mention_sentences.max()
        starts = [
            start
            for start in range(0, last_start + _WINDOW_STEP, _WINDOW_STEP)
            if first - self.sentences < start <= last
        ]
        covered = range(len(document.sentences))[starts[0] : starts[-1] + self.sentences]
        pieces = pieces_of(self.tokenizer, document, covered)
        sizes = {token: len(ids) for token, ids in pieces.items()}
        if not self.levitated:
            for mention in document.mentions:
                sizes[mention.head] += 2
        windows = []
        for start in starts:
            for run in pack(document.sentences[start : start + self.sentences], sizes, self.limit):
                held = {
                    number: [token for token in mention.tokens if run[0] <= token <= run[-1]]
                    for number, mention in enumerate(document.mentions)
                    if run[0] <= mention.head <= run[-1]
                }
                if held:
                    mark = self._levitate if self.levitated else self._insert
                    windows.append(mark([(token, pieces[token]) for token in run], held))
        return windows

    def _framed(self, ids: Sequence[int]) -> list[int]:
        return [self.tokenizer.cls_token_id, *ids, self.tokenizer.sep_token_id]

    def _levitate(self, words: list[tuple[int, list[int]]], held: dict[int, list[int]]) -> Window:
        """Markers follow the text, at their mention's positions. The text cannot see them."""
        text = self._framed([piece for _, ids in words for piece in ids])
        owners = torch.tensor([-1, *(token for token, ids in words for _ in ids), -1])
        size = len(text) + 2 * len(held)
        positions, markers = torch.arange(size), torch.arange(len(text), size).view(-1, 2)
        visible = torch.zeros(size, size, dtype=torch.bool)
        visible[: len(text), : len(text)] = True
        for pair, tokens in zip(markers, held.values(), strict=True):
            own = torch.isin(owners, torch.tensor(tokens)).nonzero().squeeze(1)
            positions[pair] = own[[0, -1]]
            visible[pair[:, None], torch.cat([own, pair])] = True
        ids = torch.tensor(text + [OPENING, CLOSING] * len(held))
        return Window(ids, positions, visible, markers, torch.tensor(list(held)))

    def _insert(self, words: list[tuple[int, list[int]]], held: dict[int, list[int]]) -> Window:
        """Solid markers stand in the text, before and after their mention."""

        def slots() -> Iterator[tuple[int, int | None]]:
            for token, ids in words:
                yield from ((OPENING, n) for n, tokens in held.items() if tokens[0] == token)
                yield from ((piece, None) for piece in ids)
                yield from ((CLOSING, n) for n, tokens in held.items() if tokens[-1] == token)

        marked = list(slots())
        markers = [[1 + marked.index((kind, n)) for kind in (OPENING, CLOSING)] for n in held]
        ids = torch.tensor(self._framed([piece for piece, _ in marked]))
        visible = torch.ones(1, len(ids), dtype=torch.bool).expand(len(ids), -1)
        mentions = torch.tensor(list(held))
        return Window(ids, torch.arange(len(ids)), visible, torch.tensor(markers), mentions)

    def states(self, windows: Sequence[Window]) -> Tensor:
        """[windows, T, d]"""
        device, size = self.marker_vectors.device, max(len(window.ids) for window in windows)
        ids, positions = torch.zeros(2, len(windows), size, dtype=torch.long)
        # Padding sees itself, so that no softmax is empty.
        visible = torch.eye(size, dtype=torch.bool).repeat(len(windows), 1, 1)
        for row, window in enumerate(windows):
            length = len(window.ids)
            ids[row, :length], positions[row, :length] = window.ids, window.positions
            visible[row, :length, :length] = window.visible
        ids, positions, visible = ids.to(device), positions.to(device), visible.to(device)
        is_marker = ids < 0
        # Chosen by `where`: an index's gradient is summed in no fixed order.
        marks = torch.where(
            (ids == OPENING)[..., None], self.marker_vectors[0], self.marker_vectors[1]
        )
        words = self.model.get_input_embeddings()(ids.clamp(min=0))
        given = {"inputs_embeds": torch.where(is_marker[..., None], marks, words)}
        if self.levitated:
            given["position_ids"] = positions + position_offset(self.model)
            given["attention_mask"] = ~visible[:, None] * torch.finfo(torch.bfloat16).min
        else:
            given["attention_mask"] = visible[:, 0].long()
        if self.longformer:
            opens = torch.arange(size, device=device) == 0
            given["global_attention_mask"] = (is_marker | opens).long()
        return self.model(**given).last_hidden_state

    def forward(self, documents: Sequence[Sequence[Window]]) -> list[Tensor]:
        """Equation 1 for each document's mentions, [N, 2d], averaged over their windows."""
        states = iter(self.states([window for windows in documents for window in windows]).float())
        events = []
        for windows in documents:
            found = [
                torch.cat(
                    [own[window.markers].mean(dim=1), own[:1].expand(len(window.markers), -1)], 1
                )
                for window, own in zip(windows, states, strict=False)
            ]
            owners = nn.functional.one_hot(torch.cat([window.mentions for window in windows])).T
            events.append(
                (owners / owners.sum(dim=1, keepdim=True)).to(found[0]) @ torch.cat(found)
            )
        return events
