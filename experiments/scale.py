"""Long documents and large collections, through the command itself.

    python -m experiments.scale [long] [collection] [ways]

A long document is ECB+'s articles end to end. A collection takes them in a seeded order, and
starts over after 982. "Start-up" is the time of a run on one sentence.
"""

import json
import random
import sys
from itertools import cycle, islice
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import psutil
from distributed import LocalCluster

from experiments.processes import command
from experiments.results import keep
from experiments.throughput import articles
from ilp_eci.annotate.parsing import english
from ilp_eci.collection.journal import journal_folder

CLASSICAL = "--scorer", "features", "--coref", "lemma"


def shuffled() -> list[str]:
    return random.Random(0).sample(articles(), len(articles()))


def collection_of(count: int, folder: Path) -> Path:
    lines = (json.dumps({"text": text}) + "\n" for text in islice(cycle(shuffled()), count))
    (path := folder / f"{count}.jsonl").write_text("".join(lines))
    return path


def long(folder: Path) -> dict:
    pieces, figures, output = "\n\n".join(shuffled()).split(" "), {}, folder / "out.json"
    for name, options in ("neural", ()), ("features, lemma coreference", CLASSICAL):
        costs = {}
        for size in 5, 3000, 30_000:
            (folder / "long.txt").write_text(" ".join(pieces[:size]), encoding="utf-8")
            runs = [
                command("run", folder / "long.txt", *options, "-o", output)
                for _ in range(1 + (size < 10_000))
            ]
            costs[size] = min(runs, key=lambda cost: cost.seconds)
        figures[name] = {
            "start-up": costs[5].seconds,
            "3,000 words": costs[3000].seconds - costs[5].seconds,
            "30,000 words": costs[30_000].seconds - costs[5].seconds,
            "megabytes": costs[30_000].megabytes,
            "events": len(json.loads(output.read_bytes())["events"]),
        }
    return figures


def collection(folder: Path) -> dict:
    figures = {}
    for count, jobs in (200, 1), (2000, 1), (200, 2), (2000, 2):
        output = folder / f"out-{count}-{jobs}.json"
        cost = command(
            "run", collection_of(count, folder), *CLASSICAL, "--jobs", jobs, "-o", output
        )
        figures[f"{count} articles, {jobs} jobs"] = vars(cost)
    outputs = {(folder / f"out-2000-{jobs}.json").read_bytes() for jobs in (1, 2)}
    nlp, start = english(), perf_counter()
    for _ in nlp.pipe(islice(cycle(shuffled()), 2000), batch_size=8):
        pass
    return figures | {"spaCy seconds": perf_counter() - start, "identical": len(outputs) == 1}


def ways(folder: Path) -> dict:
    """The default model: whether each way of running writes the bytes of a single process."""
    source = collection_of(count := 40, folder)

    def output(name: str, *options: object) -> bytes:
        command("run", source, *options, "-o", folder / name)
        return (folder / name).read_bytes()

    journal = journal_folder(folder / "resumed.json") / "journal"
    arguments = ["run", source, "--jobs", "1", "-o", folder / "resumed.json"]
    doomed = psutil.Popen([sys.executable, "-m", "ilp_eci", *arguments], stderr=DEVNULL)
    while doomed.poll() is None and not (
        journal.exists() and journal.read_bytes().count(b"\n") > 1
    ):
        sleep(0.05)
    doomed.kill()
    doomed.wait()
    found = {
        "resumed": output("resumed.json", "--resume", "--jobs", 1),
        "parallel": output("parallel.json", "--jobs", 2),
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster:
        found["cluster"] = output("cluster.json", "--cluster", cluster.scheduler_address)
    local = output("local.json", "--jobs", 1)
    return {"articles": count, "identical": {name: each == local for name, each in found.items()}}


if __name__ == "__main__":
    parts = {"long": long, "collection": collection, "ways": ways}
    for part in sys.argv[1:] or parts:
        with TemporaryDirectory() as scratch:
            keep(f"scale_{part}", parts[part](Path(scratch)))
