"""`ilp-eci data`"""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ilp_eci.cli.output import notice
from ilp_eci.cli.shared import CORPUS_HELP
from ilp_eci.errors import ResourceError, unknown_name

if TYPE_CHECKING:
    from ilp_eci.resources.download import Download

app = typer.Typer(rich_markup_mode=None)

Names = Annotated[
    list[str] | None, typer.Argument(metavar="[NAME]...", help="spacy, wordnet or esl; else all.")
]


@app.callback(invoke_without_command=True)
def show(context: typer.Context) -> None:
    """Show, fetch and verify the spaCy pipeline, WordNet and the corpus."""
    if context.invoked_subcommand is None:
        from ilp_eci.cache import cache_folder

        _report(None, lambda resource: f"{resource.title}: {_find(resource) or 'not fetched yet'}")
        print(f"{'cache':9}{cache_folder()}")


@app.command()
def fetch(names: Names = None) -> None:
    """Fetch what is missing, so that later commands work offline."""
    from ilp_eci.resources.catalogue import SPACY_PIPELINE
    from ilp_eci.resources.spacy_pipeline import pipeline_folder

    _report(names, lambda found: pipeline_folder() if found is SPACY_PIPELINE else found.get())


@app.command()
def verify(names: Names = None) -> None:
    """Check what is here against its checksum. Fetches nothing."""
    from ilp_eci.resources.catalogue import SPACY_PIPELINE
    from ilp_eci.resources.spacy_pipeline import installed_pipeline, verify_unpacked

    def check(resource: "Download") -> str:
        if resource is SPACY_PIPELINE:
            if installed_pipeline():
                return "an installed package, not checked"
            verify_unpacked()
        if (path := resource.find()) is None:
            return "not fetched yet"
        resource.verify(path)
        return f"verified: {path}"

    _report(names, check)


@app.command()
def count(corpus: Annotated[str, typer.Argument(help=CORPUS_HELP)]) -> None:
    """Count a corpus's documents, mentions, pairs and links."""
    from ilp_eci.corpora import statistics
    from ilp_eci.corpora.loading import load_corpus

    for name, number in statistics.count(load_corpus(corpus)).items():
        print(f"{number:>8,}  {name}")


def _find(resource: "Download") -> Path | None:
    from ilp_eci.resources.catalogue import SPACY_PIPELINE
    from ilp_eci.resources.spacy_pipeline import installed_pipeline

    return (installed_pipeline() if resource is SPACY_PIPELINE else None) or resource.find()


def _report(names: list[str] | None, action: Callable[["Download"], object]) -> None:
    from ilp_eci.resources import catalogue

    known = {
        "spacy": catalogue.SPACY_PIPELINE,
        "wordnet": catalogue.WORDNET,
        "esl": catalogue.CORPUS,
    }
    for name in names or []:
        if name not in known:
            raise unknown_name("resource", name, known)
    failed = False
    for name in names or known:
        try:
            print(f"{name:9}{action(known[name])}")
        except ResourceError as error:
            notice(f"Error: {error}")
            failed = True
    if failed:
        raise typer.Exit(1)
