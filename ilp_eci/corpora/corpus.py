"""A labelled corpus as read from disk, before parsing."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from ilp_eci.document import Document, Span
from ilp_eci.example import Example, Gold
from ilp_eci.graph import Polarity
from ilp_eci.options import MentionSet, Split

_CLASSES_GAO_EXCLUDES = ("ASPECTUAL", "CAUSATIVE", "PERCEPTION", "REPORTING")

FOLDS = 5

# (earlier event, later event) -> direction, as in `Gold`
Links = dict[tuple[int, int], int]


@dataclass(frozen=True)
class LabelledEvent:
    key: str  # the corpus's own name for the mention
    kind: str
    pieces: tuple[Span, ...]
    sentence: int | None  # None where the text has no `sentences`
    chain: str

    def belongs_to(self, mentions: MentionSet) -> bool:
        return mentions is MentionSet.ALL or not self.kind.endswith(_CLASSES_GAO_EXCLUDES)


@dataclass(frozen=True)
class LabelledText:
    id: str
    topic: str
    text: str
    sentences: tuple[Span, ...] | None  # None leaves them to the parser
    events: tuple[LabelledEvent, ...]  # in text order
    links: Links
    checked_sentences: frozenset[int] | None = None  # None: all of them
    polarities: dict[tuple[int, int], Polarity] | None = None  # of each link, where labelled
    intra_only: bool = False  # the labels say nothing of pairs across sentences
    as_typed: bool = False  # a user's text, which is cleaned as `run` cleans it

    def events_in(self, mentions: MentionSet) -> list[LabelledEvent]:
        return [event for event in self.events if event.belongs_to(mentions)]

    def example(self, parsed: Document, mentions: MentionSet) -> Example:
        events = self.events_in(mentions)
        document = parsed.with_mentions(event.pieces for event in events)
        pairs, sentences = document.pairs, document.mention_sentences
        position = {event: index for index, event in enumerate(events)}
        linked = np.zeros(len(pairs), dtype=bool)
        direction = np.zeros(len(pairs), dtype=np.int64)
        polarity = np.full(len(pairs), -1)
        excluded = {True: 0, False: 0}
        for link, sign in self.links.items():
            first, second = (self.events[end] for end in link)
            if first not in position or second not in position:
                excluded[first.sentence == second.sentence] += 1
            elif (pair := pairs.number(position[first], position[second])) < 0:
                excluded[sentences[position[first]] == sentences[position[second]]] += 1
            else:
                linked[pair], direction[pair] = True, sign
                if self.polarities:
                    polarity[pair] = list(Polarity).index(self.polarities[link])
        checked = self.checked_sentences
        gold = Gold(
            linked,
            direction,
            np.unique_inverse([event.chain for event in events]).inverse_indices,
            excluded_intra=excluded[True],
            excluded_cross=excluded[False],
            checked_sentences=frozenset(
                range(len(parsed.sentences)) if checked is None else checked
            ),
            polarity=None if self.polarities is None else polarity,
            unsure=~pairs.intra if self.intra_only else None,
        )
        return Example(document, gold, self.topic)


@dataclass(frozen=True)
class Parts:
    """A corpus's own division, as document ids. The other documents are for training."""

    test: frozenset[str]
    development: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Corpus:
    name: str
    texts: tuple[LabelledText, ...]
    development_topics: frozenset[str] = frozenset()
    # Further texts, labelled with events and coreference but not with causal links.
    coreference_texts: tuple[LabelledText, ...] = ()
    splits: tuple[Split, ...] = (Split.TOPIC, Split.DOCUMENT, Split.DEVELOPMENT)  # default first
    fold_count: int = FOLDS
    parts: Parts | None = None  # for `Split.GIVEN`
    has_chains: bool = True  # whether coreference is labelled
    # What the reader left out, and what it mended: how many, by reason.
    dropped: Mapping[str, int] = field(default_factory=dict)
    repaired: Mapping[str, int] = field(default_factory=dict)

    @property
    def intra_only(self) -> bool:
        """Whether only pairs inside a sentence are learned and scored."""
        return any(text.intra_only for text in self.texts)


def gather_links(rows: Iterable[tuple[int, int, int]], dropped: Counter[str]) -> Links:
    """From rows of two events and a sign: 1 the first causes the second, -1 the reverse, or 0."""
    links: Links = {}
    for source, target, sign in rows:
        pair = min(source, target), max(source, target)
        direction = sign if source < target else -sign
        if source == target:
            dropped["links from an event to itself"] += 1
        elif pair not in links:
            links[pair] = direction
        elif links[pair] == direction:
            dropped["repeats of a link"] += 1
        else:
            dropped[
                "repeats of a link that dispute its direction, which leaves it without one"
            ] += 1
            links[pair] = 0
    return links
