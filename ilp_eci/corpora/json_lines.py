"""A user's own labelled documents, in the shape of the JSON that `run` writes."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from io import StringIO
from itertools import pairwise
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from ilp_eci.cache import fingerprint
from ilp_eci.corpora.corpus import FOLDS, Corpus, LabelledEvent, LabelledText, Parts, gather_links
from ilp_eci.document import Span
from ilp_eci.errors import InputError
from ilp_eci.formats.decoding import decode
from ilp_eci.graph import Polarity
from ilp_eci.limits import check_events, check_length
from ilp_eci.options import Split

_SYNONYMS = {"training": "train", "development": "dev", "validation": "dev"}
_INSIDE_A_WORD = "events on part of a word, taken as the whole word: check their offsets"


def _not_boolean(value: object) -> object:
    # As text, it fails like any other word in place of a number.
    return str(value) if isinstance(value, bool) else value


def _usual_spelling(value: object) -> object:
    if not isinstance(value, str):
        return value
    word = value.strip().lower()
    return _SYNONYMS.get(word, word)


class _Model(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class _Span(_Model):
    start: Annotated[int, BeforeValidator(_not_boolean)]
    end: Annotated[int, BeforeValidator(_not_boolean)]


class _Event(_Span):
    id: str | None = None
    chain: str | None = None


class _Link(_Model):
    cause: str
    effect: str
    polarity: Annotated[Polarity | None, BeforeValidator(_usual_spelling)] = None


class _Record(_Model):
    id: str | None = None
    text: str
    events: list[_Event]
    links: list[_Link]
    sentences: list[_Span] | None = None
    topic: str | None = None
    split: Annotated[Literal["train", "dev", "test"] | None, BeforeValidator(_usual_spelling)] = (
        None
    )


class _LineError(Exception):
    """A fault that has yet to be given its file and line."""


def read_labelled_lines(content: bytes, path: str, filename: str) -> Corpus:
    """Errors name `path`; the corpus is named after `filename`."""
    records = dict(_read_records(decode(content, path), path))
    dropped: Counter[str] = Counter()
    texts: list[LabelledText] = []
    lines: dict[str, int] = {}
    is_divided = any(record.split for record in records.values())
    for line, record in records.items():
        id = str(len(texts)) if record.id is None else record.id
        place = f"{path}, line {line}"
        check_length(place, record.text)
        check_events(place, len(record.events))
        try:
            if lines.setdefault(id, line) != line:
                raise _LineError(f"the id {id!r} is also that of line {lines[id]}")
            if is_divided and not record.split:
                raise _LineError("it has no split, and other lines have one")
            texts.append(_labelled(record, id, dropped))
        except _LineError as error:
            raise InputError(f"{place}: {error}.") from None
    if not any(text.links for text in texts):
        raise InputError(f"{path} has no links on any line, so there is nothing to learn or score.")
    if not any(link.polarity for record in records.values() for link in record.links):
        texts = [replace(text, polarities=None) for text in texts]

    parts = _parts(texts, [record.split for record in records.values()])
    has_topics = len({record.topic for record in records.values()} - {None}) >= FOLDS
    offered = {
        Split.GIVEN: parts is not None,
        Split.TOPIC: has_topics,
        Split.DOCUMENT: True,
        Split.DEVELOPMENT: True,
    }
    digest = fingerprint([record.model_dump_json() for record in records.values()])
    return Corpus(
        f"{filename}-{digest[:8]}",
        tuple(texts),
        splits=tuple(split for split, is_offered in offered.items() if is_offered),
        parts=parts,
        has_chains=any(e.chain is not None for record in records.values() for e in record.events),
        dropped=dropped,
        repaired=+Counter({_INSIDE_A_WORD: sum(map(_count_partial_words, texts))}),
    )


def _read_records(content: str, path: str) -> Iterator[tuple[int, _Record]]:
    if content.lstrip().startswith("["):
        raise InputError(f"{path} is a JSON array. Write JSON Lines: one object on each line.")
    # Not splitlines(): a JSON string may hold U+2028 and its like unescaped.
    for number, line in enumerate(StringIO(content, newline=None), start=1):
        if line.strip() == "{":
            raise InputError(
                f"{path}, line {number}: an object is spread over lines. Write each on one line."
            )
        try:
            if line.strip():
                yield number, _Record.model_validate_json(line.rstrip())
        except ValidationError as error:
            fault = error.errors()[0]
            field = "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in fault["loc"])
            cause = fault["msg"].replace("at line 1 column", "at column")
            words = f"{path}, line {number}", field.lstrip("."), f"{cause}."
            raise InputError(": ".join(filter(None, words))) from None


def _labelled(record: _Record, id: str, dropped: Counter[str]) -> LabelledText:
    sentences = None if record.sentences is None else _sentences(record.sentences, record.text)
    events = _events(record, sentences)
    position = {event.key: index for index, event in enumerate(events)}
    rows = []
    stated: dict[tuple[int, int], tuple[str, Polarity]] = {}
    for link in record.links:
        for key in link.cause, link.effect:
            if key not in position:
                raise _LineError(f"a link names the event {key!r}, and there is none with that id")
        if link.cause == link.effect:
            raise _LineError(f"the event {link.cause!r} is linked to itself")
        cause, effect = position[link.cause], position[link.effect]
        claim = link.cause, link.polarity or Polarity.CAUSES
        if stated.setdefault((min(cause, effect), max(cause, effect)), claim) != claim:
            raise _LineError(
                f"two links between {link.cause!r} and {link.effect!r} contradict each other"
            )
        rows.append((cause, effect, 1))
    return LabelledText(
        id,
        id if record.topic is None else record.topic,
        record.text,
        sentences,
        events,
        gather_links(rows, dropped),
        polarities={pair: polarity for pair, (_, polarity) in stated.items()},
        as_typed=True,
    )


def _sentences(given: Sequence[_Span], text: str) -> tuple[Span, ...]:
    spans = sorted(_checked(span, text, f"sentences[{n}]") for n, span in enumerate(given))
    for (_, end), (start, _) in pairwise(spans):
        if start < end:
            raise _LineError(f"two sentences overlap at {start}")
    return tuple(spans)


def _events(record: _Record, sentences: Sequence[Span] | None) -> tuple[LabelledEvent, ...]:
    events: dict[Span, LabelledEvent] = {}
    keys = set()
    for number, event in enumerate(record.events):
        key = str(number) if event.id is None else event.id
        span = _checked(event, record.text, f"the event {key!r}")
        if key in keys:
            raise _LineError(f"two events have the id {key!r}")
        if span in events:
            raise _LineError(f"the events {events[span].key!r} and {key!r} have the same offsets")
        keys.add(key)
        sentence = None
        if sentences is not None:
            sentence = _sentence_of(span, sentences)
            if sentence is None:
                raise _LineError(f"the event {key!r} is in none of the sentences")
        chain = f"event {key}" if event.chain is None else f"chain {event.chain}"
        events[span] = LabelledEvent(key, "", (span,), sentence, chain)
    return tuple(events[span] for span in sorted(events))


def _checked(span: _Span, text: str, name: str) -> Span:
    """The offsets, without white space at either end."""
    where = f"{name}, at {span.start}–{span.end},"
    if span.start >= span.end:
        raise _LineError(f"{where} must start before it ends")
    if span.start < 0 or span.end > len(text):
        raise _LineError(f"{where} is outside the text, which has {len(text):,} characters")
    words = text[span.start : span.end]
    if not any(letter.isprintable() and not letter.isspace() for letter in words):
        raise _LineError(f"{where} covers only white space")
    return span.end - len(words.lstrip()), span.start + len(words.rstrip())


def _sentence_of(span: Span, sentences: Sequence[Span]) -> int | None:
    """The sentence in which an event begins."""
    number = bisect_right(sentences, span[0], key=lambda sentence: sentence[0]) - 1
    return number if number >= 0 and span[0] < sentences[number][1] else None


def _count_partial_words(text: LabelledText) -> int:
    """The mark of a text that was edited after its events were placed."""
    return sum(
        any(0 < at < len(text.text) and text.text[at - 1 : at + 1].isalpha() for at in span)
        for event in text.events
        for span in event.pieces
    )


def _parts(texts: Sequence[LabelledText], splits: Sequence[str | None]) -> Parts | None:
    train, dev, test = (
        frozenset(text.id for text, split in zip(texts, splits, strict=True) if split == part)
        for part in ("train", "dev", "test")
    )
    if not train or not (dev or test):
        return None
    return Parts(test, dev) if test else Parts(dev)
