"""EventStoryLine by topic with detected events. No part of a fold's model has seen its topics.

    python -m experiments.end_to_end

Only some sentences of a document are labelled, and events are sought in those alone. A link is
right if its two ends overlap the two ends of a gold link, and each gold link counts once.
"""

from itertools import product

import numpy as np

from experiments.results import keep
from ilp_eci.annotate.constructions import find_statements
from ilp_eci.annotate.corpus_parses import parse_examples
from ilp_eci.annotate.describe import describe
from ilp_eci.constraints.weights import default_weights
from ilp_eci.corpora.loading import load_corpus
from ilp_eci.decision import Decider
from ilp_eci.document import Document
from ilp_eci.evaluation.crossvalidate import fold_material, score_tests
from ilp_eci.evaluation.folds import make_folds
from ilp_eci.evaluation.metrics import Counts
from ilp_eci.example import Example
from ilp_eci.neural.frozen import NeuralDetector
from ilp_eci.options import Machine, Split
from ilp_eci.recipe import Recipe
from ilp_eci.training import Course, Trainer


def detect_in_labelled_sentences(detector: NeuralDetector, labelled: Document) -> Document:
    reading, statements = detector.reader.reading(labelled), list(find_statements(labelled))
    spans = detector.model.find(labelled, reading.positions, reading.words, statements)
    return labelled.with_mentions([span] for span in spans)


def count(example: Example, detected: Document, links: np.ndarray) -> Counts:
    gold, pairs = example.document, detected.pairs
    matches = [
        [n for n, theirs in enumerate(gold.mentions) if set(theirs.tokens) & set(ours.tokens)]
        for ours in detected.mentions
    ]
    met = set()
    for pair in np.flatnonzero(links):
        ends = product(matches[pairs.first[pair]], matches[pairs.second[pair]])
        candidates = [gold.pairs.number(one, other) for one, other in ends if one != other]
        met.update([found for found in candidates if example.gold.linked[found]][:1])
    return Counts(len(met), int(links.sum()), int(example.gold.linked.sum()))


if __name__ == "__main__":
    corpus, recipe, total = load_corpus("esl"), Recipe(), Counts()
    examples = parse_examples(corpus.texts + corpus.coreference_texts, recipe.mentions)
    trainer, decider = Trainer(recipe, Machine()), Decider(weights=default_weights(recipe.scorer))
    for fold in make_folds(corpus, Split.TOPIC):
        course = Course(trainer, fold_material(fold, examples, Split.TOPIC))
        tests = [example for example in examples if example.document.id in fold.test]
        # With the models at hand, this spares a later `evaluate` their training.
        score_tests(course, tests)
        for example in tests:
            document = detect_in_labelled_sentences(course.detector, example.document)
            structure = describe(document, course.resolver.resolve(document))
            decision = decider.decide(course.scorer.score(document), structure)
            total += count(example, document, decision.links)
        course.discard_checkpoints()
    keep("end_to_end", {"P/R/F1": str(total)})
