"""Training on each fold and scoring its test documents. No shipped weights take part."""

from collections.abc import Iterator
from dataclasses import dataclass

from ilp_eci.annotate import coreference
from ilp_eci.annotate.corpus_parses import parse_examples
from ilp_eci.annotate.describe import describe
from ilp_eci.corpora.corpus import Corpus
from ilp_eci.evaluation.folds import make_folds
from ilp_eci.example import Example
from ilp_eci.options import CorefName, Split
from ilp_eci.progress import track
from ilp_eci.scoring import PairScores
from ilp_eci.structure import Structure
from ilp_eci.training import Recipe, Trainer


@dataclass(frozen=True)
class Scored:
    """A test document, ready to be decided under any constraints."""

    example: Example
    scores: PairScores
    structure: Structure


def score_folds(corpus: Corpus, recipe: Recipe, split: Split) -> Iterator[Scored]:
    folds = make_folds(corpus, split, recipe.seed)
    examples = parse_examples(corpus.texts, recipe.mentions)
    trainer = Trainer(recipe)
    for fold in track(folds, "Folds"):
        scorer = trainer.fit_scorer([e for e in examples if e.document.id in fold.training])
        for example in (e for e in examples if e.document.id in fold.test):
            document = example.document
            if recipe.coref is CorefName.GOLD:
                chains = coreference.from_labels(example.gold.chains)
            else:
                chains = coreference.by_lemma(document)
            yield Scored(example, scorer.score(document), describe(document, chains))
