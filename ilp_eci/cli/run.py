"""`ilp-eci run`"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ilp_eci.cli import shared
from ilp_eci.cli.output import check_output, notice
from ilp_eci.errors import InputError, UsageError, WorkerError
from ilp_eci.formats.writing import choose_format, is_file
from ilp_eci.options import (
    DEFAULT_MIN_CONFIDENCE,
    DEFAULT_TIME_LIMIT,
    CorefName,
    Device,
    Format,
    Precision,
    ScorerName,
    parse_families,
)

SAMPLE = Path(__file__).parents[1] / "shipped" / "sample.txt"


def run(
    inputs: Annotated[
        list[Path] | None,
        Argument(metavar="[INPUT]...", help="Text files, folders, .jsonl, .csv, or - for stdin."),
    ] = None,
    output: shared.Output = None,
    format: shared.GraphFormat = None,
    text_column: Annotated[
        str | None, Option(metavar="NAME", help="The column or field that holds the text.")
    ] = None,
    id_column: Annotated[
        str | None, Option(metavar="NAME", help="The one that names each document.")
    ] = None,
    assume_english: Annotated[
        bool, Option("--assume-english", help="Read even what looks like another language.")
    ] = False,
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
    precision: Annotated[
        Precision, Option(help="Of the encoder. auto is bfloat16 where the hardware has it.")
    ] = Precision.AUTO,
    jobs: shared.Jobs = None,
    cluster: shared.Cluster = None,
    resume: Annotated[
        bool, Option("--resume", help="Finish the interrupted run that was writing -o.")
    ] = False,
) -> None:
    """Find the causal links in texts. With no INPUT, in a bundled sample article."""
    families, format = parse_families(constraints), choose_format(format, output, Format)
    is_resumable = output is not None and is_file(output)
    if resume and not (is_resumable and inputs):
        raise UsageError("--resume needs the INPUT and -o FILE of the run that was interrupted.")
    if jobs and cluster:
        raise UsageError("Give --jobs or --cluster, not both.")

    from ilp_eci.collection.batches import Settings, model_digest
    from ilp_eci.collection.job import Job
    from ilp_eci.formats.inputs import list_files, read_sources
    from ilp_eci.formats.records import Source

    def files() -> Iterator[Path]:
        return (file for file in list_files(inputs or []) if isinstance(file, Path))

    check_output(output, [weights, *(model.rglob("*") if model else [])])
    check_output(output, files())
    settings = Settings(
        model and model.absolute(),
        scorer,
        coref,
        device,
        precision,
        families,
        replacement,
        time_limit,
        min_confidence,
        assume_english,
        tuple(shared.read_weight_changes(weights, weight).items()),
        model_digest(model),
    )
    # How many a collection holds is not known until it has been read.
    kinds = Counter(file.suffix.lower() in (".txt", ".md") for file in files())
    job = Job(
        settings,
        output,
        format,
        notice,
        jobs,
        cluster,
        resume,
        None if kinds[False] else kinds[True],
    )
    try:
        job.run(
            read_sources(list_files(inputs), text_column, id_column)
            if inputs
            else [Source(SAMPLE.name, SAMPLE.read_text(encoding="utf-8"))]
        )
    except (KeyboardInterrupt, WorkerError):
        if is_resumable and job.done:
            notice(
                f"Stopped after {job.done + job.failed:,} documents. --resume finishes the rest."
            )
        raise
    if not inputs:
        notice("No input was given, so this is the bundled sample article.")
    if not job.done and not job.failed:
        raise InputError("The input holds no documents.")
    if job.failed:
        if job.done + job.failed > 10:
            notice(f"{job.failed:,} of {job.done + job.failed:,} documents failed.")
        raise typer.Exit(1)
