"""`ilp-eci evaluate`"""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option

from ilp_eci.cli import shared
from ilp_eci.cli.output import (
    check_output,
    check_writable,
    choose_format,
    report_not_optimal,
    write_report,
)
from ilp_eci.cli.recipe import Learning, ScorerChoice, Scores, with_learning, with_scores
from ilp_eci.errors import UsageError
from ilp_eci.formats.writing import open_output
from ilp_eci.options import DEFAULT_TIME_LIMIT, Device, parse_families


@with_learning
def evaluate(
    corpus: shared.CorpusName,
    learning: Learning,
    scorer: ScorerChoice = None,
    scores: Scores = None,
    split: shared.SplitChoice = None,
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
    format: shared.ReportFormatChoice = None,
) -> None:
    """Cross-validate on a corpus. Each fold is trained on its own, and neural scores are cached."""
    recipe, families = learning.recipe(scorer, scores), parse_families(constraints)
    chosen_format = choose_format(format, output)
    check_output(output, [Path(corpus), weights, scores, recipe.vectors])
    if predictions and predictions.name == "event_mentions_extended" and predictions.exists():
        raise UsageError(f"{predictions} holds gold links, which would be overwritten.")
    if predictions:
        check_writable(predictions / "table")
    machine = shared.prepare_machine(device, jobs, recipe.needs_torch)

    from ilp_eci.constraints.weights import default_weights
    from ilp_eci.corpora.loading import load_corpus
    from ilp_eci.decision import Decider
    from ilp_eci.evaluation.crossvalidate import score_folds
    from ilp_eci.evaluation.report import Report
    from ilp_eci.evaluation.setup import Setup
    from ilp_eci.tuning.tuned import weights_by_document

    chosen_weights = shared.read_weights(default_weights(recipe.scorer), weights, weight)
    decider = Decider(families, chosen_weights, bool(replacement), time_limit)
    loaded = load_corpus(corpus)
    setup = Setup.of(loaded, with_scores(recipe, scores, loaded), split)
    own = weights_by_document(weights, setup, partial(shared.read_weights, settings=weight))
    with open_output(output) as stream:
        report = Report.of(score_folds(setup, machine), setup, decider, own)
        write_report(report, stream, chosen_format)
    report_not_optimal(report.not_optimal)
    if predictions:
        report.write_predictions(predictions)
