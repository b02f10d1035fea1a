"""Names for arrays by their kind of element, and ragged ranges."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Mask = NDArray[np.bool_]


def runs(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """The ranges from `starts` to `stops`, end to end: each value's range, and the value."""
    sizes = stops - starts
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return owners, np.arange(len(owners)) + (stops - sizes.cumsum())[owners]
