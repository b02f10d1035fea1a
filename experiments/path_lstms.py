"""The two dependency-path baselines of Gao et al.'s Table 2, as that paper describes them.

    python -m experiments.path_lstms

The sizes and the training are ours, and the word vectors are spaCy's. As for the logistic
regressions, links and non-links weigh the same, within sentences and across them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, dropout, normalize
from torch.nn.utils.rnn import pack_padded_sequence, pad_sequence

from experiments.results import keep
from experiments.rows import ALONE, SEEDS, corpus_named
from ilp_eci.annotate.parsing import word_vectors
from ilp_eci.document import Document
from ilp_eci.evaluation.comparison import Row
from ilp_eci.evaluation.crossvalidate import score_folds
from ilp_eci.evaluation.report import Report
from ilp_eci.evaluation.setup import Setup
from ilp_eci.example import Example
from ilp_eci.features.syntax import routes
from ilp_eci.neural.loop import Schedule, Training
from ilp_eci.options import CorefName, MentionSet, Split
from ilp_eci.recipe import Recipe
from ilp_eci.scoring import NO_PAIRS, PairScores

SCHEDULE = Schedule(epochs=4, rate=3e-3, batch_size=1, weight_decay=0.01)
WIDTHS = 48, 16, 16  # of a word, its tag and its dependency
HIDDEN = 32
BUCKETS = 512


@dataclass(frozen=True)
class Paths:
    """A document's distinct token sequences, and which of them each pair uses."""

    words: Tensor
    labels: Tensor  # [tokens, 2]: tag and dependency
    steps: Tensor  # [sequences, longest]
    lengths: Tensor
    of_pairs: Tensor  # [pairs, sequences of a pair]

    @classmethod
    def of(cls, document: Document, by_pair: Sequence[Sequence[Sequence[int]]]) -> "Paths":
        numbers: dict[tuple[int, ...], int] = {}
        uses = [[numbers.setdefault(tuple(path), len(numbers)) for path in own] for own in by_pair]
        used, steps = pad_sequence(list(map(torch.tensor, numbers)), batch_first=True).unique(
            return_inverse=True
        )
        tokens = [document.tokens[index] for index in used]
        words = torch.from_numpy(word_vectors([token.text.lower() for token in tokens]))
        labels = [[crc32(name.encode()) % BUCKETS for name in (t.tag, t.dep)] for t in tokens]
        lengths = torch.tensor(list(map(len, numbers)))
        return cls(10 * normalize(words), torch.tensor(labels), steps, lengths, torch.tensor(uses))


class PathNetwork(nn.Module):
    def __init__(self, streams: Sequence[int], sequences: int) -> None:
        super().__init__()
        self.streams = list(streams)
        self.word = nn.Linear(300, WIDTHS[0])
        self.labels = nn.Embedding(BUCKETS, WIDTHS[1])
        self.lstms = nn.ModuleList(nn.LSTM(width, HIDDEN, bidirectional=True) for width in streams)
        self.classifier = nn.Sequential(
            nn.Linear(2 * HIDDEN * len(streams) * sequences, 64), nn.ReLU(), nn.Linear(64, 1)
        )

    def forward(self, paths: Paths) -> Tensor:
        words = self.word(dropout(paths.words, 0.3, self.training))
        tokens = torch.cat([words, self.labels(paths.labels).flatten(1)], dim=1)
        steps = pack_padded_sequence(paths.steps, paths.lengths, True, enforce_sorted=False)
        last = [
            lstm(steps._replace(data=stream[steps.data]))[1][0]
            for lstm, stream in zip(self.lstms, tokens.split(self.streams, dim=1), strict=True)
        ]
        encoded = torch.cat(last).transpose(0, 1).flatten(1)
        return self.classifier(encoded[paths.of_pairs].flatten(1)).squeeze(1)


class PathScorer:
    def __init__(self, seed: int) -> None:
        self.seed = seed

    def build(self) -> PathNetwork:
        raise NotImplementedError

    def sequences(self, up: list[int], top: list[int], down: list[int]) -> list[list[int]]:
        raise NotImplementedError

    def paths(self, document: Document) -> Paths:
        found = routes(document)
        within = {(i, j): (up, [top], down) for i, j, up, top, down in found.meetings}
        each = (
            within.get((i, j), (found.to_root[i], [], found.to_root[j])) for i, j in document.pairs
        )
        return Paths.of(document, [self.sequences(*path) for path in each])

    def fit(self, examples: Sequence[Example]) -> None:
        examples = [example for example in examples if len(example.document.pairs)]
        lessons = [self.paths(example.document) for example in examples]
        kinds = [2 * example.document.pairs.intra + example.gold.linked for example in examples]
        counts = np.bincount(np.concatenate(kinds)).reshape(2, 2)
        weights = torch.from_numpy(counts.mean(axis=1, keepdims=True) / counts).float().flatten()

        def loss(batch: Sequence[int]) -> Tensor:
            kind = torch.from_numpy(kinds[batch[0]])
            logits = self.network(lessons[batch[0]])
            return binary_cross_entropy_with_logits(logits, (kind % 2).float(), weights[kind])

        torch.manual_seed(self.seed)
        self.network = self.build()
        Training(self.network, SCHEDULE, self.seed).run(list(map(len, kinds)), loss)

    @torch.no_grad()
    def score(self, document: Document) -> PairScores:
        if not len(document.pairs):
            return NO_PAIRS
        link = self.network(self.paths(document)).sigmoid().numpy()
        return PairScores(link, np.ones_like(link))


class TwoBranches(PathScorer):
    """After Cheng and Miyao (2017): one BiLSTM reads each mention's way up to the top."""

    name = "two-branch-lstm"

    def build(self) -> PathNetwork:
        return PathNetwork([sum(WIDTHS)], sequences=2)

    def sequences(self, up: list[int], top: list[int], down: list[int]) -> list[list[int]]:
        return [up + top, down + top]


class ThreeStreams(PathScorer):
    """After Choubey and Huang (2017b): a BiLSTM each for the path's words, tags and relations."""

    name = "three-stream-lstm"

    def build(self) -> PathNetwork:
        return PathNetwork(WIDTHS, sequences=1)

    def sequences(self, up: list[int], top: list[int], down: list[int]) -> list[list[int]]:
        return [up + top + down[::-1]]


def measure(kind: type[PathScorer], split: Split = Split.TOPIC, seeds: int = SEEDS) -> Row:
    reports = []
    for seed in range(seeds):
        recipe = Recipe(kind(seed), CorefName.LEMMA, MentionSet.GAO, seed=seed)
        setup = Setup.of(corpus_named("esl"), recipe, split)
        reports.append(Report.of(score_folds(setup), setup, ALONE))
    return Row(reports)


if __name__ == "__main__":
    torch.set_num_threads(1)
    kinds = {"Cheng and Miyao (2017)": TwoBranches, "Choubey and Huang (2017b)": ThreeStreams}
    keep("path_lstms", {name: measure(kind).to_dict() for name, kind in kinds.items()})
