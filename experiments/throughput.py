"""Words per second on one core for each scorer, and where the default `run` spends its time.

    python -m experiments.throughput

The articles are every fortieth text of ECB+. Loading the models is left out, and time is CPU time.
PPAT is BERT-base under untrained reasoning layers, which cost the same as trained ones.
"""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from time import process_time

import torch
from threadpoolctl import threadpool_limits

import ilp_eci
from experiments.results import keep
from experiments.rows import corpus_named
from ilp_eci.annotate.describe import describe
from ilp_eci.annotate.parsing import english, parse
from ilp_eci.collection.batches import in_batches
from ilp_eci.explaining import build_graph
from ilp_eci.formats.records import Source
from ilp_eci.neural.markers import MarkedEncoder
from ilp_eci.neural.ppat import PpatScorer
from ilp_eci.neural.pretrained import load_pretrained
from ilp_eci.pipeline import Pipeline
from ilp_eci.recipe import FROZEN_ENCODER, PPAT_ENCODER

SYSTEMS = {
    "features, lemma coreference": {"scorer": "features", "coref": "lemma"},
    "features, neural coreference": {"scorer": "features"},
    "neural (the default)": {},
    "neural, float32": {"precision": "float32"},
}
PPAT_ARTICLES = 3


def articles() -> list[str]:
    corpus = corpus_named("esl")
    return [text.text for text in corpus.texts + corpus.coreference_texts]


def words_per_second(work: Callable[[Sequence[str]], object], texts: Sequence[str]) -> float:
    work(["The quake caused a fire."])
    start = process_time()
    work(texts)
    return sum(len(text.split()) for text in texts) / (process_time() - start)


def running(pipeline: Pipeline) -> Callable[[Sequence[str]], object]:
    return lambda texts: [
        json.dumps(graph.to_dict())
        for batch in in_batches(Source("article", text) for text in texts)
        for graph in pipeline.together(batch)
    ]


def floor() -> Callable[[Sequence[str]], object]:
    tokenizer, encoder = load_pretrained(FROZEN_ENCODER)

    @torch.no_grad()
    def work(texts: Sequence[str]) -> None:
        for text in texts:
            english()(text)
            cut = tokenizer(text, truncation=True, max_length=512, return_overflowing_tokens=True)
            for ids in cut["input_ids"]:
                encoder(torch.tensor([ids]))

    return work


def stages(pipeline: Pipeline, texts: Sequence[str]) -> dict[str, float]:
    model, spent = pipeline.model, Counter()

    def timed(stage: str, work: Callable, *arguments: object) -> object:
        start = process_time()
        result = work(*arguments)
        spent[stage] += process_time() - start
        return result

    for text in texts:
        (document,) = timed(
            "Encoder and events", model.detector.detect, [timed("Parse", parse, text)]
        )
        chains = timed("Coreference", model.resolver.resolve, document)
        scores = timed("Links", model.scorer.score, document)
        structure = timed("ILP", describe, document, chains)
        decision = timed("ILP", pipeline.decider.decide, scores, structure)
        timed(
            "Labels and JSON",
            lambda *given: json.dumps(build_graph(*given).to_dict()),
            document,
            structure,
            decision,
        )
    return {stage: 100 * seconds / spent.total() for stage, seconds in spent.most_common()}


if __name__ == "__main__":
    threadpool_limits(1)
    torch.set_num_threads(1)
    texts = articles()[::40]
    speeds = {
        name: words_per_second(running(ilp_eci.load(device="cpu", **options)), texts)
        for name, options in SYSTEMS.items()
    }
    classical = ilp_eci.load(scorer="features", coref="lemma")
    ppat = PpatScorer(MarkedEncoder(*load_pretrained(PPAT_ENCODER)), None, ()).eval()
    with_ppat = replace(classical, model=replace(classical.model, scorer=ppat))
    with_ppat = replace(with_ppat, decider=replace(with_ppat.decider, families=()))
    speeds["ppat, lemma coreference"] = words_per_second(running(with_ppat), texts[:PPAT_ARTICLES])
    figures = {
        "articles": len(texts),
        "words": sum(len(text.split()) for text in texts),
        "words per second": speeds,
        "parse and plain encoder": words_per_second(floor(), texts),
        "stages": stages(ilp_eci.load(device="cpu"), texts),
    }
    keep("throughput", figures)
