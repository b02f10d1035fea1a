"""Which settings are tried."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from math import prod

from ilp_eci.constraints.weights import NAMES, Weights
from ilp_eci.errors import UsageError
from ilp_eci.inference.sweep import Grid
from ilp_eci.options import SearchName
from ilp_eci.tuning.trials import Examiner, Trials

PAPERS_VALUES = 0.1, 0.2, 0.3, 0.4, 0.5
MAX_SETTINGS = 2_000_000


@dataclass(frozen=True)
class Search:
    name: SearchName
    start: Weights  # a weight that is not varied keeps this value
    values: Mapping[str, tuple[float, ...]]  # of each weight that is varied, rising

    @classmethod
    def parse(
        cls, name: SearchName, start: Weights, values: str | None, varied: Iterable[str]
    ) -> "Search":
        """Each of `varied` is a comma list of weights, with or without "=" and its own values."""
        usual = PAPERS_VALUES if name is SearchName.GRID else (0.0, *PAPERS_VALUES)
        common = usual if values is None else _numbers(values)
        chosen = {}
        for item in varied or [",".join(NAMES)]:
            names, has_own, own = item.partition("=")
            for weight in map(str.strip, names.split(",")):
                chosen[weight] = _numbers(own) if has_own else common
                for value in chosen[weight]:
                    start.updated({weight: value})
        size = prod(map(len, chosen.values()))
        if name is SearchName.GRID and size > MAX_SETTINGS:
            raise UsageError(f"That grid has {size:,} settings, and the limit is {MAX_SETTINGS:,}.")
        return cls(name, start, {weight: chosen[weight] for weight in NAMES if weight in chosen})

    def run(self, examiner: Examiner) -> tuple[Weights, Trials]:
        if self.name is SearchName.GRID:
            trials = examiner.examine([self._through(self.start, self.values)], by_topic=False)
            return trials.best(self.start), trials
        here, rounds = self.start, []
        while True:
            lines = [self._through(here, [name]) for name in self.values]
            rounds.append(examiner.examine([self._through(here, ()), *lines], by_topic=True))
            # Topics differ in how freely they were labelled, so no move may rest on one alone.
            if (best := rounds[-1].no_worse_than(here).best(here)) == here:
                return here, Trials.joined(rounds)
            here = best

    def _through(self, weights: Weights, varied: Iterable[str]) -> Grid:
        fixed = {name: (float(value),) for name, value in asdict(weights).items()}
        return tuple((fixed | {name: self.values[name] for name in varied}).values())


def _numbers(listed: str) -> tuple[float, ...]:
    try:
        return tuple(sorted({float(value) for value in listed.split(",")}))
    except ValueError:
        raise UsageError(f"Give values as a comma list, as in 0,0.1,0.2, not {listed!r}.") from None
