"""Keeping an experiment's figures, with the machine that gave them."""

import json
import os
import platform
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent / "results"
DOCS = Path(__file__).parents[1] / "docs"


def keep(name: str, figures: dict[str, Any]) -> None:
    machine = f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}"
    content = json.dumps(_rounded({"machine": machine, **figures}), indent=1)
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / f"{name}.json").write_text(content + "\n")
    print(f"Kept {name}.json.")


def kept(name: str) -> dict[str, Any]:
    figures = json.loads((FOLDER / f"{name}.json").read_bytes())
    del figures["machine"]
    return figures


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_rounded(each) for each in value]
    return float(f"{value:.6g}") if isinstance(value, float) else value
