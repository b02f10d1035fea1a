"""Training on each fold and scoring its test documents. No shipped weights take part."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ilp_eci.annotate import coreference
from ilp_eci.annotate.describe import describe
from ilp_eci.cache import ArrayCache, fingerprint
from ilp_eci.document import Document
from ilp_eci.evaluation.exchange import ScoresFile
from ilp_eci.evaluation.folds import Fold
from ilp_eci.evaluation.setup import Setup
from ilp_eci.example import Example, Material
from ilp_eci.options import CorefName, Machine, ScorerName, Split
from ilp_eci.progress import track
from ilp_eci.scoring import PairScores
from ilp_eci.structure import Coreference, Structure
from ilp_eci.training import Course, Trainer, examples_of


@dataclass(frozen=True)
class Scored:
    """A test document, ready to be decided under any constraints."""

    example: Example
    scores: PairScores
    structure: Structure
    recalled: bool = False  # whether the cache spared some of its training


def score_folds(
    setup: Setup, machine: Machine | None = None, folds: Sequence[Fold] | None = None
) -> Iterator[Scored]:
    """Neural results are cached under all that made them, and a repeat trains nothing."""
    corpus, recipe, folds = setup.corpus, setup.recipe, folds or setup.folds
    texts = corpus.texts + (corpus.coreference_texts if recipe.learns_coreference else ())
    examples = examples_of(corpus, texts, recipe.mentions)
    check_scorer(setup, folds)
    trainer = Trainer(recipe, machine or Machine())
    for fold in track(folds, "Folds"):
        course = Course(trainer, fold_material(fold, examples, setup.split))
        scored = score_tests(course, [each for each in examples if each.document.id in fold.test])
        course.discard_checkpoints(keep_resolver=True)
        yield from scored


def check_scorer(setup: Setup, folds: Sequence[Fold] | None = None) -> None:
    """A pair that a file of scores lacks must show before any training."""
    if isinstance(scorer := setup.recipe.scorer, ScoresFile):
        tested = frozenset().union(*(fold.test for fold in folds or setup.folds))
        texts = [text for text in setup.corpus.texts if text.id in tested]
        for example in examples_of(setup.corpus, texts, setup.recipe.mentions):
            scorer.score(example.document)


def score_tests(course: Course, tests: Sequence[Example]) -> list[Scored]:
    memory = _Memory(tests)
    results = zip(tests, _scores(course, memory), _chains(course, memory), strict=True)
    return [
        Scored(example, scores, describe(example.document, chains), memory.recalled)
        for example, scores, chains in results
    ]


def fold_material(fold: Fold, examples: Sequence[Example], split: Split) -> Material:
    training, development, chains_only = (
        [example for example in examples if example.document.id in ids]
        for ids in (fold.training, fold.development, fold.coreference)
    )
    return Material(training, development, chains_only, same_stories=split is Split.DOCUMENT)


@dataclass
class _Memory:
    tests: Sequence[Example]
    recalled: bool = False

    def get(self, key: str, predict: Callable[[Document], object]) -> list[dict[str, np.ndarray]]:
        cache, results = ArrayCache("predictions"), []
        for example in self.tests:
            entry = fingerprint(key, example.document)
            if (arrays := cache.get(entry)) is None:
                arrays = {k: v for k, v in vars(predict(example.document)).items() if v is not None}
                cache.put(entry, arrays)
            else:
                self.recalled = True
            results.append(arrays)
        return results


def _scores(course: Course, memory: _Memory) -> list[PairScores]:
    if not course.recipe.has_neural_scorer:
        return [course.scorer.score(example.document) for example in memory.tests]
    found = memory.get(course.scorer_key, lambda document: course.scorer.score(document))
    neural = [PairScores(**arrays) for arrays in found]
    if course.recipe.scorer is not ScorerName.ENSEMBLE:
        return neural
    classical = (course.feature_scorer.score(example.document) for example in memory.tests)
    return [
        PairScores((one.link + other.link) / 2, (one.forward + other.forward) / 2, one.polarity)
        for one, other in zip(neural, classical, strict=True)
    ]


def _chains(course: Course, memory: _Memory) -> list[Coreference]:
    if course.recipe.coref is CorefName.GOLD:
        return [coreference.from_gold(example) for example in memory.tests]
    if course.recipe.coref is CorefName.LEMMA:
        return [coreference.by_lemma(example.document) for example in memory.tests]
    found = memory.get(course.resolver_key, lambda document: course.resolver.resolve(document))
    return [Coreference(**arrays) for arrays in found]
