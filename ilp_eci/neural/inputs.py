"""A document as the small networks take it: the encoder's reading, and cues from the parse."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import log2
from zlib import crc32

import numpy as np
import torch
from torch import Tensor

from ilp_eci.document import Document, Floats, Ints
from ilp_eci.features import lexical, syntax
from ilp_eci.linear import Features
from ilp_eci.neural.reading import Reading

# Named cues are hashed into this many embeddings.
BUCKETS = 4096


@dataclass(frozen=True)
class Bags:
    """A set of hashed names for each item."""

    buckets: Ints
    sizes: Ints

    @classmethod
    def of(cls, items: Iterable[Iterable[str]]) -> "Bags":
        hashed = [[crc32(name.encode()) % BUCKETS for name in item] for item in items]
        buckets = np.array([bucket for item in hashed for bucket in item], dtype=np.int32)
        return cls(buckets, np.array([len(item) for item in hashed], dtype=np.int32))

    def part(self, items: Ints | range) -> "Bags":
        """`items` must rise."""
        kept = np.zeros(len(self.sizes), dtype=bool)
        kept[items] = True
        return Bags(self.buckets[kept.repeat(self.sizes)], self.sizes[items])

    @staticmethod
    def joined(parts: Sequence["Bags"], device: torch.device) -> tuple[Tensor, Tensor]:
        """The two arguments of an `EmbeddingBag`."""
        buckets = torch.from_numpy(np.concatenate([part.buckets for part in parts])).to(device)
        sizes = torch.from_numpy(np.concatenate([part.sizes for part in parts])).to(device)
        return buckets, sizes.cumsum(0, dtype=torch.int32) - sizes


@dataclass(frozen=True)
class Inputs:
    reading: Reading
    sentences: Ints  # [N]
    ends: Ints  # [pairs, 2]: the two mentions
    traits: Bags  # of each mention
    cues: Bags  # of each pair
    # [pairs, 4], as rows of `reading.words`: the top of the dependency path from each mention,
    # and the start and stop of the words between them.
    joints: Ints

    @classmethod
    def of(cls, document: Document, reading: Reading) -> "Inputs":
        joints = reading.rows(np.array(list(_joints(document)), dtype=np.int64).reshape(-1, 4))
        traits, cues = Bags.of(_traits(document)), Bags.of(_cues(document))
        ends = np.column_stack([document.pairs.first, document.pairs.second])
        return cls(reading, document.mention_sentences, ends, traits, cues, joints)

    def part(self, mentions: range, pairs: Ints) -> "Inputs":
        """Some mentions, and some pairs among them."""
        joints = self.joints[pairs]
        words, whole = slice(joints.min(), joints.max() + 1), self.reading
        reading = Reading(
            whole.positions[words],
            whole.words[words],
            whole.mentions[mentions],
            whole.attention[pairs],
            whole.similarity[pairs],
        )
        traits, cues = self.traits.part(mentions), self.cues.part(pairs)
        ends = self.ends[pairs] - mentions.start
        return Inputs(reading, self.sentences[mentions], ends, traits, cues, joints - words.start)

    @property
    def shape(self) -> list[int]:
        """The widths that the encoder gives to words, attention and similarity."""
        reading = self.reading
        return [part.shape[1] for part in (reading.words, reading.attention, reading.similarity)]


class Batch:
    """Several documents' mentions, pairs and words, end to end."""

    def __init__(self, documents: Sequence[Inputs], device: torch.device) -> None:
        def joined(arrays: Iterable[Floats | Ints]) -> Tensor:
            return torch.from_numpy(np.concatenate(list(arrays))).to(device)

        def shifted(arrays: Iterable[Ints], sizes: list[int]) -> Tensor:
            return joined(
                a + shift for a, shift in zip(arrays, np.cumsum([0, *sizes]), strict=False)
            )

        readings = [document.reading for document in documents]
        counts = [len(reading.mentions) for reading in readings]
        self.words = joined(reading.words for reading in readings).float()
        self.mentions = joined(reading.mentions for reading in readings).float()
        self.attention = joined(reading.attention for reading in readings).float()
        self.similarity = joined(reading.similarity for reading in readings).float()
        self.traits = Bags.joined([document.traits for document in documents], device)
        self.cues = Bags.joined([document.cues for document in documents], device)
        self.first, self.second = shifted((d.ends for d in documents), counts).unbind(dim=1)
        self.joints = shifted((d.joints for d in documents), [len(r.words) for r in readings])


def _scale(count: int) -> int:
    return int(log2(1 + count))


def _ranks(document: Document) -> list[int]:
    """The place of each mention's sentence among those that have mentions."""
    return np.unique_inverse(document.mention_sentences).inverse_indices.tolist()


def _traits(document: Document) -> Iterator[list[str]]:
    repeats = Counter(head.lemma for head in document.heads)
    for mention, head, rank in zip(
        document.mentions, document.heads, _ranks(document), strict=True
    ):
        dependents = [document.tokens[child] for child in document.children[mention.head]]
        yield [
            f"role {head.dep}",
            f"tag {head.tag}",
            f"sentence {_scale(mention.sentence)}",
            f"rank {min(rank, 5)}",
            f"repeats {min(repeats[head.lemma], 5)}",
            f"length {min(len(mention.tokens), 3)}",
            *(f"determiner {token.lemma}" for token in dependents if token.dep == "det"),
        ]


def _cues(document: Document) -> Iterator[list[str]]:
    ranks = _ranks(document)
    counted = lexical.matches(document), lexical.modifiers(document), lexical.arguments(document)
    for (i, j), cues, *counts in zip(document.pairs, syntax.cues(document), *counted, strict=True):
        yield [
            f"ranks apart {min(ranks[j] - ranks[i], 6)}",
            *(f"{name} {value}" for name, value in cues.items()),
            *(f"{name} {min(float(n), 2)}" for group in counts for name, n in _nonzero(group)),
        ]


def _nonzero(features: Features) -> Iterator[tuple[str, float | str]]:
    return ((name, value) for name, value in features.items() if value)


def _joints(document: Document) -> Iterator[tuple[int, int, int, int]]:
    mentions = document.mentions
    for (i, j), (up, top, down) in zip(
        document.pairs, syntax.dependency_paths(document), strict=True
    ):
        if top is None:
            # What ties a sentence to an earlier one mostly stands before its event.
            opening = document.sentences[mentions[j].sentence].start
            yield up[-1], down[-1], opening, mentions[j].head
        else:
            earlier, later = sorted((mentions[i].head, mentions[j].head))
            yield top, top, min(earlier + 1, later), later
