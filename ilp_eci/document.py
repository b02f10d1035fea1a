"""A parsed document and its event mentions: all that a predictor ever sees."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, wraps
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from ilp_eci.arrays import Ints
from ilp_eci.errors import InputError
from ilp_eci.pairs import ALL_PAIRS_UP_TO, Pairs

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
        return self.having(tuple(map(self._mention, events)))

    def excerpt(self, mentions: range) -> "Document":
        """The same text with only some of its mentions."""
        return self.having(self.mentions[mentions.start : mentions.stop])

    def having(self, mentions: tuple[Mention, ...]) -> "Document":
        """What was worked out from the parse alone is carried over."""
        document = replace(self, mentions=mentions)
        vars(document).update(
            sentences=self.sentences, children=self.children, of_parse=self.of_parse
        )
        return document

    @cached_property
    def of_parse(self) -> dict[object, Any]:
        """Results that depend on the tokens alone, for those who compute them to keep."""
        return {}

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

    def mentions_headed_in(self, tokens: Iterable[int]) -> tuple[int, ...]:
        return tuple(sorted(mention for token in tokens for mention in self._headed.get(token, ())))

    @cached_property
    def _headed(self) -> dict[int, list[int]]:
        headed = defaultdict(list)
        for index, mention in enumerate(self.mentions):
            headed[mention.head].append(index)
        return headed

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

    @property
    def sentence_spans(self) -> list[Span]:
        return [(self.tokens[each[0]].start, self.tokens[each[-1]].end) for each in self.sentences]

    @cached_property
    def heads(self) -> list[Token]:
        """The head word of each mention."""
        return [self.tokens[mention.head] for mention in self.mentions]

    @cached_property
    def mention_sentences(self) -> Ints:
        return np.array([mention.sentence for mention in self.mentions], dtype=np.int64)

    @cached_property
    def pairs(self) -> Pairs:
        if len(self.mentions) <= ALL_PAIRS_UP_TO:
            return Pairs.all(self.mention_sentences)
        return Pairs.nearby(self.mention_sentences, [head.lemma for head in self.heads])


Result = TypeVar("Result")


def remembered(compute: Callable[[Document], Result]) -> Callable[[Document], Result]:
    """Once for each document. The result must not hold the document, or neither is ever freed."""
    known: WeakKeyDictionary[Document, Result] = WeakKeyDictionary()

    @wraps(compute)
    def recall(document: Document) -> Result:
        if document not in known:
            known[document] = compute(document)
        return known[document]

    return recall
