"""Training on each fold and scoring its test documents. No shipped weights take part."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ilp_eci.annotate import coreference
from ilp_eci.annotate.corpus_parses import parse_examples
from ilp_eci.annotate.describe import describe
from ilp_eci.cache import ArrayCache, fingerprint
from ilp_eci.corpora.corpus import Corpus
from ilp_eci.document import Document
from ilp_eci.evaluation.folds import Fold, make_folds
from ilp_eci.example import Example, Material
from ilp_eci.options import CorefName, Machine, ScorerName, Split
from ilp_eci.progress import track
from ilp_eci.recipe import Recipe
from ilp_eci.scoring import PairScores
from ilp_eci.structure import Coreference, Structure
from ilp_eci.training import Course, Trainer


@dataclass(frozen=True)
class Scored:
    """A test document, ready to be decided under any constraints."""

    example: Example
    scores: PairScores
    structure: Structure


def score_folds(
    corpus: Corpus,
    recipe: Recipe,
    split: Split,
    machine: Machine | None = None,
    only: slice = slice(None),
) -> Iterator[Scored]:
    """Neural results are cached under all that made them, and a repeat trains nothing."""
    folds = make_folds(corpus, split, recipe.seed)[only]
    resolves = recipe.coref is CorefName.NEURAL or recipe.scorer is ScorerName.NEURAL
    texts = corpus.texts + (corpus.coreference_texts if resolves else ())
    examples = parse_examples(texts, recipe.mentions)
    trainer = Trainer(recipe, machine or Machine())
    for fold in track(folds, "Folds"):
        course = Course(trainer, fold_material(fold, examples, split))
        tests = [example for example in examples if example.document.id in fold.test]
        scored = score_tests(course, tests)
        course.discard_checkpoints()
        yield from scored


def score_tests(course: Course, tests: Sequence[Example]) -> list[Scored]:
    results = zip(tests, _scores(course, tests), _chains(course, tests), strict=True)
    return [Scored(e, scores, describe(e.document, chains)) for e, scores, chains in results]


def fold_material(fold: Fold, examples: Sequence[Example], split: Split) -> Material:
    training, development, chains_only = (
        [example for example in examples if example.document.id in ids]
        for ids in (fold.training, fold.development, fold.coreference)
    )
    return Material(training, development, chains_only, same_stories=split is Split.DOCUMENT)


def _scores(course: Course, tests: Sequence[Example]) -> list[PairScores]:
    if not course.recipe.has_neural_scorer:
        return [course.scorer.score(example.document) for example in tests]
    found = _remembered(course.scorer_key, tests, lambda document: course.scorer.score(document))
    return [PairScores(**arrays) for arrays in found]


def _chains(course: Course, tests: Sequence[Example]) -> list[Coreference]:
    if course.recipe.coref is CorefName.GOLD:
        return [coreference.from_labels(example.gold.chains) for example in tests]
    if course.recipe.coref is CorefName.LEMMA:
        return [coreference.by_lemma(example.document) for example in tests]
    found = _remembered(course.resolver_key, tests, lambda each: course.resolver.resolve(each))
    return [Coreference(**arrays) for arrays in found]


def _remembered(
    key: str, tests: Sequence[Example], predict: Callable[[Document], object]
) -> list[dict[str, np.ndarray]]:
    cache, results = ArrayCache("predictions"), []
    for example in tests:
        entry = fingerprint(key, example.document)
        if (arrays := cache.get(entry)) is None:
            arrays = {k: v for k, v in vars(predict(example.document)).items() if v is not None}
            cache.put(entry, arrays)
        results.append(arrays)
    return results
