"""Features of the words of two mentions, and of what hangs from them.

Each function yields one set of features for each of `document.pairs`.
"""

from collections.abc import Iterator

from ilp_eci.document import Document, Token
from ilp_eci.linear import Features

# Footnote 4's relations in spaCy's labels. "nmod" is prep, agent, poss and npadvmod; spaCy has
# no "cop", and keeps "neg" apart from "advmod".
_MODIFIERS = {
    "nmod", "prep", "agent", "poss", "npadvmod", "amod", "advmod", "neg",
    "mark", "aux", "auxpass", "expl", "cc", "punct",
}  # fmt: skip


def words(document: Document) -> Iterator[Features]:
    def named(side: str) -> list[Features]:
        return [
            {
                name: 1.0
                for token in (document.tokens[index] for index in mention.tokens)
                for name in (f"word{side}={token.text.lower()}", f"lemma{side}={token.lemma}")
            }
            for mention in document.mentions
        ]

    as_first, as_second = named("1"), named("2")
    return (as_first[i] | as_second[j] for i, j in document.pairs)


def matches(document: Document) -> Iterator[Features]:
    heads = document.heads
    phrases = [document.quote(index).lower() for index in range(len(heads))]
    for i, j in document.pairs:
        yield {
            "same word": heads[i].text.lower() == heads[j].text.lower(),
            "same lemma": heads[i].lemma == heads[j].lemma,
            "same phrase": phrases[i] == phrases[j],
        }


def modifiers(document: Document) -> Iterator[Features]:
    found = [
        [token for token in _dependents(document, mention.head) if token.dep in _MODIFIERS]
        for mention in document.mentions
    ]
    lemmas = [{token.lemma for token in tokens} for tokens in found]
    relations = [{token.dep for token in tokens} for tokens in found]
    for i, j in document.pairs:
        yield {
            "common modifiers": len(lemmas[i] & lemmas[j]),
            "common modifier relations": len(relations[i] & relations[j]),
        }


def arguments(document: Document) -> Iterator[Features]:
    found = [
        [token for token in _dependents(document, mention.head) if token.entity]
        for mention in document.mentions
    ]
    names = [{token.entity for token in tokens} for tokens in found]
    types = [{token.entity_type for token in tokens} for tokens in found]
    for i, j in document.pairs:
        yield {
            "common arguments": len(names[i] & names[j]),
            "common argument types": len(types[i] & types[j]),
        }


def _dependents(document: Document, head: int) -> Iterator[Token]:
    """CoreNLP attaches the object of a preposition directly to the head, so it counts here too."""
    for child in document.children[head]:
        token = document.tokens[child]
        yield token
        if token.dep in {"prep", "agent"}:
            objects = (document.tokens[index] for index in document.children[child])
            yield from (found._replace(dep="nmod") for found in objects if found.dep == "pobj")
