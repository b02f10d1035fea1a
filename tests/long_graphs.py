"""The graph of a long document, made without a model."""

import random

from tests.graphs import graph_of


def long_report(events, reach=8):
    """Mostly links between neighbours, and a few events that recur, joining all of them."""
    chance = random.Random(0)
    subjects = ["The backup generator ", "The only road north ", "The main pumps "]
    triggers = ["failed", "collapsed", "flooded", "overheated"]
    sentences = [
        (chance.choice(subjects), chance.choice(triggers), f" at {n}") for n in range(events)
    ]
    chains = [chance.randrange(5) if chance.random() < 0.1 else n for n in range(events)]
    pairs = {
        (max(n - chance.randint(1, reach), 0), n) for n in [*range(1, events), *range(1, events, 3)]
    }
    polarities = ["causes"] * 18 + ["prevents", "denied"]
    links = [
        (cause, effect, chance.randint(20, 99) / 100, chance.choice(polarities))
        for cause, effect in sorted(pairs)
        if chains[cause] != chains[effect]
    ]
    return graph_of(sentences, links, chains, id="long.txt")
