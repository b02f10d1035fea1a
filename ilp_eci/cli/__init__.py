"""The `ilp-eci` command. Each command imports its machinery when it runs, to keep --help quick."""

import sys
from io import TextIOWrapper
from typing import Annotated

import typer

from ilp_eci.cli import compare, data, evaluate, export, run, train, tune
from ilp_eci.cli.output import notice
from ilp_eci.errors import IlpEciError, UsageError
from ilp_eci.version import __version__

app = typer.Typer(
    help="Find which events in an English document cause which.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(run.run)
app.command()(evaluate.evaluate)
app.command()(tune.tune)
app.command()(compare.compare)
app.command()(export.export)
app.command()(train.train)
app.add_typer(data.app, name="data")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"ilp-eci {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    pass


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(arguments, prog_name="ilp-eci")
    except IlpEciError as error:
        notice(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        notice(
            f"Error: {error.filename}: {error.strerror}." if error.filename else f"Error: {error}"
        )
        sys.exit(1)
