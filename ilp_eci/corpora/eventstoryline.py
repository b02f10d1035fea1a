"""EventStoryLine (Caselli and Vossen 2017), with coreference from ECB+."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ilp_eci.corpora.cat import read_cat
from ilp_eci.corpora.corpus import Corpus, LabelledEvent, LabelledText, gather_links
from ilp_eci.corpora.markup import parse_xml
from ilp_eci.errors import InputError
from ilp_eci.resources import catalogue
from ilp_eci.resources.archive import digest_files, list_files

# Each version's name in the catalogue.
VERSIONS = {catalogue.ESL_BENCHMARK: "esl", "1.0": "esl-1.0", "1.5": "esl-1.5"}

_DIRECTIONS = {"PRECONDITION": 1, "FALLING_ACTION": -1, "null": 0}
_DEVELOPMENT_TOPICS = frozenset({"37", "41"})


def read_eventstoryline(source: Path, version: str) -> Corpus:
    files = catalogue.read_esl_files(source, version)
    text_folder, link_folder = catalogue.esl_folders(version)
    for part in text_folder, link_folder, catalogue.ECB_TEXTS:
        if not any(path.startswith(part + "/") for path in files):
            raise InputError(f"{source} is not EventStoryLine: it has no files in {part}.")
    if catalogue.ECB_CHECKED not in files:
        raise InputError(f"{source} lacks {catalogue.ECB_CHECKED}.")

    dropped: Counter[str] = Counter()
    repaired: Counter[str] = Counter()
    checked = _read_checked_sentences(files[catalogue.ECB_CHECKED])
    ecb = {text.id: text for text, _ in _read_texts(files, catalogue.ECB_TEXTS, checked, Counter())}
    tables = {path for path in files if path.startswith(link_folder + "/")}
    texts = []
    for text, has_links in _read_texts(files, text_folder, checked, dropped):
        if text.id not in ecb:
            raise InputError(f"{source} lacks {catalogue.ECB_TEXTS}/{text.topic}/{text.id}.xml.")
        # Documents without links have no table. Nor has topic 5 of v1.0, which does have links.
        table = f"{link_folder}/{text.topic}/{text.id}.tab"
        if has_links and table not in tables:
            dropped["documents with links in their XML but no table of gold links"] += 1
            continue
        tables.discard(table)
        events = _with_chains(text.events, ecb.pop(text.id).events, repaired)
        rows = _read_rows(files.get(table, b""), table)
        ends = _find_ends(rows, events, version, dropped, repaired)
        texts.append(replace(text, events=events, links=gather_links(ends, dropped)))
    dropped["tables of links without a document"] += len(tables)
    copy = re.compile(rf"{re.escape(text_folder)}/(?:dev|test)/\d+/[^/]+\.xml$")
    dropped["copies of documents, under dev/ and test/"] += sum(
        bool(copy.search(path)) for path in list_files(source)
    )

    digest = digest_files(files)
    is_pinned = digest == catalogue.corpora()[VERSIONS[version]].checksum
    return Corpus(
        f"esl-{version}" if is_pinned else f"{VERSIONS[version]}-altered-{digest[:8]}",
        tuple(texts),
        _DEVELOPMENT_TOPICS,
        tuple(ecb.values()),
        dropped=+dropped,
        repaired=repaired,
    )


def format_links(links: Iterable[tuple[LabelledEvent, LabelledEvent, bool]]) -> str:
    """The corpus's own table, from (earlier event, later event, the earlier is the cause)."""
    return "".join(
        f"{first.key}\t{second.key}\t{'PRECONDITION' if forward else 'FALLING_ACTION'}\n"
        for first, second, forward in links
    )


def _read_texts(
    files: Mapping[str, bytes], folder: str, checked: Mapping[str, set[int]], dropped: Counter[str]
) -> list[tuple[LabelledText, bool]]:
    """Each text, still without links, and whether its XML has any."""
    texts = {}
    for path, content in files.items():
        if path.startswith(folder + "/"):
            topic, filename = path.split("/")[-2:]
            if (name := filename.partition(".")[0]) in texts:
                raise InputError(f"{path} is a second file for the document {name}.")
            cat = read_cat(parse_xml(content, path), path, dropped)
            complete = frozenset(
                index
                for index, number in enumerate(cat.sentence_numbers)
                if number in checked.get(name, ())
            )
            text = LabelledText(name, topic, cat.text, cat.sentences, cat.events, {}, complete)
            texts[name] = text, bool(cat.links)
    return sorted(texts.values(), key=lambda found: (int(found[0].topic), found[0].id))


def _lines(content: bytes) -> list[str]:
    return content.decode("utf-8-sig", errors="replace").splitlines()


def _read_checked_sentences(content: bytes) -> dict[str, set[int]]:
    checked = defaultdict(set)
    try:
        for topic, name, sentence in filter(None, csv.reader(_lines(content)[1:])):
            checked[f"{topic}_{name}"].add(int(sentence))
    except (ValueError, csv.Error) as error:
        raise InputError(
            f"{catalogue.ECB_CHECKED} must have the columns topic, file and sentence number."
        ) from error
    return checked


def _with_chains(
    events: Sequence[LabelledEvent], in_ecb: Sequence[LabelledEvent], repaired: Counter[str]
) -> tuple[LabelledEvent, ...]:
    chains = {event.key: event.chain for event in in_ecb}
    keys = [event.key for event in events]
    for key in set(keys) - chains.keys():
        # Where one mention was split in two, neither half can claim its chain.
        twin = _sole_overlap(key, [event.key for event in in_ecb])
        if twin and _sole_overlap(twin, keys) and chains[twin] != twin:
            chains[key] = chains[twin]
            repaired["events given the chain of an ECB+ mention with another extent"] += 1
    return tuple(replace(event, chain=chains.get(event.key, event.key)) for event in events)


def _read_rows(content: bytes, name: str) -> Iterator[tuple[str, str, str, int]]:
    """Each row's place in the file, its source and target, and its direction."""
    for number, line in enumerate(_lines(content), start=1):
        match line.split():
            case []:
                continue
            case [source, target, kind] if kind in _DIRECTIONS and source != target:
                yield f"{name}, line {number}", source, target, _DIRECTIONS[kind]
            case _:
                raise InputError(
                    f"{name}, line {number}: expected two events and one of "
                    f"{', '.join(_DIRECTIONS)}."
                )


def _find_ends(
    rows: Iterable[tuple[str, str, str, int]],
    events: Sequence[LabelledEvent],
    version: str,
    dropped: Counter[str],
    repaired: Counter[str],
) -> Iterator[tuple[int, int, int]]:
    """The later versions revised the events, but their tables still name some as v0.9 had them."""
    position = {event.key: index for index, event in enumerate(events)}
    for place, source, target, sign in rows:
        unknown = {source, target} - position.keys()
        if unknown and version == catalogue.ESL_BENCHMARK:
            raise InputError(f"{place}: {min(unknown)} is not an event.")
        one, other = (
            _sole_overlap(key, position) if key in unknown else key for key in (source, target)
        )
        if one is None or other is None:
            dropped["links with an end that is no event in this version"] += 1
            continue
        if unknown:
            repaired["links moved to the revised extent of their event"] += 1
        yield position[one], position[other], sign


def _sole_overlap(key: str, others: Iterable[str]) -> str | None:
    """The mention that shares a token with this one, if just one does."""
    tokens = set(key.split("_"))
    found = [other for other in others if not tokens.isdisjoint(other.split("_"))]
    return found[0] if len(found) == 1 else None
