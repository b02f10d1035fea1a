"""Explicit discourse connectives, and the senses of those that have several."""

from collections.abc import Callable

from ilp_eci.document import Document
from ilp_eci.structure import Sense


def _table(**phrases: str) -> dict[tuple[str, ...], Sense]:
    return {
        tuple(phrase.split()): Sense[sense.upper()]
        for sense, listed in phrases.items()
        for phrase in listed.split(",")
    }


# These introduce their second argument, a clause or a noun phrase, inside the first.
SUBORDINATORS = _table(
    cause="because, cause, since, now that, given that, because of, due to, owing to, thanks to, "
    "as a result of, as a consequence of",
    condition="if, unless, as long as, so long as, provided that, in case, whenever",
    comparison="although, though, even though, even if, whereas, despite, in spite of",
    temporal="after, before, until, till, once, when, while, whilst, as, as soon as, ever since",
)

# These stand in or before their second argument, and the first comes earlier in the text.
ADVERBIALS = _table(
    cause="so, therefore, thus, hence, consequently, accordingly, thereby, as a result, "
    "as a consequence, for this reason, for that reason, because of this, because of that",
    comparison="but, yet, however, nevertheless, nonetheless, conversely, in contrast, "
    "by contrast, on the other hand, on the contrary, even so, though, still",
    temporal="then, afterwards, afterward, subsequently, thereafter, meanwhile, later, "
    "previously, earlier, in the meantime, at the same time, after that, since then",
)

# In mid-clause these are plain adverbs: "so big", "not yet", "died later".
CLAUSE_INITIAL_ONLY = {"so", "yet", "still", "later", "earlier", "previously"}

_STATIVE = {"be", "have", "want", "need", "know", "believe", "fear", "lack", "seem", "feel"}
_ATTRIBUTIVE = {
    "say", "tell", "note", "put", "mention", "show", "see", "know", "describe", "report",
    "expect", "suggest", "explain", "do", "follow", "imagine", "point", "discuss", "intend",
    "state", "plan",
}  # fmt: skip


def is_other_use(phrase: tuple[str, ...], before: list[str], after: list[str]) -> bool:
    """Whether the lemmas around an adverbial show that it lacks its usual sense."""
    match phrase:
        case ("so",):  # purpose: "so that", "so we can"
            return after[:1] in (["that"], ["far"]) or bool({"can", "could"} & set(after[:3]))
        case ("but",):  # "not only ... but also"
            return "only" in before and "also" in after
        case ("then",):  # "if ... then"
            return "if" in before
    return False


def subordinate_sense(
    document: Document, phrase: tuple[str, ...], clause: int, main: int
) -> Sense | None:
    """The sense in context, given the heads of both arguments; None if it is none of ours."""
    if resolve := _AMBIGUOUS.get(" ".join(phrase)):
        return resolve(document, clause, main)
    return SUBORDINATORS[phrase]


def _dependents(document: Document, head: int, *deps: str) -> set[str]:
    tokens = (document.tokens[child] for child in document.children[head])
    return {token.lemma for token in tokens if token.dep in deps}


def _tags(document: Document, verb: int) -> set[str]:
    """The tags of a verb and its auxiliaries, which between them carry its tense."""
    group = [document.tokens[child] for child in document.children[verb]]
    return {document.tokens[verb].tag} | {t.tag for t in group if t.dep in {"aux", "auxpass"}}


def _is_state(document: Document, verb: int) -> bool:
    return (
        document.tokens[verb].lemma in _STATIVE
        or "MD" in _tags(document, verb)
        or bool(_dependents(document, verb, "neg"))
        or "have" in _dependents(document, verb, "aux")
    )


def _has_subject(document: Document, verb: int) -> bool:
    return bool(_dependents(document, verb, "nsubj", "nsubjpass", "expl", "csubj"))


def _since(document: Document, clause: int, main: int) -> Sense:
    """Temporal "since" dates a span of time from a past event: "has taught since it opened"."""
    if not _has_subject(document, clause):
        return Sense.TEMPORAL
    spans_time = (
        _dependents(document, main, "aux") & {"have", "'ve"}
        or document.tokens[main].pos not in {"VERB", "AUX"}
        or any(document.tokens[i].lemma == "first" for i in document.subtree(main))
        or any(
            document.tokens[i].dep == "attr" and document.tokens[i].entity_type in {"DATE", "TIME"}
            for i in document.children[main]
        )
    )
    past = "VBD" in _tags(document, clause) and not _dependents(document, clause, "neg")
    return Sense.TEMPORAL if spans_time and past else Sense.CAUSE


def _as(document: Document, clause: int, main: int) -> Sense | None:
    """The word gives a reason when its clause is a state, and a time when it is a happening."""
    verb = document.tokens[clause]
    completed = _dependents(document, clause, "dobj", "ccomp", "xcomp", "acomp", "attr", "prep")
    if (
        not _has_subject(document, clause)
        or document.tokens[main].pos not in {"VERB", "AUX"}
        or (verb.lemma in _ATTRIBUTIVE | {"be"} and completed <= {"it", "of", "in"})
    ):
        return None
    return Sense.CAUSE if _is_state(document, clause) and verb.tag != "VBG" else Sense.TEMPORAL


def _while(document: Document, clause: int, main: int) -> Sense:
    ongoing = document.tokens[clause].tag == "VBG" or not _has_subject(document, clause)
    # A contrast usually brings in a new subject, and so names it.
    subjects = _dependents(document, clause, "nsubj", "nsubjpass")
    same_actors = subjects <= {"i", "you", "he", "she", "we", "they"}
    return Sense.TEMPORAL if ongoing or same_actors else Sense.COMPARISON


def _if(document: Document, clause: int, main: int) -> Sense | None:
    asks_whether = document.tokens[clause].dep == "ccomp"
    return None if asks_whether else Sense.CONDITION


_AMBIGUOUS: dict[str, Callable[[Document, int, int], Sense | None]] = {
    "since": _since,
    "as": _as,
    "while": _while,
    "whilst": _while,
    "if": _if,
}
