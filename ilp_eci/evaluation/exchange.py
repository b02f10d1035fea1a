"""Handing the folds and pairs to another system, and taking its scores back."""

import csv
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
from pooch import file_hash

from ilp_eci.arrays import Mask
from ilp_eci.corpora.corpus import Corpus, LabelledText
from ilp_eci.document import Document
from ilp_eci.errors import InputError
from ilp_eci.evaluation.setup import Setup
from ilp_eci.example import Example
from ilp_eci.formats.spreadsheet import inert
from ilp_eci.formats.tables import Row, read_table
from ilp_eci.options import MentionSet
from ilp_eci.scoring import PairScores
from ilp_eci.storage import staged
from ilp_eci.training import examples_of

FORMAT_VERSION = 1
COLUMNS = "document", "first", "second", "score"

Value = TypeVar("Value")


def export(setup: Setup, folder: Path) -> None:
    """The folder appears whole or not at all. It must be new or empty."""
    corpus, mentions = setup.corpus, setup.recipe.mentions
    examples = list(zip(corpus.texts, examples_of(corpus, corpus.texts, mentions), strict=True))
    folds = {
        "format_version": FORMAT_VERSION,
        "corpus": corpus.name,
        "split": setup.split,
        "mentions": mentions,
        "seed": setup.fold_seed,
        "folds": [
            {part: sorted(getattr(fold, part)) for part in ("training", "development", "test")}
            for fold in setup.folds
        ],
    }
    with staged(folder) as scratch:
        scratch.mkdir()
        (scratch / "folds.json").write_text(json.dumps(folds, indent=1) + "\n")
        lines = (json.dumps(_record(text, example, mentions)) + "\n" for text, example in examples)
        (scratch / "documents.jsonl").write_text("".join(lines))
        with (scratch / "pairs.csv").open("w", encoding="utf-8", newline="") as stream:
            writer = csv.writer(stream)
            writer.writerow(COLUMNS)
            for text, example in examples:
                keys, pairs = _keys(text, mentions), example.document.pairs
                for i, j in pairs.subset(np.flatnonzero(_wanted(text, example.document))):
                    writer.writerow([*map(inert, (text.id, keys[i], keys[j])), ""])


def _record(text: LabelledText, example: Example, mentions: MentionSet) -> dict[str, Any]:
    document, gold, keys = example.document, example.gold, _keys(text, mentions)
    events = [
        {"id": key, "start": each.start, "end": each.end, "sentence": each.sentence}
        | ({} if gold.chains is None else {"chain": int(gold.chains[number])})
        for number, (key, each) in enumerate(zip(keys, document.mentions, strict=True))
    ]
    links = []
    for pair, sign in text.links.items():
        cause, effect = (text.events[end] for end in pair[:: sign or 1])
        if cause.belongs_to(mentions) and effect.belongs_to(mentions):
            link = {"cause": cause.key, "effect": effect.key, "directed": bool(sign)}
            links.append(link | ({"polarity": text.polarities[pair]} if text.polarities else {}))
    sentences = [{"start": start, "end": end} for start, end in document.sentence_spans]
    names = {"id": text.id} | ({} if text.topic == text.id else {"topic": text.topic})
    return names | {"text": text.text, "sentences": sentences, "events": events, "links": links}


def _keys(text: LabelledText, mentions: MentionSet) -> list[str]:
    return [event.key for event in text.events_in(mentions)]


def _wanted(text: LabelledText, document: Document) -> Mask:
    return document.pairs.intra | (not text.intra_only)


class _Entry(NamedTuple):
    line: int
    link: float
    forward: float


class ScoresFile:
    """A scorer that looks its pairs up."""

    def __init__(self, path: Path, corpus: Corpus, mentions: MentionSet) -> None:
        self.path, self.mentions = path, mentions
        self.texts = {text.id: text for text in corpus.texts}
        # By document, then by the keys of the earlier and the later mention.
        self.entries: dict[str, dict[tuple[str, str], _Entry]] = defaultdict(dict)
        self._read(read_table(path, COLUMNS), corpus)
        self.name = f"{path.name}@{file_hash(str(path))[:8]}".replace("|", "_")

    def score(self, document: Document) -> PairScores:
        text, entries = self.texts[document.id], self.entries[document.id]
        keys, found = _keys(text, self.mentions), np.zeros((2, len(document.pairs)))
        wanted = np.flatnonzero(_wanted(text, document))
        for pair, (i, j) in zip(wanted, document.pairs.subset(wanted), strict=True):
            if (entry := entries.get((keys[i], keys[j]))) is None:
                raise InputError(
                    f"{self.path} has no score for the pair {keys[i]}, {keys[j]} of {document.id}. "
                    f"`ilp-eci export --mentions {self.mentions}` lists the pairs."
                )
            found[:, pair] = entry.link, entry.forward
        return PairScores(*found)

    def _read(self, rows: Iterator[Row | InputError], corpus: Corpus) -> None:
        texts = _by_spelling({text.id: text for text in corpus.texts})
        places = {
            text.id: _by_spelling({event.key: n for n, event in enumerate(text.events)})
            for text in corpus.texts
        }
        for row in rows:
            if isinstance(row, InputError):
                raise row
            where = f"{self.path}, line {row.line}"
            document, *ends = (row.cells[column] for column in COLUMNS[:3])
            if (text := texts.get(document, texts.get(document.strip()))) is None:
                raise InputError(f"{where}: {corpus.name} has no document {document!r}.")
            ends = [key if key in places[text.id] else key.strip() for key in ends]
            for key in ends:
                if key not in places[text.id]:
                    raise InputError(f"{where}: {text.id} has no mention {key!r}.")
            first, second = (places[text.id][key] for key in ends)
            if first == second:
                raise InputError(f"{where}: the mention {ends[0]!r} is paired with itself.")
            # The rows of `export` that a system left empty count as missing, if they are needed.
            if not row.cells["score"].strip():
                continue
            link = _probability(row, "score", where)
            directed = row.cells.get("forward", "").strip()
            forward = _probability(row, "forward", where) if directed else 1.0
            entry = _Entry(row.line, link, forward if first < second else 1 - forward)
            pair = text.events[min(first, second)].key, text.events[max(first, second)].key
            if (earlier := self.entries[text.id].setdefault(pair, entry)) is not entry:
                raise InputError(f"{where}: this pair already has a score, on line {earlier.line}.")


def _by_spelling(named: dict[str, Value]) -> dict[str, Value]:
    """A name can come back as it is, or as `export` made it safe for a spreadsheet."""
    return {str(inert(name)).strip(): value for name, value in named.items()} | named


def _probability(row: Row, column: str, where: str) -> float:
    cell = row.cells[column].strip()
    try:
        # From 0 to 1, a comma can only be the decimal mark.
        if 0 <= (value := float(cell.replace(",", "."))) <= 1:
            return value
    except ValueError:
        pass
    raise InputError(f"{where}: {column} must be a number from 0 to 1, not {cell!r}.")
