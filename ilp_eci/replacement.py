"""Score replacement (Gao et al., section 4.2)."""

import numpy as np

from ilp_eci.document import Ints
from ilp_eci.scoring import PairScores
from ilp_eci.structure import Structure


def replace_scores(scores: PairScores, structure: Structure) -> tuple[PairScores, Ints]:
    """Raise each pair to the best score that its two chains get inside one sentence.

    Also gives, for each pair, the pair whose score it now has. Direction comes with the score.
    """
    pairs = structure.pairs
    source = np.arange(len(pairs))
    donors = np.flatnonzero(pairs.intra & ~structure.coreferent)
    if len(donors):
        donors = donors[np.argsort(-scores.link[donors], kind="stable")]
        donated, position = np.unique(structure.chain_pairs[donors], return_index=True)
        slot = np.searchsorted(donated, structure.chain_pairs).clip(max=len(donated) - 1)
        best = donors[position[slot]]
        raised = (donated[slot] == structure.chain_pairs) & (scores.link[best] > scores.link)
        source[raised] = best[raised]
    earlier_chain = structure.chains[pairs.first]
    forward = scores.forward[source]
    forward = np.where(earlier_chain == earlier_chain[source], forward, 1 - forward)
    return PairScores(scores.link[source], forward), source
