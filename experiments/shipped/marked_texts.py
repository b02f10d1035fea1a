"""The model-labelled texts. model_labelled/README.md gives their format."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ilp_eci.annotate.constructions import find_statements
from ilp_eci.annotate.parsing import parse
from ilp_eci.annotate.triggers import choose_events
from ilp_eci.document import Document, Span
from ilp_eci.example import Example, Gold
from ilp_eci.graph import Polarity

FOLDER = Path(__file__).parent / "model_labelled"
_EVENT = re.compile(r"\[([^][:\n]+)(?::([a-z]+\d*))?]")


def read_examples(folder: Path = FOLDER) -> Iterator[Example]:
    for file in sorted(folder.glob("*.txt")):
        for entry in re.split(r"(?m)^== ", file.read_text(encoding="utf-8"))[1:]:
            name, _, rest = entry.partition("\n")
            marked, links = re.split(r"(?m)^--$", rest)
            rows = [line.split() for line in links.splitlines() if line.strip()]
            yield _example(f"{file.stem}/{name}", marked, rows)


def _example(id: str, marked: str, links: list[list[str]]) -> Example:
    spans: dict[str, Span] = {}
    removed = 0
    for number, found in enumerate(_EVENT.finditer(marked)):
        start = found.start() - removed
        spans[found[2] or f"{number}."] = start, start + len(found[1])
        removed += len(found[0]) - len(found[1])
    document = parse(_EVENT.sub(r"\1", marked), id).with_mentions([s] for s in spans.values())

    # As the detector would give them: without the verbs that only state a link.
    heads = [mention.head for mention in document.mentions]
    kept = choose_events(document, dict.fromkeys(heads, 1.0), find_statements(document))
    in_links = {name for cause, _, effect in links for name in (cause, effect)}
    names = [n for n, head in zip(spans, heads, strict=True) if head in kept or n in in_links]
    document = document.with_mentions([spans[name]] for name in names)
    return Example(document, _gold(document, names, links), id)


def _gold(document: Document, names: list[str], links: list[list[str]]) -> Gold:
    pairs = document.pairs
    chains = np.unique_inverse([name.rstrip("0123456789") for name in names]).inverse_indices
    direction, polarity = np.zeros(len(pairs), dtype=np.int64), np.full(len(pairs), -1)
    unsure = np.zeros(len(pairs), dtype=bool)
    for one, kind, other in links:
        cause, effect = names.index(one), names.index(other)
        pair = pairs.number(cause, effect)
        direction[pair] = 1 if cause < effect else -1
        polarity[pair] = list(Polarity).index(Polarity(kind))
        # The link holds for the other mentions of both events, but the text does not make it there.
        unsure[pairs.between(*(np.flatnonzero(chains == chains[n]) for n in (cause, effect)))] = (
            True
        )
    linked, checked = direction != 0, frozenset(range(len(document.sentences)))
    return Gold(linked, direction, chains, 0, 0, checked, polarity, unsure & ~linked)
