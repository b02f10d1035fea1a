"""Rebuild the model that `ilp-eci run` uses by default. docs/model-card.md describes it.

    ILP_ECI_DATA=folder python -m experiments.shipped.neural

The folder holds the Causal News Corpus's train_subtask2_grouped.csv. No MECI text is read.
"""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from zlib import crc32

import numpy as np
import torch
from joblib import cpu_count
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

from experiments.shipped import causal_news, marked_texts
from ilp_eci.annotate.corpus_parses import parse_examples
from ilp_eci.annotate.parsing import parse
from ilp_eci.constraints import Weights
from ilp_eci.corpora.loading import load_corpus
from ilp_eci.document import Document
from ilp_eci.example import Example, Material
from ilp_eci.model import SHIPPED, Model
from ilp_eci.neural.frozen import NeuralDetector, NeuralResolver, NeuralScorer
from ilp_eci.neural.loop import Workshop
from ilp_eci.neural.reader import Reader
from ilp_eci.neural.reading import Reading
from ilp_eci.options import MentionSet, NeuralSettings
from ilp_eci.progress import track
from ilp_eci.recipe import FROZEN_ENCODER
from ilp_eci.version import __version__

WORKSHOP = Workshop(torch.device("cpu"), jobs=cpu_count())
SETTINGS = NeuralSettings(epochs=6, learning_rate=2e-3, batch_size=8)
# Chosen on the calibration part of the Causal News Corpus, and on MECI's training part.
WEIGHTS = Weights(m1=0, m2=0, n1=0, n2=0.1, f=0, t=0, c=0, s=0.05)
RECORD = {
    "version": __version__,
    "scorer": "neural",
    "coref": "neural",
    "data": [
        "EventStoryLine v0.9 (Caselli and Vossen 2017, CC BY 3.0)",
        "ECB+ (Cybulska and Vossen 2014, CC BY 3.0)",
        "Causal News Corpus V2 (Tan et al., CC0), less a held-out eighth",
        "model-labelled texts written for this project",
    ],
}


class CuttingReader(Reader):
    """Training texts fit in one window, and long texts do not. So some are cut as if they were."""

    def _read(self, document: Document) -> Reading:
        reading, draw = super()._read(document), crc32(document.id.encode())
        if draw % 4 or len(document.pairs) < 50:
            return reading
        before = (
            document.mention_sentences < document.mention_sentences[draw % len(document.mentions)]
        )
        together = document.pairs.ends_in(before) != 1
        return replace(reading, attention=reading.attention * together[:, None])


@dataclass(frozen=True)
class Data:
    stories: list[Example]  # EventStoryLine
    chains_only: list[Example]  # the rest of ECB+
    written: list[Example]

    @classmethod
    def read(cls) -> "Data":
        corpus = load_corpus("esl")
        stories = parse_examples(corpus.texts, MentionSet.ALL)
        return cls(
            [replace(story, gold=replace(story.gold, generous=True)) for story in stories],
            parse_examples(corpus.coreference_texts, MentionSet.ALL),
            list(marked_texts.read_examples()),
        )

    @property
    def with_events(self) -> list[Example]:
        return self.stories + self.chains_only + self.written


def news_examples(part: str, detector: NeuralDetector) -> list[Example]:
    """The corpus marks no events, so they are detected."""
    sentences = causal_news.read_sentences(causal_news.data_file(causal_news.FILENAME), part)
    return [
        causal_news.as_example(sentence, *detector.detect([parse(sentence.text, sentence.id)]))
        for sentence in track(sentences, "Detecting")
    ]


def calibrated(scorer: NeuralScorer, examples: Sequence[Example]) -> NeuralScorer:
    """Platt scaling. A pair is right if it runs between a cause's span and its effect's."""
    scores = np.concatenate([scorer.score(example.document).link for example in examples])
    linked = np.concatenate([example.gold.linked for example in examples])
    unsure = np.concatenate([example.gold.unsure for example in examples])
    # Spans excuse a link between any of their events, but do not ask for one. And the fit must
    # not be spent on the mass of pairs that nobody would link.
    likely = np.where(unsure, scores > 0.5, scores > 0.02)
    right = linked | unsure
    fitted = LogisticRegression().fit(
        logit(scores[likely].clip(max=1 - 1e-6))[:, None], right[likely]
    )
    return replace(scorer, calibration=(float(fitted.coef_[0, 0]), float(fitted.intercept_[0])))


def build(data: Data) -> Model:
    reader = CuttingReader(FROZEN_ENCODER, WORKSHOP.device, on_disk=True)
    detector = NeuralDetector.fit(data.with_events, reader, WORKSHOP)
    # With a story to each text, words are worth as much here as in a split by document.
    material = Material(data.stories + data.written, (), data.chains_only, same_stories=True)
    resolver = NeuralResolver.fit(material, reader, WORKSHOP)
    material = replace(
        material, training=[*material.training, *news_examples("training", detector)]
    )
    scorer = NeuralScorer.fit(material, reader, resolver, SETTINGS, WORKSHOP)
    scorer = calibrated(scorer, news_examples("calibration", detector))
    return Model(detector, resolver, scorer, WEIGHTS, RECORD, replacement=False)


if __name__ == "__main__":
    model = build(Data.read())
    shutil.rmtree(SHIPPED / "neural", ignore_errors=True)
    model.save(SHIPPED / "neural")
