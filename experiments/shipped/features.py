"""Rebuild the model that `ilp-eci run --scorer features` uses, and measure its event detector.

python -m experiments.shipped.features
"""

import shutil
from collections.abc import Sequence

from experiments.results import keep
from ilp_eci.annotate.events import EventDetector
from ilp_eci.constraints import Weights
from ilp_eci.corpora.loading import load_corpus
from ilp_eci.evaluation.metrics import Counts
from ilp_eci.example import Example
from ilp_eci.model import SHIPPED
from ilp_eci.options import CorefName, FeatureGroup, Machine, ScorerName
from ilp_eci.recipe import Recipe
from ilp_eci.training import Course, Trainer, whole_material

CREDITS = {
    "links": "EventStoryLine v0.9, all topics (Caselli and Vossen 2017, CC BY 3.0)",
    "events": "ECB+, checked sentences (Cybulska and Vossen 2014, CC BY 3.0)",
}


def measure_detection(examples: Sequence[Example]) -> Counts:
    """Head words in the checked sentences of every fifth topic, which training leaves out."""
    detector = EventDetector.fit([example for example in examples if int(example.topic) % 5])
    total = Counts()
    for example in (example for example in examples if not int(example.topic) % 5):
        found, gold = (
            {m.head for m in document.mentions if m.sentence in example.gold.checked_sentences}
            for document in (*detector.detect([example.document.having(())]), example.document)
        )
        total += Counts(len(found & gold), len(found), len(gold))
    return total


if __name__ == "__main__":
    # Users often cannot reach WordNet's download, and the model hardly misses it.
    groups = tuple(group for group in FeatureGroup if group is not FeatureGroup.WORDNET)
    recipe = Recipe(ScorerName.FEATURES, CorefName.LEMMA, feature_groups=groups)
    material = whole_material([load_corpus("esl")], recipe)
    model = Course(Trainer(recipe, Machine()), material).model(CREDITS, Weights())
    shutil.rmtree(SHIPPED / "features", ignore_errors=True)
    model.save(SHIPPED / "features")
    found = measure_detection([*material.training, *material.coreference])
    keep("event_detection_features", {"head words, P/R/F1": str(found)})
