"""The tables of the docs, made from the kept results.

    python -m experiments.tables

A table stands between `<!-- table: NAME -->` and `<!-- end -->`, and NAME is a function here.
"""

import re
from pathlib import Path

from experiments.results import DOCS
from experiments.tables import accuracy, cost

PAGES = [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))]
_TABLE = re.compile(r"(<!-- table: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def refreshed(page: Path) -> str:
    def filled(found: re.Match[str]) -> str:
        make = getattr(accuracy, found[2], None) or getattr(cost, found[2])
        return f"{found[1]}\n{make().markdown()}\n{found[3]}"

    return _TABLE.sub(filled, page.read_text(encoding="utf-8"))
