"""EventStoryLine v0.9 (Caselli and Vossen 2017), with coreference from ECB+."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ilp_eci.corpora.cat import read_cat
from ilp_eci.corpora.corpus import Corpus, LabelledEvent, LabelledText
from ilp_eci.errors import InputError
from ilp_eci.resources import catalogue
from ilp_eci.resources.archive import digest_files

_DIRECTIONS = {"PRECONDITION": 1, "FALLING_ACTION": -1, "null": 0}
_DEVELOPMENT_TOPICS = frozenset({"37", "41"})


def read_eventstoryline(source: Path) -> Corpus:
    files = catalogue.read_corpus_files(source)
    for part in catalogue.ESL_TEXTS, catalogue.ESL_LINKS, catalogue.ECB_TEXTS:
        if not any(path.startswith(part) for path in files):
            raise InputError(f"{source} is not EventStoryLine: it has no files in {part}.")
    if catalogue.ECB_CHECKED not in files:
        raise InputError(f"{source} lacks {catalogue.ECB_CHECKED}.")

    checked = _read_checked_sentences(files[catalogue.ECB_CHECKED])
    ecb = {text.id: text for text in _read_texts(files, catalogue.ECB_TEXTS, checked)}
    texts = []
    for text in _read_texts(files, catalogue.ESL_TEXTS, checked):
        if text.id not in ecb:
            raise InputError(f"{source} lacks {catalogue.ECB_TEXTS}/{text.topic}/{text.id}.xml.")
        chains = {event.key: event.chain for event in ecb.pop(text.id).events}
        events = [replace(event, chain=chains.get(event.key, event.key)) for event in text.events]
        # Documents without links have no file.
        table = f"{catalogue.ESL_LINKS}/{text.topic}/{text.id}.tab"
        links = _read_links(files.get(table, b""), table, events)
        texts.append(replace(text, events=tuple(events), links=links))

    digest = digest_files(files)
    name = "esl-0.9" if digest == catalogue.CORPUS.checksum else f"esl-altered-{digest[:8]}"
    return Corpus(name, tuple(texts), _DEVELOPMENT_TOPICS, tuple(ecb.values()))


def format_links(links: Iterable[tuple[LabelledEvent, LabelledEvent, bool]]) -> str:
    """The corpus's own table, from (earlier event, later event, the earlier is the cause)."""
    return "".join(
        f"{first.key}\t{second.key}\t{'PRECONDITION' if forward else 'FALLING_ACTION'}\n"
        for first, second, forward in links
    )


def _read_texts(
    files: Mapping[str, bytes], folder: str, checked: Mapping[str, set[int]]
) -> list[LabelledText]:
    texts = []
    for path, content in files.items():
        if path.startswith(folder + "/"):
            topic, filename = path.split("/")[-2:]
            name = filename.partition(".")[0]
            cat = read_cat(content, path)
            complete = frozenset(
                index
                for index, number in enumerate(cat.sentence_numbers)
                if number in checked.get(name, ())
            )
            texts.append(
                LabelledText(name, topic, cat.text, cat.sentences, cat.events, {}, complete)
            )
    return sorted(texts, key=lambda text: (int(text.topic), text.id))


def _lines(content: bytes) -> list[str]:
    return content.decode("utf-8-sig", errors="replace").splitlines()


def _read_checked_sentences(content: bytes) -> dict[str, set[int]]:
    checked = defaultdict(set)
    try:
        for topic, name, sentence in filter(None, csv.reader(_lines(content)[1:])):
            checked[f"{topic}_{name}"].add(int(sentence))
    except ValueError as error:
        raise InputError(
            f"{catalogue.ECB_CHECKED} must have the columns topic, file and sentence number."
        ) from error
    return checked


def _read_links(
    content: bytes, name: str, events: Sequence[LabelledEvent]
) -> dict[tuple[int, int], int]:
    position = {event.key: index for index, event in enumerate(events)}
    links = {}
    for number, line in enumerate(_lines(content), start=1):
        match line.split():
            case []:
                continue
            case [source, target, kind] if kind in _DIRECTIONS and source != target:
                if unknown := {source, target} - position.keys():
                    raise InputError(f"{name}, line {number}: {min(unknown)} is not an event.")
                first, second = sorted((position[source], position[target]))
                links[first, second] = _DIRECTIONS[kind] * (1 if first == position[source] else -1)
            case _:
                raise InputError(
                    f"{name}, line {number}: expected two events and one of "
                    f"{', '.join(_DIRECTIONS)}."
                )
    return links
