"""Options that several commands take."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ilp_eci.errors import UsageError
from ilp_eci.imports import import_spacy_without_torch
from ilp_eci.options import Device, FamilyName, Format, Machine, ReportFormat, Split

if TYPE_CHECKING:
    from ilp_eci.constraints import Weights

Constraints = Annotated[
    str,
    Option(metavar="LIST", help=f"all, none, or a comma list of: {', '.join(FamilyName)}."),
]
WeightsFile = Annotated[
    Path | None, Option("--weights", metavar="FILE", help="A JSON file of k-weights.")
]
WeightSettings = Annotated[
    list[str] | None,
    Option("--weight", metavar="NAME=VALUE", help="Set m1, m2, n1, n2, f, t, c or s. Repeatable."),
]
Replacement = Annotated[
    bool | None,
    Option(help="Give a pair the best score that its two events get inside one sentence."),
]
TimeLimit = Annotated[
    float, Option(metavar="SECONDS", help="For the solver, on each document or 1,000 events.")
]
Output = Annotated[
    Path | None, Option("--output", "-o", metavar="FILE", help="Write here, not to the terminal.")
]
_FORMAT_HELP = "By default a table, or what the suffix of -o says."
GraphFormat = Annotated[Format | None, Option("--format", help=_FORMAT_HELP)]
ReportFormatChoice = Annotated[
    str | None, Option("--format", metavar=f"<{'|'.join(ReportFormat)}>", help=_FORMAT_HELP)
]
DeviceChoice = Annotated[Device, Option("--device", help="For the neural parts.")]
Jobs = Annotated[int | None, Option(min=1, help="Processes. By default, one for each core.")]

Cluster = Annotated[
    str | None, Option(metavar="ADDRESS", help="Work on a Dask cluster, as in tcp://HOST:8786.")
]
NewFolder = Annotated[Path, Option("--output", "-o", metavar="DIR", help="A new folder.")]

CORPUS_HELP = "esl, esl-1.0, esl-1.5, ctb, ctb-timeml, meci, a copy's path, or labelled JSON Lines."
CorpusName = Annotated[str, Argument(help=CORPUS_HELP)]
SplitChoice = Annotated[
    Split | None,
    Option(
        help="By default the corpus's own: topic for esl, document for ctb, given for meci. "
        "development tests on the development topics, for making choices."
    ),
]


def prepare_machine(device: Device, jobs: int | None, needs_torch: bool) -> Machine:
    """Call this before anything imports spaCy."""
    if device is Device.CUDA:
        from ilp_eci.neural.device import choose_device

        choose_device(device)
    elif not needs_torch:
        import_spacy_without_torch()
    return Machine(device, jobs)


def read_weights(
    base: "Weights", file: Path | None = None, settings: list[str] | None = None
) -> "Weights":
    return base.updated(read_weight_changes(file, settings))


def read_weight_changes(file: Path | None, settings: list[str] | None) -> dict[str, float]:
    from ilp_eci.constraints.weights import Weights, read_weights_file

    changes = read_weights_file(file) if file else {}
    for setting in settings or []:
        name, _, value = setting.partition("=")
        try:
            changes[name.strip()] = float(value)
        except ValueError:
            raise UsageError(
                f"--weight takes NAME=NUMBER, as in m1=0.3, not {setting!r}."
            ) from None
    Weights().updated(changes)
    return changes
