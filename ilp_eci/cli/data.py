"""`ilp-eci data`"""

import json
import sys
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich import box
from rich.table import Column, Table
from typer.core import TyperGroup

from ilp_eci.cli import shared
from ilp_eci.cli.output import notice
from ilp_eci.errors import ResourceError, unknown_name
from ilp_eci.formats.reports import console_on
from ilp_eci.formats.wording import printable
from ilp_eci.options import Device, FamilyName

if TYPE_CHECKING:
    from ilp_eci.evaluation.audit import Audit, Share
    from ilp_eci.resources.download import Download

FORMAT_VERSION = 1


class _ShowByDefault(TyperGroup):
    """`data esl` is `data show esl`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        first = args[0] if args else ""
        # A mistyped command is left for Typer to make its suggestion.
        is_command = first in self.commands or (
            get_close_matches(first, self.commands, cutoff=0.75) and not Path(first).exists()
        )
        is_for_group = is_command or first in ctx.help_option_names
        return super().parse_args(ctx, args if is_for_group else ["show", *args])


app = typer.Typer(
    cls=_ShowByDefault,
    help="Show, fetch and verify resources and corpora. `data CORPUS` is `data show CORPUS`.",
    subcommand_metavar="[CORPUS | COMMAND [ARGS]...]",
    rich_markup_mode=None,
)

Names = Annotated[
    list[str] | None,
    typer.Argument(metavar="[NAME]...", help="spacy, wordnet or a corpus's name; else all."),
]


class _Format(StrEnum):
    TABLE = "table"
    JSON = "json"


TableOrJson = Annotated[_Format, typer.Option("--format")]


@app.command()
def show(
    corpus: Annotated[str | None, typer.Argument(help=shared.CORPUS_HELP)] = None,
    format: TableOrJson = _Format.TABLE,
) -> None:
    """Show what is here, or audit a corpus.

    The audit has the counts, what was dropped and why, and how often gold obeys each family.
    """
    if corpus is None:
        _show_resources(format)
        return

    from ilp_eci.corpora.loading import load_corpus

    loaded = load_corpus(corpus)
    shared.prepare_machine(Device.CPU, None, needs_torch=False)

    from ilp_eci.evaluation.audit import Audit

    audit = Audit.of(loaded)
    if format is _Format.JSON:
        _print_json(audit.to_dict())
    else:
        _print_audit(audit)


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
def count(
    corpus: Annotated[str, typer.Argument(help=shared.CORPUS_HELP)],
    format: TableOrJson = _Format.TABLE,
) -> None:
    """Count a corpus's documents, mentions, pairs and links."""
    from ilp_eci.corpora import statistics
    from ilp_eci.corpora.loading import load_corpus

    loaded = load_corpus(corpus)
    if any(text.sentences is None for text in loaded.texts):
        shared.prepare_machine(Device.CPU, None, needs_torch=False)

        from ilp_eci.evaluation.audit import parse_corpus

        loaded, _ = parse_corpus(loaded)
    if format is _Format.JSON:
        _print_json({"corpus": loaded.name, "counts": statistics.count(loaded)})
    else:
        _print_counts(statistics.count(loaded))


def _show_resources(format: _Format) -> None:
    from ilp_eci.cache import cache_folder

    if format is _Format.JSON:
        places = {name: _find(resource) for name, resource in _resources().items()}
        _print_json({"resources": places, "cache": cache_folder()})
    else:
        _report(None, lambda resource: f"{resource.title}: {_find(resource) or 'not fetched yet'}")
        print(f"{'cache':12}{cache_folder()}")


def _print_json(members: Mapping[str, object]) -> None:
    print(json.dumps({"format_version": FORMAT_VERSION, **members}, default=str))


def _print_counts(counts: Mapping[str, int]) -> None:
    for name, number in counts.items():
        print(f"{number:>8,}  {name}")


def _print_audit(audit: "Audit") -> None:
    corpus = audit.corpus
    print(f"{printable(corpus.name)}, with the splits {', '.join(corpus.splits)}")
    _print_counts(audit.counts)
    print("\nDropped" if corpus.dropped else "\nNothing was dropped.")
    _print_counts(corpus.dropped)
    if corpus.repaired:
        print("\nRepaired")
        _print_counts(corpus.repaired)

    chains = "gold coreference" if corpus.has_chains else "coreference by lemma (none is labelled)"
    scope = ", inside sentences" if corpus.intra_only else ""
    print(f"\nHow often gold obeys each family: all mentions{scope}, {chains}")
    rules = _table("Hard rule", "Kept")
    for rule in audit.rules:
        rules.add_row(rule.family, rule.rule, _share(rule.kept))
    preferences = _table("Pairs that it favours (+) or not (-)", "Linked", "The rest")
    for each in audit.preferences:
        pairs = f"{'+' if each.favoured else '-'} {each.reason}"
        preferences.add_row(each.family, pairs, _share(each.linked), _share(each.rest))
    for table in rules, preferences:
        if table.row_count:
            console_on(sys.stdout).print(table)
    seen = {each.family for each in audit.rules} | {each.family for each in audit.preferences}
    if idle := [family for family in FamilyName if family not in seen]:
        print(f"These apply to no pair: {', '.join(idle)}.")


def _table(subject: str, *figures: str) -> Table:
    columns = (Column(name, justify="right", overflow="fold") for name in figures)
    return Table("Family", subject, *columns, box=box.SIMPLE_HEAD, pad_edge=False)


def _share(share: "Share") -> str:
    return f"{share.part / share.total:.1%} of {share.total:,}" if share.total else "none"


def _resources() -> dict[str, "Download"]:
    from ilp_eci.resources import catalogue

    return {"spacy": catalogue.SPACY_PIPELINE, "wordnet": catalogue.WORDNET, **catalogue.corpora()}


def _find(resource: "Download") -> Path | None:
    from ilp_eci.resources.catalogue import SPACY_PIPELINE
    from ilp_eci.resources.spacy_pipeline import installed_pipeline

    return (installed_pipeline() if resource is SPACY_PIPELINE else None) or resource.find()


def _report(names: list[str] | None, action: Callable[["Download"], object]) -> None:
    known = _resources()
    for name in names or []:
        if name not in known:
            raise unknown_name("resource", name, known)
    failed = False
    for name in names or known:
        try:
            print(f"{name:12}{action(known[name])}")
        except ResourceError as error:
            notice(f"Error: {error}")
            failed = True
    if failed:
        raise typer.Exit(1)
