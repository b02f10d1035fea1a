"""The options that say what is learned, for the commands that train."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from ilp_eci.errors import UsageError
from ilp_eci.options import (
    Ablation,
    CorefName,
    FeatureGroup,
    MentionSet,
    NeuralSettings,
    ScorerName,
    parse_subset,
)
from ilp_eci.recipe import WITH_FEATURES, WITH_FROZEN_ENCODER, Recipe

if TYPE_CHECKING:
    from ilp_eci.corpora.corpus import Corpus

ScorerChoice = Annotated[
    ScorerName | None, Option(help="What scores the pairs. By default, neural.")
]
Scores = Annotated[
    Path | None, Option(metavar="FILE", help="Another system's pair scores, in place of --scorer.")
]
Mentions = Annotated[
    MentionSet | None,
    Option(
        help="gao drops reporting, causative, aspect and perception events. "
        "By default gao for features alone, and otherwise all."
    ),
]
Seed = Annotated[int, Option(min=0, max=2**31 - 1000, help="For training and shuffling.")]


@dataclass(frozen=True)
class Learning:
    """A recipe, but for its scorer."""

    coref: Annotated[
        CorefName | None,
        Option(help="By default neural, or lemma if the corpus has no chains. gold is an oracle."),
    ] = None
    mentions: Mentions = None
    features: Annotated[
        str, Option(metavar="LIST", help=f"all, or a comma list of: {', '.join(FeatureGroup)}.")
    ] = "all"
    vectors: Annotated[
        Path | None, Option(metavar="FILE", help="GloVe or word2vec vectors, in place of spaCy's.")
    ] = None
    encoder: Annotated[
        str | None, Option(metavar="NAME", help="A hub name or a folder, for neural and ppat.")
    ] = None
    coref_encoder: Annotated[
        str | None, Option(metavar="NAME", help="For neural coreference beside other scorers.")
    ] = None
    epochs: Annotated[int | None, Option(min=1, help="For neural and ppat.")] = None
    learning_rate: Annotated[float | None, Option(min=1e-9, max=1, help="Likewise.")] = None
    batch_size: Annotated[int | None, Option(min=1, help="Documents in a step.")] = None
    members: Annotated[
        int | None, Option(min=1, max=64, help="Link networks that vote, for neural. By default 4.")
    ] = None
    width: Annotated[
        int | None, Option(min=8, help="Of ppat's reasoning. By default 6 times the encoder's.")
    ] = None
    without: Annotated[
        str, Option(metavar="LIST", help=f"Ablations, from: {', '.join(Ablation)}.")
    ] = "none"
    seed: Seed = 0

    def recipe(self, scorer: ScorerName | None, scores: Path | None = None) -> Recipe:
        """For a file of scores, a stand-in until `with_scores` has the corpus to read it by."""
        if scorer and scores:
            raise UsageError("Give --scorer or --scores, not both.")
        groups = parse_subset(FeatureGroup, self.features, "feature group")
        ablations = parse_subset(Ablation, self.without, "ablation")
        sizes = self.epochs, self.learning_rate, self.batch_size, self.width
        return Recipe(
            ScorerName.EVERY_PAIR if scores else scorer or ScorerName.NEURAL,
            self.coref,
            self.mentions or (MentionSet.ALL if scores else None),
            groups,
            self.vectors,
            self.seed,
            NeuralSettings(self.encoder, *sizes, ablations, self.members),
            self.coref_encoder,
        )

    def taken_by(self, scorer: ScorerName | None) -> "Learning":
        """Without the options that mean nothing to a scorer, or with None to a file of scores."""
        frozen, ppat = scorer in WITH_FROZEN_ENCODER, scorer is ScorerName.PPAT
        taken = {
            ("features", "vectors"): scorer in WITH_FEATURES,
            ("encoder", "epochs", "learning_rate", "batch_size", "without"): frozen or ppat,
            ("members",): frozen,
            ("width",): ppat,
            ("coref_encoder",): not frozen,
        }
        unused = (name for names, is_taken in taken.items() if not is_taken for name in names)
        return replace(self, **{name: getattr(Learning, name) for name in unused})


def with_scores(recipe: Recipe, scores: Path | None, corpus: "Corpus") -> Recipe:
    from ilp_eci.evaluation.exchange import ScoresFile

    return replace(recipe, scorer=ScoresFile(scores, corpus, recipe.mentions)) if scores else recipe


def with_learning(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the options of `Learning` in place of the command's `learning` parameter."""
    options = inspect.signature(Learning).parameters

    @wraps(command)
    def expanded(**given: Any) -> None:
        command(learning=Learning(**{name: given.pop(name) for name in options}), **given)

    parameters = [
        each.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for own in inspect.signature(command).parameters.values()
        for each in (options.values() if own.name == "learning" else [own])
    ]
    expanded.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    expanded.__annotations__ = {each.name: each.annotation for each in parameters}
    return expanded
