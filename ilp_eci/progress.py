"""Progress bars, on standard error and only where a person is watching."""

from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterable[Item]:
    return tqdm(items, description, total, leave=False, disable=None, delay=1)
