"""`ilp-eci evaluate`"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

from rich import box
from rich.table import Column, Table
from typer import Argument, Option

from ilp_eci.cli import shared
from ilp_eci.cli.output import check_output, choose_format, notice
from ilp_eci.cli.recipe import with_recipe
from ilp_eci.errors import UsageError
from ilp_eci.formats.reports import console_on
from ilp_eci.formats.writing import open_output
from ilp_eci.options import (
    DEFAULT_TIME_LIMIT,
    Device,
    Format,
    Split,
    parse_families,
)
from ilp_eci.recipe import Recipe

if TYPE_CHECKING:
    from ilp_eci.evaluation.report import Report


@with_recipe
def evaluate(
    corpus: Annotated[str, Argument(help=shared.CORPUS_HELP)],
    recipe: Recipe,
    split: Annotated[
        Split, Option(help="development tests on the development topics, for making choices.")
    ] = Split.TOPIC,
    constraints: shared.Constraints = "all",
    weights: shared.WeightsFile = None,
    weight: shared.WeightSettings = None,
    replacement: shared.Replacement = True,
    time_limit: shared.TimeLimit = DEFAULT_TIME_LIMIT,
    device: shared.DeviceChoice = Device.AUTO,
    jobs: shared.Jobs = None,
    predictions: Annotated[
        Path | None, Option(metavar="DIR", help="Also write the links, as DIR/<topic>/<doc>.tab.")
    ] = None,
    output: shared.Output = None,
    format: shared.OutputFormat = None,
) -> None:
    """Cross-validate on a corpus. Each fold is trained on its own, and neural scores are cached."""
    families = parse_families(constraints)
    format = choose_format(format, output)
    check_output(output, [Path(corpus), weights, recipe.vectors])
    if predictions and predictions.name == "event_mentions_extended" and predictions.exists():
        raise UsageError(f"{predictions} holds gold links, which would be overwritten.")
    machine = shared.prepare_machine(device, jobs, recipe.needs_torch)

    from ilp_eci.constraints.weights import default_weights
    from ilp_eci.corpora.loading import load_corpus
    from ilp_eci.decision import Decider
    from ilp_eci.evaluation.crossvalidate import score_folds
    from ilp_eci.evaluation.report import Report

    chosen_weights = shared.read_weights(default_weights(recipe.scorer), weights, weight)
    decider = Decider(families, chosen_weights, bool(replacement), time_limit)
    loaded = load_corpus(corpus)
    with open_output(output) as stream:
        scored = score_folds(loaded, recipe, split, machine)
        report = Report.of(scored, loaded, recipe, split, decider)
        if format is Format.JSON:
            print(json.dumps(report.to_dict()), file=stream)
        else:
            _write_table(report, stream)
    for name, status in report.not_optimal.items():
        notice(f"{name}: the links are not proven optimal ({status}).")
    if predictions:
        report.write_predictions(predictions)


def _write_table(report: "Report", stream: TextIO) -> None:
    headings = (Column(name, justify="right") for name in ("P", "R", "F1", "Predicted", "Gold"))
    table = Table(f"{len(report.decisions)} documents", *headings, box=box.SIMPLE_HEAD)
    for name, counts in report.metrics.rows().items():
        table.add_row(name, *str(counts).split("/"), f"{counts.predicted:,}", f"{counts.gold:,}")
    console_on(stream).print(table)
    print(report.signature, file=stream)
