"""A labelled corpus as read from disk, before parsing."""

from dataclasses import dataclass, field

import numpy as np

from ilp_eci.document import Document, Span
from ilp_eci.example import Example, Gold
from ilp_eci.options import MentionSet, Split

_CLASSES_GAO_EXCLUDES = ("ASPECTUAL", "CAUSATIVE", "PERCEPTION", "REPORTING")


@dataclass(frozen=True)
class LabelledEvent:
    key: str  # the corpus's own name for the mention
    kind: str
    pieces: tuple[Span, ...]
    sentence: int
    chain: str

    def belongs_to(self, mentions: MentionSet) -> bool:
        return mentions is MentionSet.ALL or not self.kind.endswith(_CLASSES_GAO_EXCLUDES)


@dataclass(frozen=True)
class LabelledText:
    id: str
    topic: str
    text: str
    sentences: tuple[Span, ...]
    events: tuple[LabelledEvent, ...]  # in text order
    links: dict[tuple[int, int], int]  # (earlier event, later event) -> direction, as in `Gold`
    checked_sentences: frozenset[int]

    def events_in(self, mentions: MentionSet) -> list[LabelledEvent]:
        return [event for event in self.events if event.belongs_to(mentions)]

    def example(self, parsed: Document, mentions: MentionSet) -> Example:
        events = self.events_in(mentions)
        document = parsed.with_mentions(event.pieces for event in events)
        position = {event: index for index, event in enumerate(events)}
        linked = np.zeros(len(document.pairs), dtype=bool)
        direction = np.zeros(len(document.pairs), dtype=np.int64)
        excluded = {True: 0, False: 0}
        for (earlier, later), sign in self.links.items():
            first, second = self.events[earlier], self.events[later]
            if first in position and second in position:
                pair = document.pairs.index[position[first], position[second]]
                linked[pair], direction[pair] = True, sign
            else:
                excluded[first.sentence == second.sentence] += 1
        chains = np.unique_inverse([event.chain for event in events]).inverse_indices
        gold = Gold(
            linked, direction, chains, excluded[True], excluded[False], self.checked_sentences
        )
        return Example(document, gold, self.topic)


@dataclass(frozen=True)
class Corpus:
    name: str
    texts: tuple[LabelledText, ...]
    development_topics: frozenset[str]
    # Further texts, labelled with events and coreference but not with causal links.
    coreference_texts: tuple[LabelledText, ...] = ()
    splits: tuple[Split, ...] = (Split.TOPIC, Split.DOCUMENT, Split.DEVELOPMENT)  # default first
    fold_count: int = 5
    has_chains: bool = True  # whether coreference is labelled
    intra_only: bool = False  # only pairs inside a sentence are learned and scored
    dropped: dict[str, int] = field(default_factory=dict)  # what the reader left out, by reason
