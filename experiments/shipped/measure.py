"""Measure the shipped model on data that it has not seen, and plot its reliability.

    ILP_ECI_DATA=folder python -m experiments.shipped.measure cases.jsonl

The folder holds train_subtask2_grouped.csv and meci-en.zip. Each line of cases.jsonl has an
`id`, a `text`, and `links` and `not_links` as pairs of words.
"""

import json
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

import ilp_eci
from experiments.results import keep
from experiments.shipped import causal_news
from experiments.shipped.judging import Judged, judge_cases, judge_given_events, judge_news
from ilp_eci.collection.batches import in_batches
from ilp_eci.corpora.meci import read_meci
from ilp_eci.formats.records import Source
from ilp_eci.graph import CausalGraph
from ilp_eci.pipeline import Pipeline

PLOT = Path(__file__).parents[2] / "docs" / "reliability.png"
EDGES = np.array([0.2, 0.5, 0.6, 0.7, 0.8, 0.9, 1.01])
LEAST_CONFIDENCES = 0.7, 0.85


def graphs(pipeline: Pipeline, sources: list[Source]) -> list[CausalGraph]:
    return [graph for batch in in_batches(sources) for graph in pipeline.together(batch)]


def bins(judged: Judged) -> list[tuple[float, float, int]]:
    """(mean confidence, share right, links), where a bin has ten links or more."""
    confidence, right = np.array(judged.links).T
    members = (np.digitize(confidence, EDGES) == number for number in range(1, len(EDGES)))
    return [(confidence[m].mean(), right[m].mean(), m.sum()) for m in members if m.sum() >= 10]


def calibration_error(judged: Judged) -> float:
    stated, right, sizes = np.array(bins(judged)).T
    return round(float(np.average(abs(stated - right), weights=sizes)), 3)


def plot(curves: dict[str, Judged]) -> None:
    figure, axes = plt.subplots(figsize=(5.2, 4.4), layout="constrained")
    axes.plot([0, 1], [0, 1], color="0.7", linestyle="--", label="Perfect")
    for (name, judged), marker in zip(curves.items(), "os", strict=True):
        stated, right, sizes = np.array(bins(judged)).T
        error = np.sqrt(right * (1 - right) / sizes)
        axes.errorbar(stated, right, error, marker=marker, capsize=2, label=name)
    axes.set(
        xlabel="Confidence", ylabel="Share of links that are labelled", xlim=(0, 1), ylim=(0, 1)
    )
    axes.legend(frameon=False, loc="upper left")
    figure.savefig(PLOT, dpi=110)


if __name__ == "__main__":
    pipeline = ilp_eci.load()
    news = causal_news.read_sentences(causal_news.data_file(causal_news.FILENAME), "held out")
    meci = list(read_meci(causal_news.data_file("meci-en.zip"), "dev"))
    cases = [json.loads(line) for line in Path(sys.argv[1]).read_text().splitlines()]
    news_sources = [Source(sentence.id, sentence.text) for sentence in news]
    meci_sources = [Source(t.id, t.text, tuple(e.pieces[0] for e in t.events)) for t in meci]
    news_graphs, meci_graphs = (graphs(pipeline, each) for each in (news_sources, meci_sources))
    curves = {
        "Causal News Corpus, held out": judge_news(news, news_graphs),
        "MECI dev": judge_given_events(meci, meci_graphs),
    }
    figures = {
        name: judged.figures | {"calibration error": calibration_error(judged)}
        for name, judged in curves.items()
    }
    for least in LEAST_CONFIDENCES:
        figures[f"--min-confidence {least}"] = (
            judge_news(news, (graph.above(least) for graph in news_graphs)).figures
            | judge_given_events(meci, (graph.above(least) for graph in meci_graphs)).figures
        )
    exact = ilp_eci.load(precision="float32")
    figures["--precision float32"] = (
        judge_news(news, graphs(exact, news_sources)).figures
        | judge_given_events(meci, graphs(exact, meci_sources)).figures
    )
    figures["cases"] = judge_cases(cases, pipeline.pipe(case["text"] for case in cases))
    plot(curves)
    keep("shipped_model", figures)
