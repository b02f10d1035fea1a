"""Features of how two mentions sit in the parse."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import log2

import numpy as np

from ilp_eci.annotate.constructions import stated_links
from ilp_eci.arrays import Ints, Mask
from ilp_eci.blocks import Choices, Features, numbered
from ilp_eci.document import Document, remembered

_LONGEST_WHOLE_PATH = 4


@dataclass(frozen=True)
class Routes:
    """The dependency paths of a document's pairs."""

    to_root: list[list[int]]  # per mention
    roots: Ints  # per mention
    meets: Mask  # per pair: whether the two are in one tree
    # For those that meet: both mentions, the tokens up from the first, the top, and those up
    # from the second.
    meetings: list[tuple[int, int, list[int], int, list[int]]]


@remembered
def routes(document: Document) -> Routes:
    pairs = document.pairs
    to_root = [document.path_to_root(mention.head) for mention in document.mentions]
    roots = np.array([path[-1] for path in to_root], dtype=np.int64)
    meets = roots[pairs.first] == roots[pairs.second]
    meetings = []
    for i, j in zip(pairs.first[meets].tolist(), pairs.second[meets].tolist(), strict=True):
        one, other = to_root[i], to_root[j]
        top = next(index for index in one if index in other)
        meetings.append((i, j, one[: one.index(top)], top, other[: other.index(top)]))
    return Routes(to_root, roots, meets, meetings)


def paths(document: Document) -> Iterator[Choices]:
    """Across sentences there is no top, and each side runs through its own root."""
    found, pairs, tokens = routes(document), document.pairs, document.tokens

    def steps(side: str, path: list[int]) -> Features:
        return {f"{side} {tokens[index].dep}": 1.0 for index in path}

    for side, mentions in ("up", pairs.first), ("down", pairs.second):
        yield Choices([steps(side, path) for path in found.to_root], mentions).only(~found.meets)
    within = (steps("up", up) | steps("down", down) for _, _, up, _, down in found.meetings)
    yield Choices.for_some(found.meets, within)


def tags(document: Document) -> Iterator[Choices]:
    distinct, numbers = numbered(head.tag for head in document.heads)
    for name, mentions in ("tag1", document.pairs.first), ("tag2", document.pairs.second):
        yield Choices([{name: tag} for tag in distinct], numbers[mentions])


def cues(document: Document) -> Iterator[Choices]:
    """Beyond the paper: the words that join two mentions, the path as a whole, and distance."""
    found, pairs = routes(document), document.pairs
    roles, numbers = numbered(head.dep for head in document.heads)
    yield Choices.by_value(
        numbers[pairs.first] * len(roles) + numbers[pairs.second],
        lambda both: {"roles": f"{roles[both // len(roles)]} {roles[both % len(roles)]}"},
    )
    yield _statements(document)
    apart = Choices.by_value(pairs.distance.clip(max=6), lambda n: {"sentences apart": str(n)})
    yield apart.only(~found.meets)
    yield Choices.for_some(found.meets, (_joining(document, *each) for each in found.meetings))


def _statements(document: Document) -> Choices:
    causes, effects = np.array(list(stated_links(document)), dtype=np.int64).reshape(-1, 2).T
    stated, choice = document.pairs.number(causes, effects), np.full(len(document.pairs), -1)
    for row, direction in enumerate([causes > effects, causes < effects]):
        choice[stated[direction & (stated >= 0)]] = row
    # Rare in the corpus but common in reports: a larger value is penalised less.
    return Choices([{"stated": 3.0, "stated forward": sign * 3.0} for sign in (-1, 1)], choice)


def _joining(
    document: Document, i: int, j: int, up: list[int], top: int, down: list[int]
) -> Features:
    tokens, heads = document.tokens, (document.mentions[i].head, document.mentions[j].head)
    found: Features = {
        "path length": str(min(len(up) + len(down), 8)),
        "words apart": str(int(log2(1 + abs(heads[1] - heads[0])))),
        "events apart": str(min(j - i, 5)),
    }
    if len(up) + len(down) <= _LONGEST_WHOLE_PATH:
        found["path"] = " ".join(
            [*(tokens[k].dep for k in up), "^", *(tokens[k].dep for k in down)]
        )
    for side, path in ("up", up), ("top", [top]), ("down", down):
        for index in path:
            if index not in heads:
                found[f"{side} via {tokens[index].lemma}"] = 1.0
            for child in document.children[index]:
                if tokens[child].dep in {"mark", "neg", "auxpass"} or tokens[child].tag == "TO":
                    found[f"{side} marked {tokens[child].lemma}"] = 1.0
    return found
