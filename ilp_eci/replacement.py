"""Score replacement (Gao et al., section 4.2)."""

import numpy as np

from ilp_eci.arrays import Ints
from ilp_eci.scoring import PairScores
from ilp_eci.structure import Structure


def replace_scores(scores: PairScores, structure: Structure) -> tuple[PairScores, Ints]:
    """Raise each pair to the best score that its two chains get inside one sentence.

    Also gives, for each pair, the pair whose score it now has. Direction and polarity come too.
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
        if scores.polarity is not None:
            # A sentence that denies a link is not overruled by another that claims it.
            raised &= ~(pairs.intra & (scores.link > 0.5) & (scores.polarity.argmax(axis=1) > 0))
        source[raised] = best[raised]
    earlier_chain = structure.chains[pairs.first]
    forward = scores.forward[source]
    forward = np.where(earlier_chain == earlier_chain[source], forward, 1 - forward)
    polarity = None if scores.polarity is None else scores.polarity[source]
    return PairScores(scores.link[source], forward, polarity), source
