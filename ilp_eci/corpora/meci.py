"""MECI's English part (Lai et al. 2022): passages of Wikipedia with events and causal links."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from ilp_eci.corpora.corpus import LabelledEvent, LabelledText
from ilp_eci.resources.archive import read_files


def read_meci(source: Path, part: str) -> Iterator[LabelledText]:
    """`part` is train or dev. The files list few of the non-links; all other pairs are some too."""
    files = read_files(source, rf"causal-en/{part}/[^/]+\.ann\.tsvx")
    for path, content in sorted(files.items()):
        first, *rows = (line.split("\t") for line in content.decode().split("\n"))
        sentences = first[1:]
        starts = [0, *accumulate(len(sentence) + 1 for sentence in sentences)]
        marked = sorted((int(row[4]), row[2], row[1]) for row in rows if row[0] == "Event")
        events = [
            LabelledEvent(key, "", ((at, at + len(word)),), bisect_right(starts, at) - 1, key)
            for at, word, key in marked
        ]
        position = {event.key: index for index, event in enumerate(events)}
        # Each link is listed a second time, as EffectCause.
        ends = [(position[r[1]], position[r[2]]) for r in rows if r[3:4] == ["CauseEffect"]]
        yield LabelledText(
            Path(path).name.partition(".ann")[0],
            part,
            " ".join(sentences),
            tuple((at, at + len(text)) for at, text in zip(starts, sentences, strict=False)),
            tuple(events),
            {(min(pair), max(pair)): 1 if pair[0] < pair[1] else -1 for pair in ends},
            frozenset(),
        )
