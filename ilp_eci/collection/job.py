"""One `run`, from its documents to its output."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from ilp_eci.collection.batches import Outcome, Settings, in_batches
from ilp_eci.collection.dispatch import dispatch
from ilp_eci.collection.journal import open_journal
from ilp_eci.errors import InputError, UsageError
from ilp_eci.formats.records import Source
from ilp_eci.formats.writing import is_file, open_output, write
from ilp_eci.graph import CausalGraph
from ilp_eci.options import Format
from ilp_eci.progress import track


@dataclass
class Job:
    settings: Settings
    output: Path | None
    format: Format
    notice: Callable[[str], None]
    jobs: int | None = None
    cluster: str | None = None
    resume: bool = False
    expected: int | None = None  # documents, for the progress bar
    done: int = 0
    failed: int = 0

    def run(self, sources: Iterable[Source | InputError]) -> None:
        batches = in_batches(sources)
        if self.output is None or not is_file(self.output):
            with closing(dispatch(batches, self.settings, self.jobs, self.cluster)) as results:
                outcomes = (each for _, outcomes in results for each in outcomes)
                self._write(self._counted(outcomes, shows_progress=not sys.stdout.isatty()))
            return

        with open_journal(self.output, self.settings) as journal:
            rest = journal.recall(batches)
            if self.resume and journal.has_other_lines:
                raise UsageError(
                    f"The unfinished run of {self.output} had other options, input or version. "
                    "Give the same, or leave out --resume to redo what differs."
                )

            def recorded() -> Iterator[Outcome]:
                yield from journal.outcomes()
                if self.done or self.resume:
                    self.notice(f"Resuming after {self.done + self.failed:,} documents.")
                for batch, outcomes in results:
                    journal.add(batch, outcomes)
                    yield from outcomes

            with closing(dispatch(rest, self.settings, self.jobs, self.cluster)) as results:
                for _ in self._counted(recorded(), shows_progress=True):
                    pass
            self._write(journal.outcomes())

    def _counted(self, outcomes: Iterable[Outcome], shows_progress: bool) -> Iterator[Outcome]:
        for outcome in track(outcomes, "Documents", self.expected) if shows_progress else outcomes:
            if outcome.notice:
                self.notice(outcome.notice)
            self.done += bool(outcome.graph)
            self.failed += not outcome.graph
            yield outcome

    def _write(self, outcomes: Iterable[Outcome]) -> None:
        """If no document succeeded, an earlier output is left as it was."""
        lines = (outcome.graph for outcome in outcomes if outcome.graph)
        if (first := next(lines, None)) is None:
            return
        if self.format is Format.JSON:
            with open_output(self.output) as stream:
                for line in chain([first], lines):
                    print(line, file=stream, flush=True)
        else:
            graphs = (CausalGraph.from_dict(json.loads(line)) for line in chain([first], lines))
            write(graphs, self.output, self.format)
