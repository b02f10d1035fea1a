"""Systems side by side, on the same folds and the same gold."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass
from functools import cached_property
from itertools import combinations
from statistics import mean, stdev
from time import perf_counter
from typing import Any

import numpy as np

from ilp_eci.arrays import Floats
from ilp_eci.constraints import Weights, name_families
from ilp_eci.decision import Decider
from ilp_eci.evaluation import significance
from ilp_eci.evaluation.crossvalidate import score_folds
from ilp_eci.evaluation.report import Report
from ilp_eci.evaluation.setup import Setup
from ilp_eci.formats.sheets import Sheet
from ilp_eci.options import Machine

FORMAT_VERSION = 1
_MEASURES = "precision", "recall", "f1"


@dataclass(frozen=True)
class Row:
    reports: Sequence[Report]  # one for each seed
    # In seconds, for one seed.
    scoring_time: float | None = None
    deciding_time: float | None = None
    recalled: bool = False

    @property
    def scorer(self) -> str:
        return self.reports[0].setup.recipe.scorer_name

    @property
    def constraints(self) -> str:
        return name_families(self.reports[0].decider.families)

    @property
    def seeds(self) -> list[int]:
        return [report.setup.recipe.seed for report in self.reports]

    @property
    def not_optimal(self) -> dict[str, str]:
        return {k: v for report in self.reports for k, v in report.not_optimal.items()}

    @cached_property
    def counts(self) -> Floats:
        """[documents, 3], as the mean over the seeds."""
        return np.mean(
            [[astuple(m.overall) for _, m in sorted(r.by_document.items())] for r in self.reports],
            axis=0,
        )

    def to_dict(self) -> dict[str, Any]:
        runs = [report.metrics.rows() for report in self.reports]
        figures = {}
        for part in runs[0]:
            f1s = [run[part].f1 for run in runs]
            figures[part] = {
                **{name: mean(getattr(run[part], name) for run in runs) for name in _MEASURES},
                "f1_spread": stdev(f1s) if len(f1s) > 1 else None,
                "f1_by_seed": f1s,
            }
        return {
            "scorer": self.scorer,
            "constraints": self.constraints,
            "signature": self.reports[0].signature_with(self.seeds),
            **figures,
            "f1_interval": significance.interval(self.counts, self.seeds[0]),
            "seconds": {"scoring": self.scoring_time, "deciding": self.deciding_time},
            "cached": self.recalled,
            "not_optimal": self.not_optimal,
        }


def measure(
    setup: Setup,
    deciders: Sequence[Decider],
    seeds: int,
    machine: Machine | None = None,
    own_weights: Mapping[str, Weights] | None = None,
) -> Iterator[Row]:
    """A row for each decider. The folds are scored once for each seed."""
    start = perf_counter()
    runs = [(each, list(score_folds(each, machine))) for each in setup.reseeded(seeds)]
    scoring_time = (perf_counter() - start) / len(runs)
    recalled = any(item.recalled for _, scored in runs for item in scored)
    for decider in deciders:
        start = perf_counter()
        reports = [Report.of(scored, each, decider, own_weights) for each, scored in runs]
        yield Row(reports, scoring_time, (perf_counter() - start) / len(runs), recalled)


def difference(row: Row, baseline: Row) -> dict[str, Any]:
    seed, (ours, theirs) = row.seeds[0], (each.counts.sum(axis=0) for each in (row, baseline))
    return {
        "f1": float(significance.f1(ours) - significance.f1(theirs)),
        "interval": significance.interval(row.counts, seed, less=baseline.counts),
        "p": significance.p_value(row.counts, baseline.counts, seed),
    }


@dataclass(frozen=True)
class Comparison:
    rows: Sequence[Row]

    def to_dict(self) -> dict[str, Any]:
        """Two rows are tested if they share their scorer or their constraints."""
        return {
            "format_version": FORMAT_VERSION,
            "documents": len(self.rows[0].counts),
            "intra_only": self.rows[0].reports[0].setup.corpus.intra_only,
            "rows": [row.to_dict() for row in self.rows],
            "differences": [
                {"row": later, "baseline": earlier, **difference(row, baseline)}
                for (earlier, baseline), (later, row) in combinations(enumerate(self.rows), 2)
                if row.scorer == baseline.scorer or row.constraints == baseline.constraints
            ],
        }

    def sheets(self) -> list[Sheet]:
        return comparison_sheets(self.to_dict())


def comparison_sheets(stored: dict[str, Any]) -> list[Sheet]:
    rows = stored["rows"]
    parts = ["intra"] if stored["intra_only"] else ["intra", "cross", "overall"]
    header = ["", "Scorer", "Constraints", *(f"{part.title()} P/R/F1" for part in parts)]
    figures = [
        [
            str(number),
            row["scorer"],
            row["constraints"],
            *(all_three(row[part]) for part in parts),
            "{:.1f}–{:.1f}".format(*row["f1_interval"]),
            with_spread(row["directed"]),
            f"{row['seconds']['scoring']:.0f}{'*' * row['cached']}"
            f" + {row['seconds']['deciding']:.1f}",
        ]
        for number, row in enumerate(rows, start=1)
    ]
    notes = [
        f"{stored['documents']} documents. ± is the standard deviation over seeds. Seconds are "
        "for one seed: to train and score, and to decide."
        + (" * Partly from the cache." if any(row["cached"] for row in rows) else "")
    ]
    signatures = [f"{number} {row['signature']}" for number, row in enumerate(rows, start=1)]
    header += ["F1, 95%", "Directed F1", "Seconds"]
    sheets = [Sheet(header, figures, 3, notes, signatures)]
    if tests := stored["differences"]:
        names = [f"{n} {r['scorer']}, {r['constraints']}" for n, r in enumerate(rows, start=1)]
        cells = [[names[t["row"]], names[t["baseline"]], *difference_cells(t)] for t in tests]
        note = "Intervals are by bootstrap, and p by paired randomisation, both over documents."
        sheets.append(Sheet(["Row", "Against", "F1 gain", "95%", "p"], cells, 2, [note]))
    return sheets


def with_spread(part: dict[str, Any]) -> str:
    spread = part.get("f1_spread")
    return f"{part['f1']:.1f}" + ("" if spread is None else f"±{spread:.1f}")


def all_three(part: dict[str, Any]) -> str:
    return f"{part['precision']:.1f}/{part['recall']:.1f}/{with_spread(part)}"


def difference_cells(test: dict[str, Any]) -> list[str]:
    p = "<0.001" if test["p"] < 0.001 else f"{test['p']:.3f}"
    return [f"{test['f1']:+.1f}", "{:+.1f} to {:+.1f}".format(*test["interval"]), p]
