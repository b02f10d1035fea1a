"""Gathering what the ILP needs to know of a document."""

import numpy as np

from ilp_eci.annotate.discourse import find_relations
from ilp_eci.annotate.main_events import main_mentions
from ilp_eci.document import Document, Token
from ilp_eci.structure import Coreference, MentionRelation, Structure


def describe(document: Document, coreference: Coreference) -> Structure:
    return Structure(
        pairs=document.pairs,
        chains=coreference.chains,
        main=main_mentions(coreference, document.pairs),
        syntactic=np.array([_is_foregrounded(head) for head in document.heads], dtype=bool),
        relations=tuple(
            MentionRelation(
                found.sense,
                found.connective,
                document.mentions_headed_in(found.arg1),
                document.mentions_headed_in(found.arg2),
            )
            for found in find_relations(document)
        ),
    )


def _is_foregrounded(head: Token) -> bool:
    """The set S: a noun that is a subject, or a verb attached by advcl or xcomp."""
    if head.pos in {"NOUN", "PROPN"}:
        return head.dep in {"nsubj", "nsubjpass"}
    return head.pos in {"VERB", "AUX"} and head.dep in {"advcl", "xcomp"}
