"""From the encoder's windows to the reading of a document."""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from ilp_eci.arrays import Floats, Ints
from ilp_eci.document import Document, Mention
from ilp_eci.errors import InputError
from ilp_eci.limits import check_events
from ilp_eci.neural.encoder import FrozenEncoder, Window
from ilp_eci.neural.reading import MentionFinder, Reading

# A mention's states take 120 KB. Past this many, they are held in half precision.
_MOST_AT_FULL_PRECISION = 1000
# No window has more words. Attention is gathered between every two mentions of one.
_MOST_IN_A_WINDOW = 512


def read_all(
    encoder: FrozenEncoder, documents: Sequence[Document], finders: Sequence[MentionFinder | None]
) -> list[tuple[Document, Reading]]:
    """Read the sentences that have mentions or, where a finder is to find them, all sentences."""
    texts = [
        (each, range(len(each.sentences)) if find else np.unique(each.mention_sentences).tolist())
        for each, find in zip(documents, finders, strict=True)
    ]
    found = {n: _read(encoder, documents[n], finders[n], own) for n, own in encoder.windows(texts)}
    return [found[number] for number in range(len(documents))]


@torch.no_grad()
def _read(
    encoder: FrozenEncoder,
    document: Document,
    find: MentionFinder | None,
    windows: Iterable[Window],
) -> tuple[Document, Reading]:
    mentions: list[Mention] = []
    positions: list[Ints] = [np.zeros(0, dtype=np.int64)]
    words = [torch.zeros(0, encoder.width).half()]
    pooled, blocks = [torch.zeros(3, encoder.depth, 0, encoder.width)], []
    for window in windows:
        vectors = _upper_layers(window.states).cpu()
        if find:
            inside = find(window.tokens, vectors.numpy())
        else:
            inside = [
                document.mentions[n] for n in document.mentions_headed_in(window.tokens.tolist())
            ]
        positions.append(window.tokens)
        words.append(vectors.half())
        if len(inside) > _MOST_IN_A_WINDOW:
            raise InputError(
                f"{document.id} has {len(inside):,} overlapping events in a few hundred words, "
                f"and the limit is {_MOST_IN_A_WINDOW}."
            )
        if inside:
            mentions += inside
            check_events(document.id, len(mentions))
            states, attention = _gather(window, document, inside)
            pooled.append(
                (states.half() if len(mentions) > _MOST_AT_FULL_PRECISION else states).cpu()
            )
            blocks.append(attention.cpu().numpy())

    if find:
        document = document.having(tuple(mentions))
    # Where a window ends inside a sentence, overlapping mentions can change places.
    places = {mention: place for place, mention in enumerate(mentions)}
    order = np.array([places[mention] for mention in document.mentions], dtype=np.int64)
    similarity = [
        document.pairs.products(
            normalize(torch.cat([p[kind, layer] for p in pooled])[order]).numpy()
        ).astype(np.float16)
        for kind, layer in np.ndindex(3, encoder.depth)
    ]
    return document, Reading(
        np.concatenate(positions),
        torch.cat(words).numpy(),
        torch.cat([_upper_layers(each[0].float()) for each in pooled])[order].half().numpy(),
        _pair_attention(document, order, blocks, encoder.heads),
        np.stack(similarity, axis=1),
    )


def _upper_layers(states: Tensor) -> Tensor:
    return states[len(states) // 2 :].mean(dim=0)


def _gather(
    window: Window, document: Document, mentions: Sequence[Mention]
) -> tuple[Tensor, Tensor]:
    """[3, layers + 1, M, d] for each mention, its head and its sentence; and [M, M, heads]."""
    column = {token: place for place, token in enumerate(window.tokens.tolist())}
    chosen = np.zeros((3, len(mentions), len(column)), dtype=np.float32)
    for row, each in enumerate(mentions):
        for kind, tokens in enumerate(
            [each.tokens, [each.head], document.sentences[each.sentence]]
        ):
            chosen[kind, row, [column[token] for token in tokens if token in column]] = 1
    words = torch.from_numpy(chosen).to(window.states)
    pieces = words[0] @ window.membership
    # Few pieces belong to a mention, and only their weights are needed.
    used = pieces.any(dim=0).nonzero().squeeze(1)
    among = torch.cat([layer[:, used[:, None], used] for layer in window.attention]).float()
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
        pairs = document.pairs.between(members, members)
        one, other = (
            order[end[pairs]] - start for end in (document.pairs.first, document.pairs.second)
        )
        found[pairs] = np.hstack([block[one, other], block[other, one]])
        start += len(block)
    return found
