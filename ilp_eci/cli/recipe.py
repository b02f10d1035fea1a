"""The options that say what is learned, for the commands that train."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from ilp_eci.options import (
    Ablation,
    CorefName,
    FeatureGroup,
    MentionSet,
    NeuralSettings,
    ScorerName,
    parse_subset,
)
from ilp_eci.recipe import Recipe


def make_recipe(
    scorer: Annotated[ScorerName, Option(help="What scores the pairs.")] = ScorerName.NEURAL,
    coref: Annotated[CorefName, Option(help="gold is an oracle.")] = CorefName.NEURAL,
    mentions: Annotated[
        MentionSet | None,
        Option(
            help="gao drops reporting, causative, aspect and perception events. "
            "By default gao for features, and all for the neural scorers."
        ),
    ] = None,
    features: Annotated[
        str, Option(metavar="LIST", help=f"all, or a comma list of: {', '.join(FeatureGroup)}.")
    ] = "all",
    vectors: Annotated[
        Path | None, Option(metavar="FILE", help="GloVe or word2vec vectors, in place of spaCy's.")
    ] = None,
    encoder: Annotated[
        str | None, Option(metavar="NAME", help="A hub name or a folder, for neural and ppat.")
    ] = None,
    coref_encoder: Annotated[
        str | None, Option(metavar="NAME", help="For neural coreference beside other scorers.")
    ] = None,
    epochs: Annotated[int | None, Option(min=1, help="For neural and ppat.")] = None,
    learning_rate: Annotated[float | None, Option(min=1e-9, max=1, help="Likewise.")] = None,
    batch_size: Annotated[int | None, Option(min=1, help="Documents in a step.")] = None,
    width: Annotated[
        int | None, Option(min=8, help="Of ppat's reasoning. By default 6 times the encoder's.")
    ] = None,
    without: Annotated[
        str, Option(metavar="LIST", help=f"Ablations, from: {', '.join(Ablation)}.")
    ] = "none",
    seed: Annotated[int, Option(min=0, max=2**31 - 1, help="For training and shuffling.")] = 0,
) -> Recipe:
    groups = parse_subset(FeatureGroup, features, "feature group")
    ablations = parse_subset(Ablation, without, "ablation")
    neural = NeuralSettings(encoder, epochs, learning_rate, batch_size, width, ablations)
    return Recipe(scorer, coref, mentions, groups, vectors, seed, neural, coref_encoder)


def with_recipe(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the options above in place of the command's `recipe` parameter."""
    options = inspect.signature(make_recipe).parameters

    @wraps(command)
    def expanded(**given: Any) -> None:
        command(recipe=make_recipe(**{name: given.pop(name) for name in options}), **given)

    parameters = [
        each.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for own in inspect.signature(command).parameters.values()
        for each in (options.values() if own.name == "recipe" else [own])
    ]
    expanded.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    expanded.__annotations__ = {each.name: each.annotation for each in parameters}
    return expanded
