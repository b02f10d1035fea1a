"""How sure an F1 is, and a difference between two. Documents are the units that are resampled.

Counts are [documents, 3]: correct, predicted and gold links.
"""

import numpy as np

from ilp_eci.arrays import Floats

ROUNDS = 10_000
_ROUNDS_AT_ONCE = 500


def f1(counts: Floats) -> Floats:
    correct, predicted, gold = np.moveaxis(counts, -1, 0)
    return 200 * correct / np.maximum(predicted + gold, 1e-9)


def interval(counts: Floats, seed: int, less: Floats | None = None) -> tuple[float, float]:
    """The 95% bootstrap interval of F1, or of its lead over `less` on the same documents."""
    random, size = np.random.RandomState(seed), len(counts)
    found = []
    for _ in range(ROUNDS // _ROUNDS_AT_ONCE):
        draws = random.multinomial(size, np.full(size, 1 / size), _ROUNDS_AT_ONCE)
        found.append(f1(draws @ counts) - (0 if less is None else f1(draws @ less)))
    low, high = np.percentile(found, [2.5, 97.5]).tolist()
    return low, high


def p_value(one: Floats, other: Floats, seed: int) -> float:
    """Paired randomisation, two-sided: how often swapping documents' results gives such a gap."""
    random = np.random.RandomState(seed)
    ours, theirs = one.sum(axis=0), other.sum(axis=0)
    observed, as_large = abs(f1(ours) - f1(theirs)), 0
    for _ in range(ROUNDS // _ROUNDS_AT_ONCE):
        moved = random.randint(2, size=(_ROUNDS_AT_ONCE, len(one))) @ (other - one)
        as_large += (abs(f1(ours + moved) - f1(theirs - moved)) >= observed - 1e-9).sum()
    return float(as_large + 1) / (ROUNDS + 1)
