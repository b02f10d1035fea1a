"""MECI's English part (Lai et al. 2022): passages of Wikipedia with events and causal links."""

import re
from bisect import bisect_right
from collections import Counter
from itertools import accumulate
from pathlib import Path

from ilp_eci.corpora.corpus import Corpus, LabelledEvent, LabelledText, Parts, gather_links
from ilp_eci.errors import InputError
from ilp_eci.formats.decoding import decode
from ilp_eci.limits import check_events, check_length
from ilp_eci.options import Split
from ilp_eci.resources import catalogue
from ilp_eci.resources.archive import digest_files, list_files, read_files

_SUFFIX = ".ann.tsvx"
_DIRECTIONS = {"CauseEffect": 1, "EffectCause": -1}


def read_meci(source: Path, part: str) -> list[LabelledText]:
    """`part` is train or dev."""
    return _read_part(read_files(source, catalogue.MECI_FILES), part, Counter())


def read_meci_corpus(source: Path) -> Corpus:
    files = read_files(source, catalogue.MECI_FILES)
    dropped: Counter[str] = Counter()
    train, dev = (_read_part(files, part, dropped) for part in ("train", "dev"))
    if not train or not dev:
        raise InputError(f"{source} is not MECI: it needs causal-en/train and causal-en/dev.")
    if shared := {text.id for text in train} & {text.id for text in dev}:
        raise InputError(f"{source} has {min(shared)} in both train and dev.")
    tested = {text.text for text in dev}
    unseen = [text for text in train if text.text not in tested]
    dropped["passages of train that are also in dev"] += len(train) - len(unseen)
    dropped["files of other parts and languages"] += sum(
        path.endswith(_SUFFIX) for path in list_files(source)
    ) - len(files)
    digest = digest_files(files)
    return Corpus(
        "meci" if digest == catalogue.MECI.checksum else f"meci-altered-{digest[:8]}",
        (*unseen, *dev),
        splits=(Split.GIVEN, Split.DOCUMENT, Split.DEVELOPMENT),
        parts=Parts(test=frozenset(text.id for text in dev)),
        has_chains=False,
        dropped=+dropped,
    )


def _read_part(files: dict[str, bytes], part: str, dropped: Counter[str]) -> list[LabelledText]:
    paths = sorted(path for path in files if path.startswith(f"causal-en/{part}/"))
    return [_read_passage(decode(files[path], path), path, dropped) for path in paths]


def _read_passage(content: str, path: str, dropped: Counter[str]) -> LabelledText:
    """The files list few of the non-links, as NoRel. All other pairs are non-links too."""
    (tag, *sentences), *rows = (line.split("\t") for line in re.split(r"\r?\n", content))
    if tag != "Text" or not sentences:
        raise InputError(f"{path}, line 1: expected Text, then the sentences, with tabs between.")
    text = " ".join(sentences)
    check_length(path, text)
    starts = [0, *accumulate(len(sentence) + 1 for sentence in sentences)][:-1]

    marked: dict[str, LabelledEvent] = {}
    relations = []
    for number, row in enumerate(rows, start=2):
        place = f"{path}, line {number}"
        match row:
            case ["Event", key, word, _, offset] if re.fullmatch(r"\d{1,9}", offset):
                start = int(offset)
                if not word.strip() or not text.startswith(word, start):
                    raise InputError(f"{place}: the text does not have {word!r} at {start}.")
                if key in marked:
                    raise InputError(f"{place}: a second event is named {key!r}.")
                sentence = bisect_right(starts, start) - 1
                marked[key] = LabelledEvent(key, "", ((start, start + len(word)),), sentence, key)
            case ["Relation", source, target, kind, *_] if kind in _DIRECTIONS:
                relations.append((place, source, target, _DIRECTIONS[kind]))
            case ["Relation", _, _, "NoRel", *_]:
                pass
            case _ if "".join(row).strip():
                raise InputError(f"{place}: expected an Event or a Relation, as MECI writes them.")
    check_events(path, len(marked))

    events = sorted(marked.values(), key=lambda event: (event.pieces, event.key))
    position = {event.key: index for index, event in enumerate(events)}
    # Each link is listed twice, once from each end.
    causes = set()
    for place, source, target, sign in relations:
        if unknown := {source, target} - position.keys():
            raise InputError(f"{place}: {min(unknown)!r} is not an event.")
        cause, effect = (source, target)[::sign]
        causes.add((position[cause], position[effect], 1))
    id = path.rpartition("/")[2].removesuffix(_SUFFIX)
    spans = tuple((at, at + len(each)) for at, each in zip(starts, sentences, strict=True))
    return LabelledText(id, id, text, spans, tuple(events), gather_links(sorted(causes), dropped))
