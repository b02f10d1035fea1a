"""The main events of a document (Gao et al., section 5.1)."""

import numpy as np

from ilp_eci.arrays import Mask
from ilp_eci.pairs import Pairs
from ilp_eci.structure import Coreference

MAIN_EVENTS = 2


def main_mentions(coreference: Coreference, pairs: Pairs) -> Mask:
    """The set Λ: the mentions of the two longest chains.

    Ties go to the greater sum of coreference confidences (footnote 6), then to the earlier chain.
    """
    chains = coreference.chains
    sizes = np.bincount(chains)
    cohesion = np.zeros(len(sizes))
    if coreference.confidence is not None:
        within = chains[pairs.first] == chains[pairs.second]
        np.add.at(cohesion, chains[pairs.first[within]], coreference.confidence[within])
    ranking = np.lexsort((-cohesion, -sizes))
    return np.isin(chains, ranking[:MAIN_EVENTS])
