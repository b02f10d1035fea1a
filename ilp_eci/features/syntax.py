"""Features of how two mentions sit in the parse, one set for each of `document.pairs`."""

from collections.abc import Iterator
from math import log2

from ilp_eci.annotate.constructions import stated_links
from ilp_eci.document import Document
from ilp_eci.linear import Features

_LONGEST_WHOLE_PATH = 4


def dependency_paths(document: Document) -> Iterator[tuple[list[int], int | None, list[int]]]:
    """For each pair: the tokens up from the first mention, the top, and those up from the second.

    Across sentences there is no top, and each side runs through its own root.
    """
    to_root = [document.path_to_root(mention.head) for mention in document.mentions]
    for i, j in document.pairs:
        one, other = to_root[i], to_root[j]
        top = next((index for index in one if index in other), None)
        if top is None:
            yield one, None, other
        else:
            yield one[: one.index(top)], top, other[: other.index(top)]


def paths(document: Document) -> Iterator[Features]:
    for up, _, down in dependency_paths(document):
        yield {
            f"{side} {document.tokens[index].dep}": 1.0
            for side, path in (("up", up), ("down", down))
            for index in path
        }


def tags(document: Document) -> Iterator[Features]:
    heads = document.heads
    return ({"tag1": heads[i].tag, "tag2": heads[j].tag} for i, j in document.pairs)


def cues(document: Document) -> Iterator[Features]:
    """Beyond the paper: the words that join two mentions, the path as a whole, and distance."""
    tokens, mentions = document.tokens, document.mentions
    stated = stated_links(document)
    for (i, j), (up, top, down) in zip(document.pairs, dependency_paths(document), strict=True):
        first, second = mentions[i], mentions[j]
        found: Features = {"roles": f"{tokens[first.head].dep} {tokens[second.head].dep}"}
        if (i, j) in stated or (j, i) in stated:
            # Rare in the corpus but common in reports: a larger value is penalised less.
            found["stated"] = 3.0
            found["stated forward"] = 3.0 if (i, j) in stated else -3.0
        if top is None:
            found["sentences apart"] = str(min(second.sentence - first.sentence, 6))
            yield found
            continue
        found["path length"] = str(min(len(up) + len(down), 8))
        found["words apart"] = str(int(log2(1 + abs(second.head - first.head))))
        found["events apart"] = str(min(j - i, 5))
        if len(up) + len(down) <= _LONGEST_WHOLE_PATH:
            found["path"] = " ".join(
                [*(tokens[k].dep for k in up), "^", *(tokens[k].dep for k in down)]
            )
        for side, path in ("up", up), ("top", [top]), ("down", down):
            for index in path:
                if index not in (first.head, second.head):
                    found[f"{side} via {tokens[index].lemma}"] = 1.0
                for child in document.children[index]:
                    if tokens[child].dep in {"mark", "neg", "auxpass"} or tokens[child].tag == "TO":
                        found[f"{side} marked {tokens[child].lemma}"] = 1.0
        yield found
