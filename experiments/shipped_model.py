"""Rebuild the model that `ilp-eci run` uses, and measure its event detector.

python -m experiments.shipped_model
"""

from collections.abc import Sequence

from experiments.results import keep
from ilp_eci.annotate.corpus_parses import parse_examples
from ilp_eci.annotate.events import EventDetector
from ilp_eci.annotate.parsing import word_vectors
from ilp_eci.corpora.eventstoryline import load_corpus
from ilp_eci.evaluation.metrics import Counts
from ilp_eci.example import Example
from ilp_eci.features.extract import Extractor
from ilp_eci.features.scorer import FeatureScorer
from ilp_eci.model import SHIPPED, Model
from ilp_eci.options import FeatureGroup, MentionSet
from ilp_eci.version import __version__


def measure_detection(examples: Sequence[Example]) -> Counts:
    """Head words in the checked sentences of every fifth topic, which training leaves out."""
    detector = EventDetector.fit([example for example in examples if int(example.topic) % 5])
    total = Counts()
    for example in (example for example in examples if not int(example.topic) % 5):
        found, gold = (
            {m.head for m in document.mentions if m.sentence in example.gold.checked_sentences}
            for document in (detector.detect(example.document), example.document)
        )
        total += Counts(len(found & gold), len(found), len(gold))
    return total


if __name__ == "__main__":
    corpus = load_corpus("esl")
    linked = parse_examples(corpus.texts, MentionSet.GAO)
    everything = linked + parse_examples(corpus.coreference_texts, MentionSet.GAO)
    # Users often cannot reach WordNet's download, and the model hardly misses it.
    groups = [group for group in FeatureGroup if group is not FeatureGroup.WORDNET]
    record = {
        "version": __version__,
        "links": "EventStoryLine v0.9, all topics (Caselli and Vossen 2017, CC BY 3.0)",
        "events": "ECB+, checked sentences (Cybulska and Vossen 2014, CC BY 3.0)",
    }
    scorer = FeatureScorer.fit(linked, Extractor(groups, word_vectors))
    Model(EventDetector.fit(everything), scorer, record).save(SHIPPED)
    keep("event_detection", {"head words, P/R/F1": str(measure_detection(everything))})
