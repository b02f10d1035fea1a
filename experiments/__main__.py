"""Rebuild both papers' tables and figures, our own, and the docs that show them.

    python -m experiments

It takes about three hours on two cores. Training is cached, so a second run takes up where the
first stopped. The benchmarks of speed want a quiet machine, and are run one by one.
"""

import subprocess
import sys

for script in "path_lstms", "gao", "ppat_tables", "families", "reasoning_plots", "tables":
    subprocess.run([sys.executable, "-m", f"experiments.{script}"], check=True)
