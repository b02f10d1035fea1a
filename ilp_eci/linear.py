"""Logistic regression over named features, stored as plain arrays."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file
from scipy.sparse import csr_array
from scipy.special import expit
from sklearn.feature_extraction import FeatureHasher
from sklearn.linear_model import LogisticRegression

from ilp_eci.arrays import Floats, Ints, Mask, runs
from ilp_eci.blocks import Block, Choices, Features

# Wide enough that names hardly ever collide. Hashing needs no vocabulary, so a document's rows
# can be computed once and used in every fold.
WIDTH = 2**31 - 1


def encode(rows: Iterable[Features]) -> csr_array:
    rows = list(rows)
    if not rows:
        return csr_array((0, WIDTH))
    return csr_array(FeatureHasher(WIDTH, alternate_sign=False).transform(rows))


def unit_length(vectors: Floats) -> Floats:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-6)


class Design:
    """The features of some items. Only training needs them as one matrix."""

    def __init__(self, size: int, blocks: Iterable[Block]) -> None:
        self.size = size
        self.blocks: list[tuple[Block, slice]] = []
        rows: list[Features] = []
        for block in blocks:
            start = len(rows)
            rows += block.rows if isinstance(block, Choices) else ({n: 1.0} for n in block.names)
            self.blocks.append((block, slice(start, len(rows))))
        self.rows = encode(rows)

    def weighed(self, worth: Floats) -> Floats:
        """From what each of `rows` is worth, what each item is."""
        total = np.zeros(self.size)
        for block, own in self.blocks:
            if isinstance(block, Choices):
                total += np.append(worth[own], 0)[block.choice]
            else:
                total += block.values @ worth[own]
        return total

    @cached_property
    def matrix(self) -> csr_array:
        uses = [np.zeros((3, 0))]
        for block, own in self.blocks:
            if isinstance(block, Choices):
                items = np.flatnonzero(block.choice >= 0)
                uses.append(np.stack([items, own.start + block.choice[items], np.ones_like(items)]))
            else:
                items, names = block.values.nonzero()
                uses.append(np.stack([items, own.start + names, block.values[items, names]]))
        *numbers, scales = np.concatenate(uses, axis=1)
        items, rows = (each.astype(np.int64) for each in numbers)
        # A sparse product would allocate an array as long as WIDTH.
        use, entry = runs(self.rows.indptr[rows], self.rows.indptr[rows + 1])
        places = items[use].astype(np.int32), self.rows.indices[entry]
        return csr_array((scales[use] * self.rows.data[entry], places), shape=(self.size, WIDTH))


@dataclass(frozen=True)
class LinearModel:
    columns: Ints  # sorted
    weights: Floats
    bias: float

    @classmethod
    def fit(
        cls, rows: csr_array, labels: Mask, *, c: float, balanced: bool, min_count: int = 1
    ) -> "LinearModel":
        columns, counts = np.unique(rows.indices, return_counts=True)
        columns = columns[counts >= min_count]
        if labels.all() or not labels.any() or not len(columns):
            # Nothing to tell apart: predict the smoothed rate, and without rows, no.
            odds = (labels.sum() + 1e-6) / ((~labels).sum() + 1)
            return cls(columns[:0], np.zeros(0, dtype=np.float32), float(np.log(odds)))
        fitted = LogisticRegression(
            C=c, class_weight="balanced" if balanced else None, solver="liblinear", random_state=0
        ).fit(_select(rows, columns), labels)
        return cls(columns, fitted.coef_[0].astype(np.float32), float(fitted.intercept_[0]))

    def probability(self, *designs: Design) -> Floats:
        """The designs hold different features of the same items."""
        terms = (each.weighed(self._worth(each.rows)) for each in designs)
        return expit(sum(terms, start=self.bias))

    def _worth(self, rows: csr_array) -> Floats:
        if not len(self.columns):
            return np.zeros(rows.shape[0])
        position = np.searchsorted(self.columns, rows.indices).clip(max=len(self.columns) - 1)
        terms = rows.data * self.weights[position] * (self.columns[position] == rows.indices)
        owners = np.repeat(np.arange(rows.shape[0]), np.diff(rows.indptr))
        return np.bincount(owners, terms, rows.shape[0]).astype(np.float64)

    def save(self, path: Path) -> None:
        arrays = {"columns": self.columns.astype(np.int32), "weights": self.weights}
        save_file(arrays | {"bias": np.array([self.bias])}, path)

    @classmethod
    def load(cls, path: Path) -> "LinearModel":
        arrays = load_file(path)
        if arrays.keys() != {"columns", "weights", "bias"}:
            raise ValueError(f"{path.name} holds no linear model")
        return cls(arrays["columns"], arrays["weights"], float(arrays["bias"][0]))


def _select(rows: csr_array, columns: Ints) -> csr_array:
    """`rows[:, columns]`, which in SciPy would allocate an array as long as WIDTH."""
    position = np.searchsorted(columns, rows.indices)
    known = np.append(columns, -1)[position] == rows.indices
    row_starts = np.append(0, known.cumsum())[rows.indptr]
    return csr_array(
        (rows.data[known], position[known].astype(np.int32), row_starts.astype(np.int32)),
        shape=(rows.shape[0], len(columns)),
    )
