"""Options that several commands take."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from ilp_eci.errors import UsageError
from ilp_eci.options import FamilyName, Format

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
    bool, Option(help="Give a pair the best score that its two events get inside one sentence.")
]
TimeLimit = Annotated[float, Option(metavar="SECONDS", help="For the solver, on each document.")]
Output = Annotated[
    Path | None, Option("--output", "-o", metavar="FILE", help="Write here, not to the terminal.")
]
OutputFormat = Annotated[
    Format | None, Option("--format", help="By default a table, or what the suffix of -o says.")
]


def read_weights(base: "Weights", file: Path | None, settings: list[str] | None) -> "Weights":
    weights = base.updated_from(file) if file else base
    for setting in settings or []:
        name, _, value = setting.partition("=")
        try:
            weights = weights.updated({name.strip(): float(value)})
        except ValueError:
            raise UsageError(
                f"--weight takes NAME=NUMBER, as in m1=0.3, not {setting!r}."
            ) from None
    return weights
