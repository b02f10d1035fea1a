"""`ilp-eci tune`"""

import json
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option

from ilp_eci.cli import shared
from ilp_eci.cli.output import check_output, check_writable, notice
from ilp_eci.cli.recipe import Learning, ScorerChoice, Scores, with_learning, with_scores
from ilp_eci.errors import UsageError
from ilp_eci.formats.writing import is_file, open_output
from ilp_eci.options import DEFAULT_TIME_LIMIT, Device, SearchName, parse_families

_PLOT_SUFFIXES = ".png", ".svg", ".pdf"


@with_learning
def tune(
    corpus: shared.CorpusName,
    learning: Learning,
    scorer: ScorerChoice = None,
    scores: Scores = None,
    search: Annotated[
        SearchName, Option(help="coordinate changes one weight at a time; grid tries everything.")
    ] = SearchName.COORDINATE,
    values: Annotated[
        str | None,
        Option(metavar="LIST", help="By default 0.1,0.2,0.3,0.4,0.5, and for coordinate also 0."),
    ] = None,
    vary: Annotated[
        list[str] | None,
        Option(
            metavar="NAMES[=LIST]",
            help="The weights to search, as in m1,m2 or f=0,0.1. Repeatable; by default all.",
        ),
    ] = None,
    split: shared.SplitChoice = None,
    constraints: shared.Constraints = "all",
    weights: shared.WeightsFile = None,
    weight: shared.WeightSettings = None,
    replacement: shared.Replacement = True,
    time_limit: shared.TimeLimit = DEFAULT_TIME_LIMIT,
    device: shared.DeviceChoice = Device.AUTO,
    jobs: shared.Jobs = None,
    cluster: shared.Cluster = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="The weights, for --weights.")
    ] = None,
    trials: Annotated[
        Path | None, Option(metavar="FILE", help="Every trial, as CSV. By default beside -o.")
    ] = None,
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="F1 against each weight. By default beside -o.")
    ] = None,
) -> None:
    """Search the k-weights on the development topics. After an interruption, it resumes."""
    recipe, families = learning.recipe(scorer, scores), parse_families(constraints)
    if not families:
        raise UsageError("Without a constraint family, the weights do nothing.")
    if output and is_file(output):
        trials = trials or output.with_suffix(".trials.csv")
        plot = plot or output.with_suffix(".trials.png")
    if plot and plot.suffix.lower() not in _PLOT_SUFFIXES:
        raise UsageError(f"The plot's name must end in one of: {', '.join(_PLOT_SUFFIXES)}.")
    written = [path for path in (output, trials, plot) if path]
    if len({path.resolve() for path in written}) < len(written):
        raise UsageError("-o, --trials and --plot must name different files.")
    for path in written:
        check_output(path, [Path(corpus), weights, scores, recipe.vectors])
        check_writable(path)
    machine = shared.prepare_machine(device, jobs, recipe.needs_torch)

    from ilp_eci.constraints.weights import default_weights
    from ilp_eci.corpora.loading import load_corpus
    from ilp_eci.decision import Decider
    from ilp_eci.evaluation.setup import Setup
    from ilp_eci.tuning import tuned
    from ilp_eci.tuning.search import Search
    from ilp_eci.workers import open_workers

    start = shared.read_weights(default_weights(recipe.scorer), weights, weight)
    plan = Search.parse(search, start, values, vary or [])
    decider = Decider(families, start, bool(replacement), time_limit)
    loaded = load_corpus(corpus)
    setup = Setup.of(loaded, with_scores(recipe, scores, loaded), split)
    own = tuned.weights_by_document(weights, setup, partial(shared.read_weights, settings=weight))
    with open_workers(jobs, cluster) as workers:
        found = tuned.tune(setup, decider, plan, machine, workers, own)

    with open_output(output) as stream:
        print(json.dumps(found.to_dict(), indent=1), file=stream)
    if trials:
        with open_output(trials) as stream:
            found.trials.write_csv(stream)
    if plot:
        from ilp_eci.tuning.plot import plot_trials

        plot_trials(found.trials, found.weights, list(plan.values), plot)
    record = found.record
    notice(
        f"Of {record['settings']:,} settings, {found.weights} was chosen: F1 {record['f1']:.1f} on "
        f"{len(record['documents'])} development documents, from {record['f1_at_start']:.1f}."
    )
    if unproven := found.trials.counts[:, -1].astype(bool).sum():
        notice(f"In {unproven:,} settings, the links are not proven optimal. See --time-limit.")
    if written:
        notice(f"Wrote {', '.join(map(str, written))}.")
