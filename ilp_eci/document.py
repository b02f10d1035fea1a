"""A parsed document and its event mentions: all that a predictor ever sees."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ilp_eci.errors import InputError

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Mask = NDArray[np.bool_]
Scalar = TypeVar("Scalar", bound=np.generic)

# Character offsets: start inclusive, end exclusive.
Span = tuple[int, int]


class Token(NamedTuple):
    text: str
    start: int
    end: int
    sentence: int
    lemma: str
    pos: str
    tag: str
    dep: str
    head: int  # a sentence's root is its own head
    entity_type: str = ""
    entity: str = ""  # the whole name that the token is part of, in lower case


@dataclass(frozen=True)
class Mention:
    """One mention of an event. `tokens` can have gaps, as in "checked herself in"."""

    start: int
    end: int
    tokens: tuple[int, ...]
    head: int
    sentence: int


@dataclass(frozen=True, eq=False)
class Document:
    id: str
    text: str
    tokens: tuple[Token, ...]
    mentions: tuple[Mention, ...] = ()

    def with_mentions(self, events: Iterable[Sequence[Span]]) -> "Document":
        """This document with the given events, each as its pieces of text, in text order."""
        return replace(self, mentions=tuple(map(self._mention, events)))

    def _mention(self, pieces: Sequence[Span]) -> Mention:
        covered = [
            index
            for start, end in pieces
            for index in range(
                bisect_right(self.tokens, start, key=lambda token: token.end),
                bisect_left(self.tokens, end, key=lambda token: token.start),
            )
        ]
        start, end = pieces[0][0], pieces[-1][1]
        if not covered:
            raise InputError(f"{self.id}: the event at {start}–{end} covers no word.")
        head = min(covered, key=self._headedness)
        return Mention(start, end, tuple(dict.fromkeys(covered)), head, self.tokens[head].sentence)

    def _headedness(self, index: int) -> tuple[bool, int, int]:
        """Content words first ("panic" heads "in panic"), then the highest, then the last."""
        is_content = self.tokens[index].pos in {"VERB", "NOUN", "PROPN", "ADJ"}
        return not is_content, len(self.path_to_root(index)), -index

    def path_to_root(self, index: int) -> list[int]:
        """The token, its head, and so on up to the root of its sentence."""
        path = [index]
        while (head := self.tokens[path[-1]].head) != path[-1]:
            path.append(head)
        return path

    def subtree(self, index: int) -> set[int]:
        found = [index]
        for token in found:
            found.extend(self.children[token])
        return set(found)

    def quote(self, mention: int) -> str:
        """A mention's text, on one line."""
        found = self.mentions[mention]
        return " ".join(self.text[found.start : found.end].split())

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.tokens]
        for index, token in enumerate(self.tokens):
            if token.head != index:
                children[token.head].append(index)
        return children

    @cached_property
    def sentences(self) -> list[range]:
        """The token indices of each sentence."""
        numbers = [token.sentence for token in self.tokens]
        return [
            range(bisect_left(numbers, number), bisect_right(numbers, number))
            for number in range(numbers[-1] + 1 if numbers else 0)
        ]

    @cached_property
    def heads(self) -> list[Token]:
        """The head word of each mention."""
        return [self.tokens[mention.head] for mention in self.mentions]

    @cached_property
    def mention_sentences(self) -> Ints:
        return np.array([mention.sentence for mention in self.mentions], dtype=np.int64)

    @cached_property
    def pairs(self) -> "Pairs":
        return Pairs(self.mention_sentences)


class Pairs:
    """The unordered pairs of N mentions. Everything about pairs is a vector in this order."""

    def __init__(self, sentences: Ints) -> None:
        self.mention_count = len(sentences)
        self.first, self.second = np.triu_indices(self.mention_count, k=1)
        self.distance: Ints = np.abs(sentences[self.first] - sentences[self.second])
        self.intra: Mask = self.distance == 0
        # [N, N]: the number of the pair of two mentions, in either order; -1 on the diagonal.
        self.index = np.full((self.mention_count, self.mention_count), -1)
        self.index[self.first, self.second] = np.arange(len(self))
        self.index[self.second, self.first] = np.arange(len(self))

    def __len__(self) -> int:
        return len(self.first)

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return zip(self.first.tolist(), self.second.tolist(), strict=True)

    def ends_in(self, mentions: Mask) -> Ints:
        """How many of each pair's two ends are among `mentions`."""
        return mentions[self.first].astype(np.int64) + mentions[self.second]

    def between(self, some: Sequence[int] | Ints, others: Sequence[int] | Ints) -> Ints:
        """The pairs with one end in each group."""
        found = np.unique(self.index[np.ix_(np.asarray(some, int), np.asarray(others, int))])
        return found[found >= 0]

    def of(self, matrix: NDArray[Scalar]) -> NDArray[Scalar]:
        """The entries of an [N, N] matrix above its diagonal, as a pair vector."""
        return matrix[self.first, self.second]

    def square(self, values: NDArray[Scalar]) -> NDArray[Scalar]:
        """A pair vector as a symmetric [N, N] matrix with a zero diagonal."""
        matrix = np.zeros(self.index.shape, dtype=values.dtype)
        matrix[self.first, self.second] = matrix[self.second, self.first] = values
        return matrix
