"""Constructions that state a cause outright: "A led to B", "B was caused by A", "B due to A"."""

from collections.abc import Iterator
from dataclasses import dataclass

from ilp_eci.annotate.connectives import SUBORDINATORS
from ilp_eci.annotate.discourse import find_relations
from ilp_eci.document import Document
from ilp_eci.structure import Sense

_CAUSATIVES = {
    "cause", "trigger", "spark", "prompt", "force", "provoke", "induce", "produce", "generate",
    "create", "ignite", "fuel", "precipitate", "unleash", "necessitate", "leave", "drive",
}  # fmt: skip
# With these prepositions, the subject is the cause.
_LEADS = {("lead", "to"), ("result", "in"), ("contribute", "to"), ("culminate", "in")}
# With these, the subject is the effect.
_FOLLOWS = {
    ("result", "from"), ("stem", "from"), ("arise", "from"), ("blame", "on"), ("attribute", "to"),
    ("trace", "to"),
}  # fmt: skip
_VERBS = _CAUSATIVES | {verb for verb, _ in _LEADS | _FOLLOWS}


@dataclass(frozen=True)
class Statement:
    """The tokens that say what the cause is, and those that say what the effect is."""

    cause: frozenset[int]
    effect: frozenset[int]
    verb: int | None = None  # the verb that makes the statement, if a verb does


def find_statements(document: Document) -> Iterator[Statement]:
    for relation in find_relations(document):
        if relation.sense is Sense.CAUSE:
            if tuple(relation.connective.split()) in SUBORDINATORS:
                yield Statement(relation.arg2, relation.arg1)
            else:
                yield Statement(relation.arg1, relation.arg2)
    for index, token in enumerate(document.tokens):
        if token.pos == "VERB" and token.lemma in _VERBS:
            yield from _verb_statements(document, index)


def stated_links(document: Document) -> set[tuple[int, int]]:
    """(cause, effect): on each side of a statement, the mentions that are highest in the parse."""
    return {
        (cause, effect)
        for statement in find_statements(document)
        for cause in _highest_mentions(document, statement.cause)
        for effect in _highest_mentions(document, statement.effect)
        if cause != effect
    }


def _highest_mentions(document: Document, tokens: frozenset[int]) -> list[int]:
    inside = {document.mentions[index].head: index for index in document.mentions_headed_in(tokens)}
    return [
        index
        for head, index in inside.items()
        if document.tokens[head].dep == "conj"
        or not inside.keys() & document.path_to_root(head)[1:]
    ]


def _verb_statements(document: Document, verb: int) -> Iterator[Statement]:
    tokens = document.tokens
    lemma = tokens[verb].lemma
    for child in document.children[verb]:
        role, phrase = tokens[child].dep, (lemma, tokens[child].lemma)
        causative = lemma in _CAUSATIVES
        if (causative and role in {"dobj", "ccomp", "xcomp", "oprd"}) or phrase in _LEADS:
            yield Statement(_subject(document, verb), frozenset(document.subtree(child)), verb)
        elif (causative and role == "agent") or phrase in _FOLLOWS:
            yield Statement(frozenset(document.subtree(child)), _subject(document, verb), verb)


def _subject(document: Document, verb: int) -> frozenset[int]:
    """The tokens of a verb's subject, or of what it stands for when there is no full one."""
    token = document.tokens[verb]
    for child in document.children[verb]:
        found = document.tokens[child]
        if found.dep in {"nsubj", "nsubjpass", "csubj"} and found.tag not in {"WDT", "WP"}:
            return frozenset(document.subtree(child))
    if token.dep in {"conj", "xcomp"}:
        return _subject(document, token.head)
    if token.dep in {"relcl", "acl", "advcl"}:
        return frozenset(document.subtree(token.head) - document.subtree(verb))
    return frozenset()
