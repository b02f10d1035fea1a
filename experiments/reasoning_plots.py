"""PPAT's Figures 3 and 5: attention over reasoning chains, and t-SNE of the pairs by layer.

    python -m experiments.reasoning_plots [--document ID] [--pair FIRST SECOND] [--ppat]

One network is trained without the development topics, and shown a document of theirs. --pair takes
two events' ids, as `ilp-eci export` gives them. By default it is the gold link across sentences
whose probability rises most in the reasoning.
"""

from argparse import ArgumentParser
from dataclasses import dataclass, field

import numpy as np
import torch
from matplotlib.figure import Figure
from sklearn.manifold import TSNE
from torch import Tensor, nn

from experiments.results import DOCS, keep
from experiments.rows import corpus_named
from ilp_eci.evaluation.crossvalidate import fold_material
from ilp_eci.evaluation.setup import Setup
from ilp_eci.example import Example
from ilp_eci.neural.reasoning import ProgressiveReasoning
from ilp_eci.options import Machine, NeuralSettings, ScorerName, Split
from ilp_eci.pairs import REACH
from ilp_eci.recipe import Recipe
from ilp_eci.training import Course, Trainer, examples_of

DEPTHS = "Encoder", "Within sentences", "Across, 1", "Across, 2", "Across, 3"
CHAINS_SHOWN = 7


@dataclass
class Trace:
    nodes: list[Tensor] = field(default_factory=list)  # per depth: [N, N, width]
    links: list[Tensor] = field(default_factory=list)  # per depth: [N, N]
    attention: list[Tensor] = field(default_factory=list)  # per step across: [N, N, N + 1]

    def follow(self, reasoning: ProgressiveReasoning) -> None:
        def classified(_: nn.Module, given: tuple[Tensor], logits: Tensor) -> None:
            self.nodes.append(given[0][0].float().cpu())
            self.links.append((logits + logits.transpose(1, 2))[0, ..., 0].sigmoid().float().cpu())

        def attended(layer: nn.Module, given: tuple[Tensor, Tensor]) -> None:
            self.attention.append(layer.weights(*given)[0].mean(dim=0).float().cpu())

        reasoning.classifier.register_forward_hook(classified)
        reasoning.cross_layer.attention.register_forward_pre_hook(attended)


def plot_attention(example: Example, trace: Trace, i: int, j: int) -> dict:
    document = example.document
    names = [f"{document.quote(n)} ({s + 1})" for n, s in enumerate(document.mention_sentences)]
    weights = torch.stack([(each[i, j] + each[j, i]) / 2 for each in trace.attention]).numpy()
    shown = [k for k in np.argsort(-weights.mean(axis=0)) if k not in (i, j)][:CHAINS_SHOWN]
    premises = trace.links[1]
    labels = [
        "the pair itself"
        if k == len(names)
        else f"through {names[k]}: {premises[i, k]:.2f}, {premises[j, k]:.2f}"
        for k in shown
    ]
    figure = Figure((9, 3.8), layout="constrained")
    chains, rise = figure.subplots(1, 2, width_ratios=(3, 2))
    for step, row in enumerate(weights):
        places = np.arange(len(shown)) + 0.27 * (step - 1)
        chains.barh(places, row[shown], height=0.25, label=DEPTHS[2 + step])
    chains.set_yticks(range(len(shown)), labels, parse_math=False)
    chains.invert_yaxis()
    chains.set_xlabel("Attention, as the mean of the heads")
    chains.legend(frameon=False)
    chances = [float(each[i, j]) for each in trace.links]
    rise.plot(DEPTHS, chances, "o-", color="0.2")
    rise.set(ylim=(0, 1), ylabel="Probability of a link")
    rise.set_xticks(range(len(DEPTHS)), DEPTHS, rotation=35, ha="right")
    for axes in chains, rise:
        axes.spines[["top", "right"]].set_visible(False)
    figure.suptitle(f"{names[i]} and {names[j]}, in {document.id}", parse_math=False)
    figure.savefig(DOCS / "attention.png", dpi=100)
    attention = dict(zip(labels, weights[:, shown].T.tolist(), strict=True))
    return {"pair": [names[i], names[j]], "probability": chances, "attention": attention}


def plot_layers(example: Example, trace: Trace) -> None:
    pairs, linked = example.document.pairs, example.gold.linked
    figure = Figure((12, 3), layout="constrained")
    for axes, title, nodes in zip(figure.subplots(1, 5), DEPTHS, trace.nodes, strict=True):
        vectors = (nodes + nodes.transpose(0, 1))[pairs.first, pairs.second].numpy()
        points = TSNE(perplexity=min(30, len(pairs) // 3), random_state=0).fit_transform(vectors)
        for is_link, colour, kind in (False, "C1", "No link"), (True, "C0", "Link"):
            for within, marker, where in (
                (False, "*", "across sentences"),
                (True, "o", "within one"),
            ):
                chosen = points[(linked == is_link) & (pairs.intra == within)]
                style = {"color": colour, "marker": marker, "linewidths": 0, "alpha": 0.8}
                axes.scatter(*chosen.T, s=22 if within else 34, label=f"{kind}, {where}", **style)
        axes.set(title=title, xticks=[], yticks=[])
    entries = axes.get_legend_handles_labels()
    figure.legend(*entries, loc="outside lower center", ncols=4, frameon=False)
    figure.savefig(DOCS / "layers.png", dpi=90)


if __name__ == "__main__":
    parser = ArgumentParser(usage=__doc__)
    parser.add_argument("--document", help="by default, the one with the most links")
    parser.add_argument("--pair", nargs=2)
    parser.add_argument("--ppat", action="store_true")
    options = parser.parse_args()
    recipe = Recipe(ScorerName.PPAT) if options.ppat else Recipe(neural=NeuralSettings(members=1))
    corpus = corpus_named("esl")
    (fold,) = Setup.of(corpus, recipe, Split.DEVELOPMENT).folds
    texts = {t.id: t for t in corpus.texts if t.id in fold.test and 3 < len(t.events) <= REACH}
    text = texts.get(options.document or max(texts, key=lambda id: len(texts[id].links)))
    if text is None:
        parser.error(f"choose a document from {', '.join(texts)}")
    keys = [event.key for event in text.events]
    if options.pair and len(set(options.pair) & set(keys)) < 2:
        parser.error(f"choose two events from {', '.join(keys)}")

    examples = examples_of(corpus, corpus.texts + corpus.coreference_texts, recipe.mentions)
    example = next(each for each in examples if each.document.id == text.id)
    course = Course(Trainer(recipe, Machine()), fold_material(fold, examples, Split.DEVELOPMENT))
    scorer, trace = course.scorer, Trace()
    trace.follow((scorer if options.ppat else scorer.model[0]).reasoning)
    scorer.score(example.document)
    pairs = example.document.pairs
    if options.pair:
        first, second = sorted(map(keys.index, options.pair))
    else:
        rises = (trace.links[-1] - trace.links[0])[pairs.first, pairs.second].numpy()
        best = np.where(example.gold.linked & ~pairs.intra, rises, -1).argmax()
        first, second = pairs.first[best], pairs.second[best]
    plot_layers(example, trace)
    keep("reasoning", {"document": text.id, **plot_attention(example, trace, first, second)})
