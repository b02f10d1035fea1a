"""Settings of the weights, and how each did."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from itertools import product
from math import prod
from typing import TextIO

import numpy as np

from ilp_eci.arrays import Floats, Ints
from ilp_eci.blocks import numbered
from ilp_eci.cache import ArrayCache, fingerprint
from ilp_eci.constraints.weights import NAMES, Weights
from ilp_eci.decision import Decider
from ilp_eci.evaluation.crossvalidate import Scored
from ilp_eci.evaluation.significance import f1
from ilp_eci.inference.sweep import Grid, Sweep, count_task
from ilp_eci.progress import track
from ilp_eci.version import __version__
from ilp_eci.workers import Workers

# A large grid is cut along the weights in this order. Nearly every part depends on the first.
_CUT_ORDER = [NAMES.index(name) for name in ("c", "f", "s", "m2", "n2", "m1", "n1", "t")]
_LARGEST_SLAB = 20_000


@dataclass(frozen=True)
class Trials:
    settings: Floats  # [T, 8]
    # [T, groups of documents, 4]: correct, predicted and gold links; solves not proven optimal.
    by_group: Ints

    @classmethod
    def joined(cls, parts: Sequence["Trials"]) -> "Trials":
        """Each setting once, in the order of its first trial."""
        settings = np.concatenate([part.settings for part in parts])
        first = np.sort(np.unique(settings, axis=0, return_index=True)[1])
        return cls(settings[first], np.concatenate([part.by_group for part in parts])[first])

    @cached_property
    def counts(self) -> Ints:
        return self.by_group.sum(axis=1)

    @property
    def f1(self) -> Floats:
        return f1(self.counts[:, :3].astype(float))

    def best(self, near: Weights) -> Weights:
        """Of equally good settings, the one that moves least."""
        distance = abs(self.settings - astuple(near)).sum(axis=1).round(9)
        return Weights(*self.settings[np.lexsort((distance, -self.f1))[0]].tolist())

    def no_worse_than(self, weights: Weights) -> "Trials":
        """The trials that do as well as that one, whichever group is left out."""
        others = f1((self.counts[:, None] - self.by_group)[..., :3].astype(float))
        (own,) = others[(self.settings == astuple(weights)).all(axis=1)]
        kept = (others >= own).all(axis=1)
        return Trials(self.settings[kept], self.by_group[kept])

    def write_csv(self, stream: TextIO) -> None:
        correct, predicted, gold, unproven = self.counts.T
        rates = 100 * correct / predicted.clip(min=1), 100 * correct / gold.clip(min=1), self.f1
        columns = *self.settings.T, *np.round(rates, 3), correct, predicted, gold, unproven
        writer = csv.writer(stream, lineterminator="\n")
        writer.writerow(
            [*NAMES, "precision", "recall", "f1", "correct", "predicted", "gold", "not_optimal"]
        )
        writer.writerows(zip(*(column.tolist() for column in columns), strict=True))


class Examiner:
    """Tries settings on documents that were scored and built once.

    What it finds is cached, so a repeated or resumed search solves nothing twice.
    """

    def __init__(self, scored: Sequence[Scored], decider: Decider, workers: Workers) -> None:
        self.workers, self.cache = workers, ArrayCache("trials")
        self.sweeps = [_sweep(item, decider) for item in scored]
        self.topics = numbered(item.example.topic for item in scored)[1]
        self.gold = [item.example.gold.link_count for item in scored]
        self.key = fingerprint(__version__, [sweep.identity for sweep in self.sweeps])

    def examine(self, grids: Sequence[Grid], *, by_topic: bool) -> Trials:
        groups = self.topics * by_topic
        gold = np.bincount(groups, self.gold)
        slabs = [slab for grid in grids for slab in _slabs(grid)]
        keys = {slab: fingerprint(self.key, groups, slab) for slab in slabs}
        known = {slab: stored["counts"] for slab in keys if (stored := self.cache.get(keys[slab]))}
        missing = [slab for slab in keys if slab not in known]
        found = self.workers.map(count_task, ((s, slab) for slab in missing for s in self.sweeps))
        results = iter(track(found, "Trying settings", len(missing) * len(self.sweeps)))
        for slab in missing:
            total = np.zeros((*map(len, slab), len(gold), 3), dtype=np.int32)
            for group, counts in zip(groups, results, strict=False):
                total[..., group, :] += counts
            known[slab] = total.reshape(-1, len(gold), 3)
            self.cache.put(keys[slab], {"counts": known[slab]})
        return Trials.joined(
            [
                Trials(np.array([*product(*slab)]), np.insert(known[slab], 2, gold, 2))
                for slab in keys
            ]
        )


def _sweep(item: Scored, decider: Decider) -> Sweep:
    scores, _ = decider.replaced(item.scores, item.structure)
    gold = item.example.gold
    return Sweep.of(
        lambda each: replace(decider, weights=each).program(scores, item.scores, item.structure),
        np.column_stack([gold.linked, gold.labelled]).astype(np.int32),
        decider.time_limit,
    )


def _slabs(grid: Grid) -> Iterator[Grid]:
    cut, size = [], prod(map(len, grid))
    for axis in _CUT_ORDER:
        if size > _LARGEST_SLAB:
            cut.append(axis)
            size //= len(grid[axis])
    return product(
        *([(value,) for value in axis] if n in cut else [axis] for n, axis in enumerate(grid))
    )
