"""Finding event mentions from the frozen encoder's word vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, dropout

from ilp_eci.annotate.constructions import Statement
from ilp_eci.annotate.triggers import choose_events
from ilp_eci.arrays import Floats, Ints
from ilp_eci.document import Document, Span, Token
from ilp_eci.example import Example
from ilp_eci.neural.ensemble import Ensemble, Network
from ilp_eci.neural.inputs import BUCKETS, Bags
from ilp_eci.neural.loop import Schedule, Workshop
from ilp_eci.neural.reading import Reading

MEMBERS = 2
SCHEDULE = Schedule(epochs=6, rate=2e-3, batch_size=8, weight_decay=0.05)
_WIDTH = 128
_UNCHECKED = -100  # what cross_entropy ignores


class Tag(IntEnum):
    OUTSIDE = 0
    BEGINS = 1
    CONTINUES = 2


@dataclass(frozen=True)
class _Words:
    vectors: Floats
    traits: Bags
    tags: Ints

    @classmethod
    def of(cls, document: Document, positions: Ints, vectors: Floats, tags: Ints) -> "_Words":
        tokens = (document.tokens[index] for index in positions)
        traits = (
            [f"tag {t.tag}", f"role {t.dep} {t.pos}", f"name {t.entity_type}"] for t in tokens
        )
        return cls(vectors, Bags.of(traits), tags)

    def __len__(self) -> int:
        return len(self.tags)


class EventNetwork(Network):
    def __init__(self, word: int) -> None:
        super().__init__()
        self.word = nn.Linear(word, _WIDTH)
        self.traits = nn.EmbeddingBag(BUCKETS, 8, mode="sum")
        nn.init.zeros_(self.traits.weight)
        self.neighbours = nn.Conv1d(_WIDTH + 8, _WIDTH // 2, kernel_size=3, padding=1)
        self.classifier = nn.Linear(_WIDTH // 2, len(Tag))

    def forward(self, words: _Words) -> Tensor:
        vectors = torch.from_numpy(words.vectors).to(self.device).float()
        hidden = self.word(0.5 * dropout(vectors, 0.3, self.training)).relu()
        traits = self.traits(*Bags.joined([words.traits], self.device))
        hidden = torch.cat([dropout(hidden, 0.2, self.training), 3 * traits], dim=1)
        return self.classifier(self.neighbours(hidden.T).T.relu()).float()

    def loss(self, lessons: Sequence[_Words]) -> Tensor:
        tags = torch.from_numpy(np.concatenate([lesson.tags for lesson in lessons]))
        return cross_entropy(torch.cat([self(lesson) for lesson in lessons]), tags.to(self.device))


class EventModel(Ensemble):
    name = "events"
    network = EventNetwork

    @classmethod
    def fit(
        cls, examples: Sequence[Example], readings: Sequence[Reading], workshop: Workshop
    ) -> "EventModel":
        """Only checked sentences teach: elsewhere, an unlabelled word may well be an event."""
        lessons = [
            _Words.of(example.document, reading.positions, reading.words, tags)
            for example, reading in zip(examples, readings, strict=True)
            if ((tags := _tags(example)[reading.positions]) != _UNCHECKED).any()
        ]
        return cls.train_on(
            [lessons] * MEMBERS, {"word": readings[0].words.shape[1]}, SCHEDULE, workshop
        )

    @torch.no_grad()
    def find(
        self, document: Document, positions: Ints, vectors: Floats, statements: Sequence[Statement]
    ) -> list[Span]:
        words = _Words.of(document, positions, vectors, np.zeros_like(positions))
        logits = torch.stack([member(words) for member in self]).mean(dim=0)
        chances = dict(zip(positions.tolist(), logits.softmax(dim=1).tolist(), strict=True))
        inside = {index: 1 - chance[Tag.OUTSIDE] for index, chance in chances.items()}
        runs: list[list[Token]] = []
        found = choose_events(document, inside, statements)
        for index in sorted(found):
            token, chance = document.tokens[index], chances[index]
            follows = index - 1 in found and runs[-1][-1].sentence == token.sentence
            if follows and chance[Tag.CONTINUES] > chance[Tag.BEGINS]:
                runs[-1].append(token)
            else:
                runs.append([token])
        return [(run[0].start, run[-1].end) for run in runs if any(map(_has_content, run))]


def _has_content(token: Token) -> bool:
    """False for the "to" that is left of "led to"."""
    return token.pos not in {"ADP", "PART", "PUNCT"} and any(map(str.isalpha, token.text))


def _tags(example: Example) -> Ints:
    document = example.document
    tags = np.full(len(document.tokens), Tag.OUTSIDE)
    for mention in document.mentions:
        tags[list(mention.tokens)] = Tag.CONTINUES
        tags[mention.tokens[0]] = Tag.BEGINS
    checked = [token.sentence in example.gold.checked_sentences for token in document.tokens]
    return np.where(checked, tags, _UNCHECKED)
