"""How often a corpus's gold links obey each constraint family."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from ilp_eci.annotate import coreference
from ilp_eci.annotate.corpus_parses import parse_examples
from ilp_eci.annotate.describe import describe
from ilp_eci.arrays import Mask
from ilp_eci.constraints import Program, Weights, build_program
from ilp_eci.corpora import statistics
from ilp_eci.corpora.corpus import Corpus
from ilp_eci.document import Document
from ilp_eci.example import Example
from ilp_eci.options import CorefName, FamilyName, MentionSet
from ilp_eci.structure import Coreference


@dataclass(frozen=True)
class Share:
    part: int = 0
    total: int = 0

    @classmethod
    def of(cls, flags: Mask) -> "Share":
        return cls(int(flags.sum()), len(flags))

    def __add__(self, other: "Share") -> "Share":
        return Share(self.part + other.part, self.total + other.total)


@dataclass(frozen=True)
class Rule:
    family: FamilyName
    rule: str
    kept: Share


@dataclass(frozen=True)
class Preference:
    """The share of gold links among the pairs that a family singles out, and among the rest."""

    family: FamilyName
    reason: str
    favoured: bool  # otherwise the family makes a link on these pairs pay
    linked: Share
    rest: Share


@dataclass(frozen=True)
class Audit:
    corpus: Corpus
    counts: dict[str, int]
    # Only those that apply somewhere in the corpus.
    rules: list[Rule]
    preferences: list[Preference]

    @classmethod
    def of(cls, corpus: Corpus) -> "Audit":
        corpus, examples = parse_corpus(corpus)
        kept: dict[tuple[FamilyName, str], Share] = defaultdict(Share)
        inside: dict[tuple[FamilyName, str], Share] = defaultdict(Share)
        outside: dict[tuple[FamilyName, str], Share] = defaultdict(Share)
        favoured = set()
        for text, example in zip(corpus.texts, examples, strict=True):
            if corpus.has_chains:
                chains = coreference.from_labels(event.chain for event in text.events)
            else:
                chains = coreference.by_lemma(example.document)
            linked, unsure = example.gold.linked, example.gold.unsure
            known = np.ones_like(linked) if unsure is None else ~unsure
            for family, program in _programs(example.document, chains):
                for rule, share in _rules(program, linked, known):
                    kept[family, rule] += share
                for reason, is_favoured, among, rest in _preferences(program, linked, known):
                    inside[family, reason] += among
                    outside[family, reason] += rest
                    if is_favoured:
                        favoured.add((family, reason))

        counts = statistics.count(corpus)
        if far := sum(each.gold.excluded_intra + each.gold.excluded_cross for each in examples):
            counts["links too far apart to be found, which count against recall"] = far
        return cls(
            corpus,
            counts,
            [Rule(*key, share) for key, share in kept.items() if share.total],
            [
                Preference(*key, key in favoured, share, outside[key])
                for key, share in inside.items()
                if share.total
            ],
        )

    def to_dict(self) -> dict[str, Any]:
        corpus = self.corpus
        return {
            "corpus": corpus.name,
            "splits": corpus.splits,
            "counts": self.counts,
            "dropped": dict(corpus.dropped),
            "repaired": dict(corpus.repaired),
            "coreference": CorefName.GOLD if corpus.has_chains else CorefName.LEMMA,
            "intra_only": corpus.intra_only,
            "rules": list(map(asdict, self.rules)),
            "preferences": list(map(asdict, self.preferences)),
        }


def parse_corpus(corpus: Corpus) -> tuple[Corpus, list[Example]]:
    """The corpus with each event's sentence filled in, and its examples with all mentions."""
    examples = parse_examples(corpus.texts, MentionSet.ALL)
    texts = []
    for text, example in zip(corpus.texts, examples, strict=True):
        found = zip(text.events, example.document.mentions, strict=True)
        placed = tuple(replace(event, sentence=mention.sentence) for event, mention in found)
        texts.append(replace(text, events=placed) if text.sentences is None else text)
    return replace(corpus, texts=tuple(texts)), examples


def _programs(document: Document, chains: Coreference) -> Iterator[tuple[FamilyName, Program]]:
    """Each family alone, so that none exempts a pair from another's rule."""
    structure = describe(document, chains)
    # Only the signs of the gains are read, and none of the paper's weights is 0.
    for family in FamilyName:
        yield family, build_program(np.zeros(len(document.pairs)), structure, [family], Weights())


def _rules(program: Program, linked: Mask, known: Mask) -> Iterator[tuple[str, Share]]:
    # Counted among the triples with two links or more: the others cannot come close to breaking it.
    pairs = program.pairs
    exposed = linked & (pairs.ends_in(program.intransitive) == 2)
    degrees = np.bincount(np.concatenate([pairs.first[exposed], pairs.second[exposed]]))
    corners, closed = int((degrees * (degrees - 1) // 2).sum()), len(program.triangles(linked))
    yield (
        "no triangle of links without a main event",
        Share(corners - 3 * closed, corners - 2 * closed),
    )

    spans = [rule.pairs for rule in program.requirements]
    met = [linked[span].any() for span in spans if known[span].all() or linked[span].any()]
    yield "a cause or condition connective has a link", Share.of(np.array(met, dtype=bool))
    yield "a pair across a comparison has no link", Share.of(~linked[program.forbidden & known])


def _preferences(
    program: Program, linked: Mask, known: Mask
) -> Iterator[tuple[str, bool, Share, Share]]:
    for term in program.terms:
        chosen = term.gain != 0
        among, rest = Share.of(linked[chosen & known]), Share.of(linked[~chosen & known])
        yield term.reason, bool((term.gain > 0).any()), among, rest
    # Each of two pairs that should agree is a twin of the other.
    couples = program.agreements[:, known[program.agreements].all(axis=0)]
    own, twin = linked[couples.ravel()], linked[couples[::-1].ravel()]
    yield "a coreferent mention has that link", True, Share.of(own[twin]), Share.of(own[~twin])
