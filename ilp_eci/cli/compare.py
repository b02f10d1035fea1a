"""`ilp-eci compare`"""

from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option

from ilp_eci.cli import shared
from ilp_eci.cli.output import check_output, choose_format, report_not_optimal, write_report
from ilp_eci.cli.recipe import Learning, with_learning, with_scores
from ilp_eci.errors import UsageError
from ilp_eci.formats.writing import open_output
from ilp_eci.options import (
    DEFAULT_TIME_LIMIT,
    Device,
    MentionSet,
    ScorerName,
    parse_families,
    parse_subset,
)
from ilp_eci.recipe import WITH_FROZEN_ENCODER, Recipe


@with_learning
def compare(
    corpus: shared.CorpusName,
    learning: Learning,
    scorer: Annotated[
        list[str] | None,
        Option(
            metavar="LIST",
            help=f"By default features,neural. none, or a comma list of: {', '.join(ScorerName)}.",
        ),
    ] = None,
    scores: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Add another system's scores. Repeatable.")
    ] = None,
    constraints: Annotated[
        list[str] | None,
        Option(metavar="LIST", help="A set of families. Repeatable; by default none, and all."),
    ] = None,
    seeds: Annotated[
        int, Option(min=1, max=100, help="How often a row with a neural part is trained.")
    ] = 3,
    split: shared.SplitChoice = None,
    weights: shared.WeightsFile = None,
    weight: shared.WeightSettings = None,
    replacement: shared.Replacement = True,
    time_limit: shared.TimeLimit = DEFAULT_TIME_LIMIT,
    device: shared.DeviceChoice = Device.AUTO,
    jobs: shared.Jobs = None,
    output: shared.Output = None,
    format: shared.ReportFormatChoice = None,
) -> None:
    """Set scorers and constraint sets side by side, on the same folds, with significance."""
    scorers = parse_subset(ScorerName, ",".join(scorer or ["features,neural"]), "scorer")
    systems = _systems(learning, scorers, scores or [])
    family_sets = dict.fromkeys(map(parse_families, constraints or ["none", "all"]))
    chosen_format = choose_format(format, output)
    check_output(output, [Path(corpus), weights, learning.vectors, *(scores or [])])
    machine = shared.prepare_machine(device, jobs, any(each.needs_torch for each, _ in systems))

    from ilp_eci.constraints.weights import default_weights
    from ilp_eci.corpora.loading import load_corpus
    from ilp_eci.decision import Decider
    from ilp_eci.evaluation.comparison import Comparison, measure
    from ilp_eci.evaluation.crossvalidate import check_scorer
    from ilp_eci.evaluation.setup import Setup
    from ilp_eci.tuning.tuned import weights_by_document

    loaded = load_corpus(corpus)
    recipes = [
        with_scores(recipe, file, loaded).suited_to(loaded.name, loaded.has_chains)
        for recipe, file in systems
    ]
    setups = [Setup.of(loaded, recipe, split) for recipe in _with_one_coreference(recipes)]
    own = weights_by_document(weights, setups[0], partial(shared.read_weights, settings=weight))
    plans = []
    for setup in setups:
        check_scorer(setup)
        chosen = shared.read_weights(default_weights(setup.recipe.scorer), weights, weight)
        deciders = [Decider(each, chosen, bool(replacement), time_limit) for each in family_sets]
        plans.append((setup, deciders))
    with open_output(output) as stream:
        rows = [row for plan in plans for row in measure(*plan, seeds, machine, own)]
        write_report(Comparison(rows), stream, chosen_format)
    report_not_optimal({k: v for row in rows for k, v in row.not_optimal.items()})


def _with_one_coreference(recipes: Sequence[Recipe]) -> Iterator[Recipe]:
    """Beside the neural scorer, the other rows resolve coreference with its encoder."""
    encoder = next((recipe.neural.encoder for recipe in recipes if recipe.has_frozen_scorer), None)
    for recipe in recipes:
        borrows = encoder and recipe.has_neural_coref and not recipe.has_frozen_scorer
        yield replace(recipe, coref_encoder=encoder) if borrows else recipe


def _systems(
    learning: Learning, scorers: Sequence[ScorerName], files: Sequence[Path]
) -> list[tuple[Recipe, Path | None]]:
    if not scorers and not files:
        raise UsageError("There is nothing to compare. Give --scorer or --scores.")
    learning = replace(learning, mentions=learning.mentions or MentionSet.ALL)
    if learning.coref_encoder and set(scorers) & set(WITH_FROZEN_ENCODER):
        raise UsageError("With --scorer neural, coreference shares --encoder.")
    named = [*((name, None) for name in scorers), *((None, file) for file in files)]
    for field in fields(Learning):
        given = getattr(learning, field.name)
        if all(getattr(learning.taken_by(name), field.name) != given for name, _ in named):
            raise UsageError(f"None of these scorers takes --{field.name.replace('_', '-')}.")
    return [(learning.taken_by(name).recipe(name, file), file) for name, file in named]
