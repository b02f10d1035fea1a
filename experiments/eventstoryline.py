"""The EventStoryLine rows of docs/benchmarks.md.

    python -m experiments.eventstoryline [features|neural|document]

Each row is one `ilp-eci evaluate esl` in a process of its own, timed from outside. A row that
shares its scores with an earlier one finds them in the cache.
"""

import json
import os
import subprocess
import sys
from time import monotonic

from experiments.results import keep
from ilp_eci.options import FeatureGroup

LOCAL = "--constraints none --no-replacement"
PAPERS_FEATURES = ",".join(group for group in FeatureGroup if group is not FeatureGroup.CUES)
ROWS = {
    "features": [
        "--scorer every-pair --coref lemma --constraints none",
        f"--scorer features --coref lemma {LOCAL} --features {PAPERS_FEATURES}",
        f"--scorer features --coref lemma {LOCAL}",
        *(
            f"--scorer features --coref {coref} --constraints {families}"
            for coref in ("lemma", "neural", "gold")
            for families in ("none", "all")
        ),
    ],
    "neural": ["--constraints all", "--constraints none", LOCAL, "--coref gold"],
    "document": [
        f"--split document {o}" for o in ("--constraints all", "--constraints none", LOCAL)
    ],
}


def run_row(options: str) -> dict[str, object]:
    command = [sys.executable, "-m", "ilp_eci", "evaluate", "esl", "--format", "json"]
    start = monotonic()
    with subprocess.Popen([*command, *options.split()], stdout=subprocess.PIPE) as process:
        report = json.load(process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    return {
        **{
            name: "/".join(f"{report[name][part]:.1f}" for part in ("precision", "recall", "f1"))
            for name in ("intra", "cross", "overall", "directed")
        },
        "signature": report["signature"],
        "seconds": round(monotonic() - start),
        "largest process, MB": usage.ru_maxrss // 1024,
    }


if __name__ == "__main__":
    for table in sys.argv[1:] or ROWS:
        keep(f"esl_{table}", {options: run_row(options) for options in ROWS[table]})
