"""Named features of many items, held so that what the items share is computed once."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from ilp_eci.arrays import Floats, Ints, Mask

# A string value makes the indicator "name=value".
Features = dict[str, float | str]


@dataclass(frozen=True)
class Choices:
    """Each item has the features of one of these rows, or with -1 of none."""

    rows: Sequence[Features]
    choice: Ints

    @classmethod
    def by_value(cls, values: Ints, row: Callable[[int], Features]) -> "Choices":
        distinct, choice = np.unique_inverse(values)
        return cls([row(value) for value in distinct.tolist()], choice)

    @classmethod
    def for_some(cls, items: Mask, rows: Iterable[Features]) -> "Choices":
        """A row of its own for each of `items`."""
        return cls(list(rows), np.where(items, items.cumsum() - 1, -1))

    def only(self, items: Mask) -> "Choices":
        return Choices(self.rows, np.where(items, self.choice, -1))


@dataclass(frozen=True)
class Numbers:
    names: Sequence[str]
    values: Floats  # [items, names]

    @classmethod
    def of(cls, columns: dict[str, Floats | Ints | Mask]) -> "Numbers":
        return cls(list(columns), np.column_stack(list(columns.values())).astype(np.float64))


Block = Choices | Numbers
Label = TypeVar("Label", bound=Hashable)


def numbered(labels: Iterable[Label]) -> tuple[list[Label], Ints]:
    """The distinct labels in order of first appearance, and the place of each label among them."""
    places: dict[Label, int] = {}
    numbers = np.array([places.setdefault(label, len(places)) for label in labels], dtype=np.int64)
    return list(places), numbers
