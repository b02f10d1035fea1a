"""The named choices that the command and the library share. Cheap to import."""

from collections.abc import Collection, Iterable
from enum import StrEnum
from typing import TypeVar

from ilp_eci.errors import unknown_name

Choice = TypeVar("Choice", bound=StrEnum)

DEFAULT_TIME_LIMIT = 30.0


class FamilyName(StrEnum):
    MAIN_EVENT = "main-event"
    LOCALITY = "locality"
    SYNTACTIC = "syntactic"
    DISCOURSE = "discourse"
    COREFERENCE = "coreference"


class FeatureGroup(StrEnum):
    WORDS = "words"
    MATCHES = "matches"
    WORDNET = "wordnet"
    VECTORS = "vectors"
    MODIFIERS = "modifiers"
    ARGUMENTS = "arguments"
    POTENTIAL = "potential"
    PATHS = "paths"
    TAGS = "tags"
    CUES = "cues"


class ScorerName(StrEnum):
    FEATURES = "features"
    EVERY_PAIR = "every-pair"


class CorefName(StrEnum):
    LEMMA = "lemma"
    GOLD = "gold"


class MentionSet(StrEnum):
    GAO = "gao"
    ALL = "all"


class Split(StrEnum):
    TOPIC = "topic"
    DOCUMENT = "document"
    DEVELOPMENT = "development"


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"


def parse_choice(choices: type[Choice], name: str, kind: str) -> Choice:
    try:
        return choices(name)
    except ValueError:
        raise unknown_name(kind, name, map(str, choices)) from None


def parse_subset(
    choices: type[Choice], names: str | Iterable[str], kind: str
) -> tuple[Choice, ...]:
    """Read "all", "none", a comma list or a collection of names, into the order of `choices`."""
    if isinstance(names, str):
        names = [name.strip() for name in names.lower().split(",")]
        if names == ["all"]:
            return tuple(choices)
        if names == ["none"]:
            return ()
    chosen = {parse_choice(choices, name, kind) for name in names}
    return tuple(choice for choice in choices if choice in chosen)


def name_subset(choices: type[Choice], chosen: Collection[Choice]) -> str:
    return "all" if len(chosen) == len(choices) else ",".join(chosen) or "none"


def parse_families(names: str | Iterable[str]) -> tuple[FamilyName, ...]:
    return parse_subset(FamilyName, names, "constraint family")
