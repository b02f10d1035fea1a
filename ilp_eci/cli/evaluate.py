"""`ilp-eci evaluate`"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

from rich import box
from rich.table import Column, Table
from typer import Argument, Option

from ilp_eci.cli import shared
from ilp_eci.cli.output import check_output, choose_format, notice, open_output
from ilp_eci.errors import UsageError
from ilp_eci.formats.reports import console_on
from ilp_eci.options import (
    DEFAULT_TIME_LIMIT,
    CorefName,
    FeatureGroup,
    Format,
    MentionSet,
    ScorerName,
    Split,
    parse_families,
    parse_subset,
)

if TYPE_CHECKING:
    from ilp_eci.evaluation.report import Report


def evaluate(
    corpus: Annotated[str, Argument(help="esl, or the path of a copy of EventStoryLine.")],
    scorer: Annotated[ScorerName, Option(help="What scores the pairs.")] = ScorerName.FEATURES,
    coref: Annotated[CorefName, Option(help="gold is an oracle.")] = CorefName.LEMMA,
    mentions: Annotated[
        MentionSet, Option(help="gao drops reporting, causative, aspect and perception events.")
    ] = MentionSet.GAO,
    split: Annotated[
        Split, Option(help="development tests on the development topics, for making choices.")
    ] = Split.TOPIC,
    features: Annotated[
        str, Option(metavar="LIST", help=f"all, or a comma list of: {', '.join(FeatureGroup)}.")
    ] = "all",
    vectors: Annotated[
        Path | None, Option(metavar="FILE", help="GloVe or word2vec vectors, in place of spaCy's.")
    ] = None,
    constraints: shared.Constraints = "all",
    weights: shared.WeightsFile = None,
    weight: shared.WeightSettings = None,
    replacement: shared.Replacement = True,
    time_limit: shared.TimeLimit = DEFAULT_TIME_LIMIT,
    seed: Annotated[int, Option(min=0, max=2**31 - 1, help="For the document split.")] = 0,
    predictions: Annotated[
        Path | None, Option(metavar="DIR", help="Also write the links, as DIR/<topic>/<doc>.tab.")
    ] = None,
    output: shared.Output = None,
    format: shared.OutputFormat = None,
) -> None:
    """Cross-validate on a corpus. Every fold is trained afresh."""
    families = parse_families(constraints)
    groups = parse_subset(FeatureGroup, features, "feature group")
    if not groups:
        raise UsageError("--features needs at least one group.")
    format = choose_format(format, output)
    check_output(output, [Path(corpus), weights, vectors])
    if predictions and predictions.name == "event_mentions_extended" and predictions.exists():
        raise UsageError(f"{predictions} holds gold links, which would be overwritten.")

    from ilp_eci.constraints import Weights
    from ilp_eci.corpora.eventstoryline import load_corpus
    from ilp_eci.decision import Decider
    from ilp_eci.evaluation.crossvalidate import score_folds
    from ilp_eci.evaluation.report import Report
    from ilp_eci.training import Recipe

    chosen_weights = shared.read_weights(Weights(), weights, weight)
    decider = Decider(families, chosen_weights, replacement, time_limit)
    recipe = Recipe(scorer, coref, mentions, groups, vectors, seed)
    loaded = load_corpus(corpus)
    with open_output(output) as stream:
        report = Report.of(score_folds(loaded, recipe, split), loaded, recipe, split, decider)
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
