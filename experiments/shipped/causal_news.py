"""The Causal News Corpus (Tan et al., CC0): sentences with spans for causes and effects."""

import ast
import csv
import os
import re
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

import numpy as np

from ilp_eci.corpora.detokenize import detokenize
from ilp_eci.document import Document, Span
from ilp_eci.example import Example, Gold

FILENAME = "train_subtask2_grouped.csv"
_TAG = re.compile(r"</?(?:ARG|SIG)\d>")


@dataclass(frozen=True)
class Sentence:
    id: str
    text: str
    relations: list[tuple[Span, Span]]  # (cause, effect)


def data_file(name: str) -> Path:
    path = Path(os.environ.get("ILP_ECI_DATA", ""), name)
    if not path.exists():
        raise SystemExit(f"Put {name} in the folder that ILP_ECI_DATA names.")
    return path


def part_of(doc_id: str) -> str:
    return {0: "held out", 1: "calibration"}.get(crc32(doc_id.encode()) % 8, "training")


def read_sentences(path: Path, part: str) -> list[Sentence]:
    """The file has spaces around punctuation. Half of the training part is written without."""
    with path.open(encoding="utf-8-sig", newline="") as stream:
        rows = [row for row in csv.DictReader(stream) if part_of(row["doc_id"]) == part]
    sentences = []
    for number, row in enumerate(rows):
        text = row["text"]
        words = [found.span() for found in re.finditer(r"\S+", text)]
        if part == "training" and number % 2:
            text, words = detokenize(text.split())
        relations = [
            (_span(tagged, "ARG0", words), _span(tagged, "ARG1", words))
            for tagged in ast.literal_eval(row["causal_text_w_pairs"])
        ]
        sentences.append(Sentence(row["index"], text, relations))
    return sentences


def _span(tagged: str, tag: str, words: list[Span]) -> Span:
    before, through = (
        len(_TAG.sub("", tagged.partition(mark)[0]).split()) for mark in (f"<{tag}>", f"</{tag}>")
    )
    return words[before][0], words[through - 1][1]


def as_example(sentence: Sentence, document: Document) -> Example:
    """The link joins the topmost event of each span. The spans' other events may be meant too."""
    pairs = document.pairs
    direction, unsure = np.zeros(len(pairs), dtype=np.int64), np.zeros(len(pairs), dtype=bool)
    for spans in sentence.relations:
        causes, effects = (
            [n for n, head in enumerate(document.heads) if start <= head.start < end]
            for start, end in spans
        )
        if causes and effects:
            unsure[pairs.between(causes, effects)] = True
            cause, effect = _topmost(document, causes), _topmost(document, effects)
            if cause != effect:
                direction[pairs.number(cause, effect)] = 1 if cause < effect else -1
    linked = direction != 0
    chains, polarity = np.arange(len(document.mentions)), np.where(linked, 0, -1)
    gold = Gold(linked, direction, chains, polarity=polarity, unsure=unsure & ~linked)
    return Example(document, gold, sentence.id)


def _topmost(document: Document, mentions: list[int]) -> int:
    return min(mentions, key=lambda n: len(document.path_to_root(document.mentions[n].head)))
