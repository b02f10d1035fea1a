"""Explicit discourse relations: a connective, and two arguments read from the parse."""

from collections.abc import Iterator
from dataclasses import dataclass

from ilp_eci.annotate.connectives import (
    ADVERBIALS,
    CLAUSE_INITIAL_ONLY,
    SUBORDINATORS,
    is_other_use,
    subordinate_sense,
)
from ilp_eci.document import Document
from ilp_eci.structure import Sense

_PHRASES = SUBORDINATORS.keys() | ADVERBIALS.keys()
_LONGEST_PHRASE = max(map(len, _PHRASES))
_FIRST_WORDS = {phrase[0] for phrase in _PHRASES}
_VERBAL = {"VERB", "AUX"}


@dataclass(frozen=True)
class Relation:
    """As in the PDTB, `arg2` is the argument that the connective belongs to. Both are tokens."""

    sense: Sense
    connective: str
    arg1: frozenset[int]
    arg2: frozenset[int]


def find_relations(document: Document) -> list[Relation]:
    if Relation not in document.of_parse:
        document.of_parse[Relation] = list(_relations(document))
    return document.of_parse[Relation]


def _relations(document: Document) -> Iterator[Relation]:
    words = [token.text.lower() for token in document.tokens]
    for sentence in document.sentences:
        start = sentence.start
        while start < sentence.stop:
            longest = _LONGEST_PHRASE if words[start] in _FIRST_WORDS else 0
            ends = range(min(start + longest, sentence.stop), start, -1)
            end = next((end for end in ends if tuple(words[start:end]) in _PHRASES), None)
            if end is None:
                start += 1
                continue
            phrase, place = tuple(words[start:end]), range(start, end)
            relation = _subordinate(document, phrase, place) or _adverbial(document, phrase, place)
            if relation and relation.arg1 and relation.arg2:
                yield relation
            start = end


def _attachment(document: Document, place: range) -> int:
    """The word of a connective by which it hangs in the tree."""
    return min(place, key=lambda index: len(document.path_to_root(index)))


def _clause(document: Document, head: int) -> frozenset[int]:
    """A head's subtree, without the clauses that are merely coordinated with it."""
    tokens = document.subtree(head)
    for child in document.children[head]:
        if document.tokens[child].dep in {"conj", "parataxis"} and _is_verb(document, child):
            tokens -= document.subtree(child)
    return frozenset(tokens)


def _is_verb(document: Document, index: int) -> bool:
    return document.tokens[index].pos in _VERBAL


def _subordinate(document: Document, phrase: tuple[str, ...], place: range) -> Relation | None:
    if phrase not in SUBORDINATORS:
        return None
    tokens = document.tokens
    last, anchor = tokens[place[-1]], _attachment(document, place)
    governed = [
        child
        for index in place
        for child in document.children[index]
        if child >= place.stop and tokens[child].dep in {"pobj", "pcomp", "advcl"}
    ]
    if governed:
        # "after leaving", "due to flooding"
        clause, main = governed[0], tokens[anchor].head
        if phrase == ("as",) or tokens[clause].entity_type in {"DATE", "TIME"}:
            return None
    elif last.head >= place.stop and (last.dep == "mark" or last.pos == "SCONJ"):
        # "because it rained"
        clause, main = last.head, tokens[last.head].head
        if last.tag == "WRB" and tokens[clause].dep not in {"advcl", "ROOT"}:
            return None
    else:
        return None
    sense = subordinate_sense(document, phrase, clause, main)
    if sense is None:
        return None
    arg2 = frozenset(document.subtree(clause))
    if main in arg2 or main in place:
        # "Because it rained." answers the sentence before.
        arg1 = _previous_sentence(document, place.start)
    else:
        if tokens[main].dep in {"acomp", "attr", "advmod", "npadvmod"}:
            main = tokens[main].head
        arg1 = _clause(document, main) - arg2
    return Relation(sense, " ".join(phrase), arg1.difference(place), arg2.difference(place))


def _adverbial(document: Document, phrase: tuple[str, ...], place: range) -> Relation | None:
    if phrase not in ADVERBIALS:
        return None
    tokens = document.tokens
    anchor = tokens[_attachment(document, place)]
    sentence = document.sentences[anchor.sentence]
    before = [tokens[i] for i in range(sentence.start, place.start)]
    following = [tokens[i].lemma for i in range(place.stop, sentence.stop)]
    opens_sentence = all(token.pos in {"PUNCT", "CCONJ", "INTJ"} for token in before)
    opens_clause = opens_sentence or before[-1].pos in {"PUNCT", "CCONJ"}
    if phrase[0] in CLAUSE_INITIAL_ONLY and not opens_clause and anchor.dep not in {"cc", "mark"}:
        return None
    if is_other_use(phrase, [token.lemma for token in before], following):
        return None

    clause = anchor.head
    if anchor.dep == "cc" and not opens_sentence:
        # A conjunction hangs from its first clause, and the second is the next conjunct.
        later = [i for i in document.children[clause] if i >= place.stop]
        clause = next((i for i in later if tokens[i].dep == "conj"), clause)
    if not _is_verb(document, clause):
        return None

    arg2 = frozenset(document.subtree(clause))
    earlier_clauses = [
        child
        for child in document.children[clause]
        if child < place.start and tokens[child].dep in {"ccomp", "advcl", "parataxis"}
    ]
    if opens_sentence:
        arg1 = _previous_sentence(document, place.start)
    elif clause < place.start and opens_clause and anchor.dep == "cc":
        arg1 = frozenset(index for index in arg2 if index < place.start)
    elif tokens[clause].dep in {"conj", "advcl", "parataxis"} and tokens[clause].head < place.start:
        arg1 = _clause(document, tokens[clause].head) - arg2
    elif earlier_clauses and opens_clause:
        arg1 = frozenset(document.subtree(earlier_clauses[-1]))
    else:
        arg1 = _previous_sentence(document, place.start)
    return Relation(
        ADVERBIALS[phrase],
        " ".join(phrase),
        arg1.difference(place),
        (arg2 - arg1).difference(place),
    )


def _previous_sentence(document: Document, index: int) -> frozenset[int]:
    number = document.tokens[index].sentence
    return frozenset(document.sentences[number - 1] if number else ())
