"""A document as the small networks take it: the encoder's reading, and cues from the parse."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log2
from zlib import crc32

import numpy as np
import torch
from torch import Tensor

from ilp_eci.arrays import Floats, Ints, runs
from ilp_eci.blocks import Choices, Features
from ilp_eci.document import Document
from ilp_eci.features import lexical, syntax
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

    @classmethod
    def gathered(cls, size: int, blocks: Sequence[Choices]) -> "Bags":
        owners, buckets = [], []
        for block in blocks:
            items = np.flatnonzero(block.choice >= 0)
            rows = cls.of((f"{name} {value}" for name, value in r.items()) for r in block.rows)
            chosen = rows.part(block.choice[items])
            owners.append(items.repeat(chosen.sizes))
            buckets.append(chosen.buckets)
        owner = np.concatenate(owners)
        order = np.argsort(owner, kind="stable")
        return cls(np.concatenate(buckets)[order], np.bincount(owner, None, size).astype(np.int32))

    def part(self, items: Ints) -> "Bags":
        stops, sizes = self._stops[items], self.sizes[items]
        return Bags(self.buckets[runs(stops - sizes, stops)[1]], sizes)

    @cached_property
    def _stops(self) -> Ints:
        return self.sizes.cumsum()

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
        joints = reading.rows(_joints(document))
        traits, cues = Bags.of(_traits(document)), _cues(document)
        ends = np.column_stack([document.pairs.first, document.pairs.second])
        return cls(reading, document.mention_sentences, ends, traits, cues, joints)

    def part(self, mentions: range, pairs: Ints) -> "Inputs":
        """Some mentions, and some pairs among them."""
        if len(pairs) == len(self.ends):
            return self
        joints = self.joints[pairs]
        return self._chosen(np.array(mentions), pairs, np.arange(joints.min(), joints.max() + 1))

    def of_pairs(self, pairs: Ints) -> "Inputs":
        """Some pairs, with only the mentions and the words that they need."""
        if len(pairs) == len(self.ends):
            return self
        joints = self.joints[pairs]
        starts, stops = np.divmod(np.unique(joints[:, 2] << 32 | joints[:, 3]), 2**32)
        words = np.union1d(joints, runs(starts, stops)[1])
        return self._chosen(np.unique(self.ends[pairs]), pairs, words)

    def _chosen(self, mentions: Ints, pairs: Ints, words: Ints) -> "Inputs":
        whole = self.reading
        reading = Reading(
            whole.positions[words],
            whole.words[words],
            whole.mentions[mentions],
            whole.attention[pairs],
            whole.similarity[pairs],
        )
        traits, cues = self.traits.part(mentions), self.cues.part(pairs)
        ends, joints = (
            mentions.searchsorted(self.ends[pairs]),
            words.searchsorted(self.joints[pairs]),
        )
        return Inputs(reading, self.sentences[mentions], ends, traits, cues, joints)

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


def _cues(document: Document) -> Bags:
    pairs, ranks = document.pairs, np.array(_ranks(document), dtype=np.int64)
    apart = (ranks[pairs.second] - ranks[pairs.first]).clip(max=6)
    blocks = [Choices.by_value(apart, lambda n: {"ranks apart": n}), *syntax.cues(document)]
    for group in lexical.matches, lexical.modifiers, lexical.arguments:
        for numbers in group(document):
            for name, counts in zip(numbers.names, numbers.values.T, strict=True):
                # Stored models know one, two and more by these spellings.
                levels: list[Features] = [{name: level} for level in ("1.0", "2.0", "2")]
                blocks.append(Choices(levels, counts.clip(max=3).astype(np.int64) - 1))
    return Bags.gathered(len(pairs), blocks)


def _joints(document: Document) -> Ints:
    pairs, found = document.pairs, syntax.routes(document)
    heads = np.array([mention.head for mention in document.mentions], dtype=np.int64)
    # What ties a sentence to an earlier one mostly stands before its event.
    openings = np.array([each.start for each in document.sentences], dtype=np.int64)
    opening, roots = openings[document.mention_sentences], found.roots
    joints = np.column_stack(
        [roots[pairs.first], roots[pairs.second], opening[pairs.second], heads[pairs.second]]
    )
    tops = np.array([top for _, _, _, top, _ in found.meetings], dtype=np.int64)
    earlier, later = np.sort([heads[pairs.first[found.meets]], heads[pairs.second[found.meets]]], 0)
    joints[found.meets] = np.column_stack([tops, tops, np.minimum(earlier + 1, later), later])
    return joints
