"""Table 2 and Figure 2 of Gao et al. (2019), with their features, mentions and weights.

python -m experiments.gao
"""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
from matplotlib.figure import Figure

from experiments.results import DOCS, keep
from experiments.rows import ALONE, REPLACED, corpus_named, figures, rows
from ilp_eci.decision import Decider
from ilp_eci.evaluation.comparison import Row, difference
from ilp_eci.options import CorefName, FamilyName, FeatureGroup, ScorerName, parse_subset
from ilp_eci.recipe import Recipe

LEXICAL = "words,matches,wordnet,vectors,modifiers,arguments"
FULL = f"{LEXICAL},potential,paths,tags"
PLOTTED = "LR (full)", "+ score replacement", "+ coreference"
LENGTHS = 1, 4, 6, 8, 11, 100


def classical(groups: str, coref: CorefName = CorefName.LEMMA) -> Recipe:
    return Recipe(ScorerName.FEATURES, coref, None, parse_subset(FeatureGroup, groups, "group"))


def by_length(table: Mapping[str, Row]) -> dict[str, dict[str, float]]:
    """The mean F1 of the documents that have a gold link, by their sentences with events."""
    lengths = {
        text.id: len({event.sentence for event in text.events})
        for text in corpus_named("esl").texts
        if text.links
    }
    found = {}
    for low, high in pairwise(LENGTHS):
        ids = [
            id for id in table[PLOTTED[0]].reports[0].decisions if low <= lengths.get(id, 0) < high
        ]
        label = f"{low}+" if high == LENGTHS[-1] else f"{low}–{high - 1}"
        found[label] = {"documents": len(ids)} | {
            name: np.mean([r.by_document[id].overall.f1 for r in table[name].reports for id in ids])
            for name in PLOTTED
        }
    return found


def plot(bins: Mapping[str, Mapping[str, float]]) -> None:
    figure = Figure((6, 3.6), layout="constrained")
    axes = figure.subplots()
    ticks = [f"{label}\n({each['documents']})" for label, each in bins.items()]
    labels = "Logistic regression", "+ score replacement", "+ the ILP"
    for name, label, marker in zip(PLOTTED, labels, "os^", strict=True):
        axes.plot(ticks, [each[name] for each in bins.values()], marker=marker, label=label)
    axes.set(xlabel="Sentences with events (documents)", ylabel="Mean F1 of a document")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(DOCS / "length.png", dpi=100)


if __name__ == "__main__":
    families = tuple(FamilyName)
    added = {f"+ {name}": Decider(families[: n + 1]) for n, name in enumerate(families)}
    table = (
        rows(Recipe(ScorerName.EVERY_PAIR, CorefName.LEMMA), {"OP": ALONE})
        | rows(classical(LEXICAL), {"LR (lexical)": ALONE})
        | rows(classical("potential"), {"LR (causal potential)": ALONE})
        | rows(classical(FULL), {"LR (full)": ALONE})
        | rows(classical(FULL, CorefName.NEURAL), {"+ score replacement": REPLACED, **added})
    )
    tested = [
        ("+ main-event", "+ score replacement"),
        ("+ coreference", "+ locality"),
        ("+ coreference", "+ score replacement"),
    ]
    tests = [{"row": a, "baseline": b, **difference(table[a], table[b])} for a, b in tested]
    bins = by_length(table)
    keep("gao", {"rows": figures(table), "differences": tests, "by length": bins})
    plot(bins)
