"""Which words are event triggers, given a detector's probabilities."""

from collections.abc import Iterable, Mapping

from ilp_eci.annotate.constructions import Statement
from ilp_eci.document import Document, Token

_CANDIDATE_POS = {"VERB", "NOUN", "PROPN", "ADJ"}
_CHANCE_IN_STATEMENT = 0.05


def candidate_words(document: Document) -> list[int]:
    return [index for index, token in enumerate(document.tokens) if _is_candidate(token)]


def _is_candidate(token: Token) -> bool:
    return token.pos in _CANDIDATE_POS and token.text.replace("-", "").isalpha()


def choose_events(
    document: Document, chance: Mapping[int, float], statements: Iterable[Statement]
) -> set[int]:
    """In "the drought led to a rise", the nouns are events and the verb is only their link."""
    found = {index for index in chance if chance[index] > 0.5}
    for statement in statements:
        if chance.keys().isdisjoint(statement.cause):
            continue
        ends = {
            min(
                (i for i in side if i in chance and _is_candidate(document.tokens[i])),
                key=lambda index: (len(document.path_to_root(index)), index),
                default=-1,
            )
            for side in (statement.cause, statement.effect)
        }
        if all(chance.get(index, 0) > _CHANCE_IN_STATEMENT for index in ends):
            found = (found | ends) - {statement.verb}
    return found
