"""Logistic regression over named features, stored as plain arrays."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file
from scipy.sparse import csr_array
from scipy.special import expit
from sklearn.feature_extraction import FeatureHasher
from sklearn.linear_model import LogisticRegression

from ilp_eci.document import Floats, Ints, Mask

# A string value makes the indicator "name=value".
Features = dict[str, float | str]

# Wide enough that names hardly ever collide. Hashing needs no vocabulary, so a document's rows
# can be computed once and used in every fold.
WIDTH = 2**31 - 1


def encode(rows: Iterable[Features]) -> csr_array:
    rows = list(rows)
    if not rows:
        return csr_array((0, WIDTH))
    return csr_array(FeatureHasher(WIDTH, alternate_sign=False).transform(rows))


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
            # Nothing to tell apart: predict the smoothed rate.
            odds = (labels.sum() + 1) / ((~labels).sum() + 1)
            return cls(columns[:0], np.zeros(0, dtype=np.float32), float(np.log(odds)))
        fitted = LogisticRegression(
            C=c, class_weight="balanced" if balanced else None, solver="liblinear", random_state=0
        ).fit(_select(rows, columns), labels)
        return cls(columns, fitted.coef_[0].astype(np.float32), float(fitted.intercept_[0]))

    def probability(self, rows: csr_array) -> Floats:
        return expit(_select(rows, self.columns) @ self.weights + self.bias)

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
