"""F1 against each weight."""

from collections.abc import Sequence
from dataclasses import astuple
from math import ceil
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from ilp_eci.constraints.weights import NAMES, Weights
from ilp_eci.storage import staged
from ilp_eci.tuning.trials import Trials


def plot_trials(trials: Trials, chosen: Weights, varied: Sequence[str], path: Path) -> None:
    columns = min(len(varied), 4)
    rows = ceil(len(varied) / columns)
    figure = Figure((max(2.6 * columns, 6.5), 2.3 * rows + 0.6), layout="constrained")
    panels = figure.subplots(rows, columns, sharey=True, squeeze=False)
    f1, differs = trials.f1, trials.settings != astuple(chosen)
    for panel, name in zip(panels.flat, varied, strict=False):
        column = NAMES.index(name)
        tried = trials.settings[:, column]
        values = np.unique(tried)
        ranges = np.array([(f1[tried == v].min(), f1[tried == v].max()) for v in values])
        panel.vlines(values, *ranges.T, color="0.85", linewidth=6, label="All trials")
        line = np.flatnonzero(~np.delete(differs, column, axis=1).any(axis=1))
        line = line[np.argsort(tried[line])]
        panel.plot(tried[line], f1[line], "o-", markersize=4, label="The other weights as chosen")
        panel.plot(
            getattr(chosen, name),
            f1[~differs.any(axis=1)],
            "*",
            color="C3",
            markersize=12,
            label="Chosen",
        )
        panel.set_xlabel(name)
        panel.spines[["top", "right"]].set_visible(False)
    for panel in panels.flat[len(varied) :]:
        panel.set_visible(False)
    figure.supylabel("F1 on the development documents", size="medium")
    entries = panels[0, 0].get_legend_handles_labels()
    figure.legend(*entries, loc="outside upper center", ncols=3, frameon=False)
    with staged(path) as scratch:
        figure.savefig(scratch, dpi=110)
