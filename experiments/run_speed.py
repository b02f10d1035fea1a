"""Time `run` beside its floor: spaCy's parse, and one plain pass of the encoder.

    python -m experiments.run_speed

The articles are every fortieth text of ECB+. Loading the models is left out on both sides.
"""

import resource
from collections.abc import Callable
from io import StringIO
from time import perf_counter

import torch

import ilp_eci
from experiments.results import keep
from ilp_eci.annotate.parsing import english
from ilp_eci.corpora.loading import load_corpus
from ilp_eci.formats.reports import write_table
from ilp_eci.neural.pretrained import load_pretrained
from ilp_eci.recipe import FROZEN_ENCODER

ROUNDS = 2


def seconds(work: Callable[[str], object], text: str) -> float:
    start = perf_counter()
    work(text)
    return perf_counter() - start


if __name__ == "__main__":
    corpus = load_corpus("esl")
    articles = [text.text for text in (corpus.texts + corpus.coreference_texts)[::40]]
    pipeline = ilp_eci.load(device="cpu")

    def run(text: str) -> None:
        write_table([pipeline(text)], StringIO())

    run(max(articles, key=len))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    tokenizer, encoder = load_pretrained(FROZEN_ENCODER)

    @torch.no_grad()
    def floor(text: str) -> None:
        english()(text)
        windows = tokenizer(text, truncation=True, max_length=512, return_overflowing_tokens=True)
        for ids in windows["input_ids"]:
            encoder(torch.tensor([ids]))

    # Turn by turn, so that a busy moment slows both alike.
    times = [[(seconds(run, t), seconds(floor, t)) for t in articles] for _ in range(ROUNDS)]
    ours, theirs = torch.tensor(times).amin(dim=0).sum(dim=0).tolist()
    words = sum(len(article.split()) for article in articles)
    figures = {
        "articles": len(articles),
        "words": words,
        "run, seconds": round(ours, 1),
        "parse and encoder, seconds": round(theirs, 1),
        "ratio": round(ours / theirs, 2),
        "peak MB on the longest": peak,
    }
    keep("run_speed", figures)
