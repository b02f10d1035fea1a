"""`ilp-eci run`"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from ilp_eci.cli import shared
from ilp_eci.cli.output import check_output, notice
from ilp_eci.errors import InputError
from ilp_eci.formats.writing import choose_format, write
from ilp_eci.graph import CausalGraph
from ilp_eci.options import (
    DEFAULT_MIN_CONFIDENCE,
    DEFAULT_TIME_LIMIT,
    CorefName,
    Device,
    Format,
    ScorerName,
    parse_families,
)
from ilp_eci.progress import track

if TYPE_CHECKING:
    from ilp_eci.formats.records import Source
    from ilp_eci.pipeline import Pipeline

SAMPLE = Path(__file__).parents[1] / "shipped" / "sample.txt"


def run(
    inputs: Annotated[
        list[Path] | None,
        Argument(metavar="[INPUT]...", help="Text files, folders, .jsonl, .csv, or - for stdin."),
    ] = None,
    output: shared.Output = None,
    format: shared.GraphFormat = None,
    min_confidence: Annotated[
        float, Option(metavar="0..1", help="Leave out the links that are less confident.")
    ] = DEFAULT_MIN_CONFIDENCE,
    model: Annotated[
        Path | None, Option(metavar="DIR", help="A model folder, in place of the shipped one.")
    ] = None,
    scorer: Annotated[ScorerName | None, Option(help="By default, the model's.")] = None,
    coref: Annotated[CorefName | None, Option(help="By default, the model's.")] = None,
    constraints: shared.Constraints = "all",
    weights: shared.WeightsFile = None,
    weight: shared.WeightSettings = None,
    replacement: shared.Replacement = None,
    time_limit: shared.TimeLimit = DEFAULT_TIME_LIMIT,
    device: shared.DeviceChoice = Device.AUTO,
) -> None:
    """Find the causal links in texts. With no INPUT, in a bundled sample article."""
    families = parse_families(constraints)
    format = choose_format(format, output, Format)
    classical = scorer is ScorerName.FEATURES and coref is CorefName.LEMMA
    shared.prepare_machine(device, None, needs_torch=not classical)

    from ilp_eci.formats.inputs import list_files, read_sources
    from ilp_eci.formats.records import Source
    from ilp_eci.pipeline import load

    files = list(list_files(inputs or []))
    check_output(output, [weights, *(file for file in files if isinstance(file, Path))])
    pipeline = load(
        model,
        scorer=scorer,
        coref=coref,
        device=device,
        constraints=families,
        replacement=replacement,
        time_limit=time_limit,
        min_confidence=min_confidence,
    )
    chosen_weights = shared.read_weights(pipeline.decider.weights, weights, weight)
    pipeline = replace(pipeline, decider=replace(pipeline.decider, weights=chosen_weights))
    sources: Iterable[Source | InputError] = read_sources(files)
    if not inputs:
        notice("No input was given, so this is the bundled sample article.")
        sources = [Source(SAMPLE.name, SAMPLE.read_text(encoding="utf-8"))]

    failures: list[InputError] = []
    graphs = _graphs(pipeline, track(sources, "Documents") if output else sources, failures)
    # If nothing can be read, an earlier output is left as it was.
    if first := next(graphs, None):
        write(chain([first], graphs), output, format)
    elif not failures:
        raise InputError("The input holds no documents.")
    if failures:
        raise typer.Exit(1)


def _graphs(
    pipeline: "Pipeline", sources: Iterable["Source | InputError"], failures: list[InputError]
) -> Iterator[CausalGraph]:
    for source in sources:
        try:
            if isinstance(source, InputError):
                raise source
            graph = pipeline(source.text, id=source.id, events=source.events)
        except InputError as error:
            notice(f"Error: {error}")
            failures.append(error.with_traceback(None))
            continue
        if graph.status != "optimal":
            notice(f"{graph.id}: the links are not proven optimal ({graph.status}).")
        yield graph
