"""Fine-tune PPAT on EventStoryLine, and record its F1, time and memory.

    python -m experiments.ppat gpu     BERT-base as published, on five folds of both splits
    python -m experiments.ppat cpu     MiniLM with narrow layers, on the first fold by document

Where the GPU's machine has no spaCy, run this here with --prepare, and carry the file that it
writes (experiments/prepared.json) there. --encoder names a local copy of the weights.
"""

import json
from argparse import ArgumentParser
from dataclasses import asdict, replace
from pathlib import Path
from time import monotonic

import numpy as np
import torch

from experiments.results import keep
from ilp_eci.document import Document, Mention, Token
from ilp_eci.evaluation.metrics import Metrics
from ilp_eci.example import Example, Gold, Material
from ilp_eci.neural.device import choose_device
from ilp_eci.neural.loop import Workshop
from ilp_eci.neural.ppat import PpatScorer
from ilp_eci.options import Device, MentionSet, NeuralSettings, Split
from ilp_eci.recipe import PPAT_ENCODER

PREPARED = Path(__file__).parent / "prepared.json"
SPLITS = Split.DOCUMENT, Split.TOPIC
SETTINGS = {
    "gpu": NeuralSettings(PPAT_ENCODER),
    "cpu": NeuralSettings(
        "sentence-transformers/all-MiniLM-L6-v2", epochs=4, learning_rate=3e-4, width=96
    ),
}


def prepare() -> None:
    from ilp_eci.annotate.corpus_parses import parse_examples
    from ilp_eci.corpora.loading import load_corpus
    from ilp_eci.evaluation.folds import make_folds

    corpus = load_corpus("esl")
    content = {
        "examples": list(map(asdict, parse_examples(corpus.texts, MentionSet.ALL))),
        "folds": {split: list(map(asdict, make_folds(corpus, split))) for split in SPLITS},
    }
    PREPARED.write_text(json.dumps(content, default=lambda values: np.array([*values]).tolist()))


def read_example(stored: dict) -> Example:
    document, gold = stored["document"], stored["gold"]
    tokens = tuple(Token(*fields) for fields in document["tokens"])
    mentions = tuple(Mention(**fields) for fields in document["mentions"])
    labels = Gold(np.array(gold["linked"], bool), np.array(gold["direction"]), gold["chains"])
    return Example(Document(document["id"], document["text"], tokens, mentions), labels, "")


def measure(
    examples: list[Example], folds: list[dict], settings: NeuralSettings, device: torch.device
) -> dict[str, object]:
    metrics, everything, seconds = Metrics(), Metrics(), []
    for fold in folds:
        training, development, test = (
            [example for example in examples if example.document.id in fold[part]]
            for part in ("training", "development", "test")
        )
        start, material = monotonic(), Material(training, development)
        scorer = PpatScorer.fit(material, settings.encoder, settings, Workshop(device))
        seconds.append(round(monotonic() - start))
        for example in test:
            scores = scorer.score(example.document)
            metrics += Metrics.of(example, scores.link > 0.5, scores.forward >= 0.5)
            everything += Metrics.of(example, scores.link >= 0, scores.forward >= 0.5)
    figures = {name: str(counts) for name, counts in metrics.rows().items()}
    return figures | {"every pair": str(everything.overall), "seconds in each fold": seconds}


if __name__ == "__main__":
    parser = ArgumentParser(usage=__doc__)
    parser.add_argument("machine", choices=SETTINGS)
    parser.add_argument("--prepare", action="store_true")
    parser.add_argument("--encoder")
    options = parser.parse_args()
    if options.prepare or not PREPARED.exists():
        prepare()
    if options.prepare:
        parser.exit()
    on_gpu, settings = options.machine == "gpu", SETTINGS[options.machine]
    device = choose_device(Device.CUDA if on_gpu else Device.CPU)
    settings = replace(settings, encoder=options.encoder or settings.encoder)
    prepared = json.loads(PREPARED.read_bytes())
    examples = list(map(read_example, prepared["examples"]))
    runs = (
        prepared["folds"] if on_gpu else {"document, first fold": prepared["folds"]["document"][:1]}
    )
    figures = {name: measure(examples, folds, settings, device) for name, folds in runs.items()}
    if on_gpu:
        figures["card"] = torch.cuda.get_device_name()
        figures["peak GB"] = round(torch.cuda.max_memory_allocated() / 2**30, 1)
    named = replace(settings, encoder=Path(settings.encoder).name)
    keep(f"ppat_{options.machine}", {"settings": asdict(named), **figures})
