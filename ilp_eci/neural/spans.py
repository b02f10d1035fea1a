"""The runs of mentions that are reasoned over together. A pair that no run holds scores 0."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from math import ceil

import numpy as np

from ilp_eci.arrays import Floats, Ints
from ilp_eci.document import Document
from ilp_eci.pairs import REACH

# Reasoning costs N³, and has learned on documents of no more than REACH mentions.
_OVERLAP = 20


def overlapping(mentions: range) -> list[range]:
    size = len(mentions) - _OVERLAP
    count = max(ceil(size / (REACH - _OVERLAP)), 1)
    starts = [mentions.start + number * size // count for number in range(count + 1)]
    return [range(start, following + _OVERLAP) for start, following in pairwise(starts)]


def spans_of(document: Document, intra_only: bool = False) -> list[range]:
    breaks = np.flatnonzero(np.diff(document.mention_sentences)) + 1
    bounds = pairwise([0, *(breaks.tolist() if intra_only else []), len(document.mentions)])
    return [span for start, stop in bounds for span in overlapping(range(start, stop)) if span[1:]]


def averaged(
    document: Document, spans: Sequence[range], width: int, logits: Callable[[range, Ints], Floats]
) -> Floats:
    """[pairs, width]: the mean of each pair's logits. The first is that of a link."""
    total = np.zeros((len(document.pairs), width), dtype=np.float32)
    votes = np.zeros(len(document.pairs), dtype=np.float32)
    for span in spans:
        pairs = document.pairs.between(span, span)
        total[pairs] += logits(span, pairs)
        votes[pairs] += 1
    total /= votes.clip(min=1)[:, None]
    total[votes == 0, 0] = -np.inf
    return total
