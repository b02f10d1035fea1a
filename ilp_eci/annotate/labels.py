"""A short label by which an event reads on its own: "quake destroyed forty homes"."""

from itertools import pairwise

from ilp_eci.annotate.spacing import has_space_before
from ilp_eci.document import Document, Mention

_MOST_WORDS = 8
_NOUNS = {"NOUN", "PROPN"}
_SUBJECTS = {"nsubj", "nsubjpass"}
_COMPLEMENTS = {"dobj", "acomp", "attr", "oprd"}
_NOUN_PARTS = {"compound", "nummod", "quantmod", "nmod", "neg"}
_NEGATIVES = {"no", "neither", "never", "without"}
# What follows these is a cause or a time, and no part of the event itself.
_NOT_ARGUMENTS = {
    "after", "amid", "as", "because", "before", "despite", "due", "during", "following", "since",
    "until",
}  # fmt: skip


def label(document: Document, mention: Mention) -> str:
    """The trigger, then its nearest arguments for as long as there is room. Negation always."""
    head = mention.head
    words = set(mention.tokens) | _trigger_words(document, head)
    is_noun = document.tokens[head].pos in _NOUNS
    subject = set() if is_noun else _subject(document, head)
    if is_noun:
        wanted = [_noun_phrase(document, head), _phrase_after(document, head)]
    else:
        complement = _complement(document, head)
        wanted = [subject, complement or _phrase_after(document, head)]
    for phrase in wanted:
        if sum(document.tokens[i].pos != "PUNCT" for i in words | phrase) <= _MOST_WORDS:
            words |= phrase
    return _spell(document, sorted(words))


def _dependents(document: Document, head: int, deps: set[str]) -> list[int]:
    return [child for child in document.children[head] if document.tokens[child].dep in deps]


def _trigger_words(document: Document, head: int) -> set[int]:
    """Words without which the label would mislead: "not", "may", "was", "shut *down*"."""
    tokens, words = document.tokens, set()
    verbs = [head]
    if tokens[head].dep in {"acomp", "attr"}:
        copula = tokens[head].head
        if tokens[head].pos not in _NOUNS or _dependents(document, copula, {"neg"}):
            verbs.append(copula)
    for verb in verbs:
        helpers = _dependents(document, verb, {"neg", "prt", "aux", "auxpass"})
        words |= {verb, *(helper for helper in helpers if tokens[helper].tag != "TO")}
    return words | {
        i for i in document.children[head] if tokens[i].lemma in _NEGATIVES and i < head
    }


def _subject(document: Document, verb: int) -> set[int]:
    token = document.tokens[verb]
    for child in _dependents(document, verb, _SUBJECTS):
        if document.tokens[child].tag not in {"WDT", "WP"}:
            return _noun_phrase(document, child, with_of=True)
    if token.dep == "xcomp":
        # "began to queue" has the subject of "began"; "forced them to leave", its object.
        objects = _dependents(document, token.head, {"dobj"})
        return _noun_phrase(document, objects[0]) if objects else _subject(document, token.head)
    if token.dep in {"relcl", "acl", "amod"} and document.tokens[token.head].pos != "VERB":
        return _noun_phrase(document, token.head)
    if token.dep in {"conj", "acomp", "attr"} and document.tokens[token.head].pos in {
        "VERB",
        "AUX",
    }:
        return _subject(document, token.head)
    return set()


def _complement(document: Document, verb: int) -> set[int]:
    for child in _dependents(document, verb, _COMPLEMENTS):
        if child > verb:
            return _noun_phrase(document, child, with_of=True)
    for child in _dependents(document, verb, {"xcomp"}):
        return _trigger_words(document, child) | set(_dependents(document, child, {"aux"}))
    return set()


def _phrase_after(document: Document, head: int) -> set[int]:
    """The first prepositional phrase that says what or where: "rise *in grain prices*"."""
    tokens = document.tokens
    for preposition in _dependents(document, head, {"prep"}):
        if preposition > head and tokens[preposition].lemma not in _NOT_ARGUMENTS:
            for noun in _dependents(document, preposition, {"pobj"}):
                if tokens[noun].entity_type not in {"DATE", "TIME"}:
                    return {preposition} | _noun_phrase(document, noun)
    return set()


def _noun_phrase(document: Document, noun: int, with_of: bool = False) -> set[int]:
    """A noun with its numbers, compounds and nearest adjective, but no article."""
    tokens = document.tokens
    before = [child for child in document.children[noun] if child < noun]
    adjectives = [child for child in before if tokens[child].dep == "amod"]
    parts = [c for c in before if tokens[c].dep in _NOUN_PARTS or tokens[c].lemma in _NEGATIVES]
    # A log's "09:20" is parsed as a number of whatever follows it.
    parts = [part for part in parts if ":" not in tokens[part].text]
    words = {noun}.union(*map(document.subtree, parts + adjectives[-1:]))
    # "hundreds of homes", "one of the pumps": the noun alone says nothing.
    if with_of and len(words) == 1:
        for of in (c for c in document.children[noun] if tokens[c].lemma == "of" and c > noun):
            for whole in _dependents(document, of, {"pobj"}):
                words |= {of} | _noun_phrase(document, whole)
    return words


def _spell(document: Document, words: list[int]) -> str:
    tokens = document.tokens
    text = tokens[words[0]].text
    for previous, index in pairwise(words):
        # A hyphen between two chosen words belongs to them.
        between = "".join(token.text for token in tokens[previous + 1 : min(index, previous + 3)])
        touch = between in ("", "-") and not any(
            has_space_before(document, each) for each in range(previous + 1, index + 1)
        )
        text += (between if touch else " ") + tokens[index].text
    return text
