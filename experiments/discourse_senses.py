"""Measure the discourse annotator on the explicit relations of GDTB (Liu et al. 2024).

    python -m experiments.discourse_senses eng.pdtb.gum_dev.rels

The file has two documents of each genre. The rules were developed on the first of each, and
the second is held out.
"""

import csv
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from experiments.results import keep
from ilp_eci.annotate.discourse import Relation, find_relations
from ilp_eci.annotate.parsing import parse
from ilp_eci.corpora.detokenize import detokenize
from ilp_eci.evaluation.metrics import Counts
from ilp_eci.structure import Sense

Row = dict[str, str]

SENSES = {
    "contingency.cause": Sense.CAUSE,
    "contingency.condition": Sense.CONDITION,
    "contingency.negative-condition": Sense.CONDITION,
    "comparison.concession": Sense.COMPARISON,
    "comparison.contrast": Sense.COMPARISON,
    "temporal.synchronous": Sense.TEMPORAL,
    "temporal.asynchronous": Sense.TEMPORAL,
}


def read_halves(path: Path) -> dict[str, list[Row]]:
    with path.open(encoding="utf-8", newline="") as stream:
        rows = csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE)
        # The file withholds the words of its Reddit threads.
        explicit = [r for r in rows if r["rel_type"] == "explicit" and "reddit" not in r["doc"]]
    development = set(sorted({row["doc"] for row in explicit})[::2])
    return {
        "development": [row for row in explicit if row["doc"] in development],
        "held out": [row for row in explicit if row["doc"] not in development],
    }


def gold_sense(row: Row) -> Sense | None:
    return SENSES.get(".".join(row["orig_label"].split(".")[:2]))


def numbers(ranges: str) -> Iterator[int]:
    for part in ranges.split(","):
        first, _, last = part.partition("-")
        yield from range(int(first), int(last or first) + 1)


def predict(row: Row) -> Relation | None:
    """The relation found in the row's sentences that has one argument in each of its units."""
    text, sentences, starts = "", [], {}
    given = {row["s1_toks"]: row["unit1_sent"], row["s2_toks"]: row["unit2_sent"]}
    for ranges, words in given.items():
        sentence, spans = detokenize([word for word in words.split() if word != "<*>"], len(text))
        starts |= dict(zip(numbers(ranges), (start for start, _ in spans), strict=False))
        sentences.append((len(text), len(text) + len(sentence)))
        text += sentence + " "
    document = parse(text, sentences=sentences)
    units = [{starts.get(n) for n in numbers(row[f"unit{side}_toks"])} for side in (1, 2)]

    def fit(relation: Relation) -> float:
        args = [{document.tokens[i].start for i in arg} for arg in (relation.arg1, relation.arg2)]
        return max(
            min(len(arg & unit) / len(arg | unit) for arg, unit in zip(args, order, strict=True))
            for order in (units, units[::-1])
        )

    best = max(find_relations(document), key=fit, default=None)
    return best if best and fit(best) >= 0.25 else None


def measure(rows: list[Row]) -> dict[str, Counts]:
    found = [predict(row) for row in rows]
    predicted = np.array([str(relation and relation.sense) for relation in found])
    gold = np.array([str(gold_sense(row)) for row in rows])
    counts = {str(sense): Counts.of(predicted == sense, gold == sense) for sense in Sense}
    counts["all"] = sum(counts.values(), Counts())
    two_faced = np.array([bool(r and r.connective in {"since", "as"}) for r in found])
    counts["since and as"] = Counts.of(two_faced, two_faced & (predicted == gold))
    return counts


if __name__ == "__main__":
    figures = {}
    for half, rows in read_halves(Path(sys.argv[1])).items():
        counts = measure(rows)
        ambiguous = counts.pop("since and as")
        figures[half] = {name: f"{value} of {value.gold}" for name, value in counts.items()}
        figures[half]["since and as"] = f"{ambiguous.correct} right of {ambiguous.predicted}"
    keep("discourse_senses", figures)
