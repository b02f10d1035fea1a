"""Features of the words of two mentions, and of what hangs from them."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ilp_eci.arrays import Ints, Mask
from ilp_eci.blocks import Block, Choices, Features, Numbers, numbered
from ilp_eci.document import Document, Token
from ilp_eci.pairs import Pairs

# Footnote 4's relations in spaCy's labels. "nmod" is prep, agent, poss and npadvmod; spaCy has
# no "cop", and keeps "neg" apart from "advmod".
_MODIFIERS = {
    "nmod", "prep", "agent", "poss", "npadvmod", "amod", "advmod", "neg",
    "mark", "aux", "auxpass", "expl", "cc", "punct",
}  # fmt: skip


def words(document: Document) -> Iterator[Block]:
    for side, mentions in ("1", document.pairs.first), ("2", document.pairs.second):
        rows: list[Features] = [
            {
                name: 1.0
                for token in (document.tokens[index] for index in mention.tokens)
                for name in (f"word{side}={token.text.lower()}", f"lemma{side}={token.lemma}")
            }
            for mention in document.mentions
        ]
        yield Choices(rows, mentions)


def matches(document: Document) -> Iterator[Numbers]:
    heads, pairs = document.heads, document.pairs
    spans = (document.tokens[each.tokens[0] : each.tokens[-1] + 1] for each in document.mentions)
    phrases = (" ".join(token.text.lower() for token in span) for span in spans)
    yield Numbers.of(
        {
            "same word": _same(pairs, (head.text.lower() for head in heads)),
            "same lemma": _same(pairs, (head.lemma for head in heads)),
            "same phrase": _same(pairs, phrases),
        }
    )


def modifiers(document: Document) -> Iterator[Numbers]:
    found = [
        [token for token in _dependents(document, mention.head) if token.dep in _MODIFIERS]
        for mention in document.mentions
    ]
    lemmas = [{token.lemma for token in tokens} for tokens in found]
    relations = [{token.dep for token in tokens} for tokens in found]
    yield Numbers.of(
        {
            "common modifiers": _in_common(document.pairs, lemmas),
            "common modifier relations": _in_common(document.pairs, relations),
        }
    )


def arguments(document: Document) -> Iterator[Numbers]:
    found = [
        [token for token in _dependents(document, mention.head) if token.entity]
        for mention in document.mentions
    ]
    names = [{token.entity for token in tokens} for tokens in found]
    types = [{token.entity_type for token in tokens} for tokens in found]
    yield Numbers.of(
        {
            "common arguments": _in_common(document.pairs, names),
            "common argument types": _in_common(document.pairs, types),
        }
    )


def _same(pairs: Pairs, labels: Iterable[str]) -> Mask:
    numbers = numbered(labels)[1]
    return numbers[pairs.first] == numbers[pairs.second]


def _in_common(pairs: Pairs, sets: Sequence[set[str]]) -> Ints:
    """From a set for each mention, the size of each pair's intersection. Sets become bit rows."""
    labels, numbers = numbered(label for own in sets for label in own)
    owners = np.repeat(np.arange(len(sets)), list(map(len, sets)))
    bits = np.zeros((len(labels) // 64 + 1, len(sets)), dtype=np.uint64)
    np.bitwise_or.at(
        bits, (numbers // 64, owners), np.uint64(1) << (numbers % 64).astype(np.uint64)
    )
    counts = (np.bitwise_count(word[pairs.first] & word[pairs.second]) for word in bits)
    return sum(counts, start=np.zeros(len(pairs), dtype=np.int64))


def _dependents(document: Document, head: int) -> Iterator[Token]:
    """CoreNLP attaches the object of a preposition directly to the head, so it counts here too."""
    for child in document.children[head]:
        token = document.tokens[child]
        yield token
        if token.dep in {"prep", "agent"}:
            objects = (document.tokens[index] for index in document.children[child])
            yield from (found._replace(dep="nmod") for found in objects if found.dep == "pobj")
