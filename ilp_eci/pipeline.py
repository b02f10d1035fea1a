"""From raw text to a causal graph."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ilp_eci.annotate.describe import describe
from ilp_eci.annotate.labels import label
from ilp_eci.annotate.parsing import parse
from ilp_eci.constraints import Weights
from ilp_eci.decision import Decider, Decision
from ilp_eci.document import Document, Span
from ilp_eci.errors import InputError, UsageError
from ilp_eci.formats.records import read_record
from ilp_eci.graph import CausalGraph, Event, Link, Polarity
from ilp_eci.model import SHIPPED, Model
from ilp_eci.options import (
    DEFAULT_MIN_CONFIDENCE,
    DEFAULT_TIME_LIMIT,
    CorefName,
    Device,
    ScorerName,
    parse_choice,
    parse_families,
)
from ilp_eci.structure import Structure

# Every pair of events is scored, so time and memory grow with the square of these.
MAX_CHARACTERS = 100_000
MAX_EVENTS = 1_000


@dataclass(frozen=True)
class Pipeline:
    model: Model
    decider: Decider
    min_confidence: float = DEFAULT_MIN_CONFIDENCE

    def __post_init__(self) -> None:
        if not 0 <= self.min_confidence <= 1:
            raise UsageError(f"The confidence must be from 0 to 1, not {self.min_confidence}.")

    def __call__(
        self, text: str, *, id: str = "text", events: Iterable[Span] | None = None
    ) -> CausalGraph:
        """Find the links in a text: between the given (start, end) events, or those it detects."""
        document = self._read(text, id, events)
        structure = describe(document, self.model.resolver.resolve(document))
        decision = self.decider.decide(self.model.scorer.score(document), structure)
        return _graph(document, structure, decision).above(self.min_confidence)

    def pipe(self, texts: Iterable[str | Mapping[str, Any]]) -> Iterator[CausalGraph]:
        """A graph for each text, in turn. A text can also be a mapping, as a line of JSON Lines."""
        if isinstance(texts, str | Mapping):
            raise UsageError("`pipe` takes many texts. For one, call the pipeline itself.")
        for number, item in enumerate(texts):
            source = read_record({"text": item} if isinstance(item, str) else item, str(number))
            yield self(source.text, id=source.id, events=source.events)

    def _read(self, text: str, id: str, events: Iterable[Span] | None) -> Document:
        _check_size(id, len(text), MAX_CHARACTERS, "characters")
        try:
            text.encode()
        except UnicodeEncodeError as error:
            raise InputError(f"{id}: half of a surrogate pair at offset {error.start}.") from None
        if events is None:
            document = self.model.detector.detect(parse(text, id))
            _check_size(id, len(document.mentions), MAX_EVENTS, "events")
            return document
        spans = sorted({(start, end) for start, end in events})
        _check_size(id, len(spans), MAX_EVENTS, "events")
        for start, end in spans:
            if not 0 <= start < end <= len(text):
                raise InputError(
                    f"{id}: the event at {start}–{end} is not a span of the text, "
                    f"which has {len(text)} characters."
                )
        return parse(text, id).with_mentions([span] for span in spans)


def load(
    model: str | PathLike[str] | None = None,
    *,
    scorer: str | None = None,
    coref: str | None = None,
    device: str = "auto",
    constraints: str | Iterable[str] = "all",
    weights: Weights | None = None,
    replacement: bool = True,
    time_limit: float = DEFAULT_TIME_LIMIT,
    min_confidence: float = DEFAULT_MIN_CONFIDENCE,
) -> Pipeline:
    """A pipeline with the shipped model, or the one in the folder `model`."""
    families = parse_families(constraints)
    loaded = _load_model(
        None if model is None else Path(model),
        None if scorer is None else parse_choice(ScorerName, scorer, "scorer"),
        None if coref is None else parse_choice(CorefName, coref, "coreference"),
        parse_choice(Device, device, "device"),
    )
    decider = Decider(
        families, weights or loaded.weights, replacement, time_limit, loaded.threshold
    )
    return Pipeline(loaded, decider, min_confidence)


def _load_model(
    folder: Path | None, scorer: ScorerName | None, coref: CorefName | None, device: Device
) -> Model:
    if coref is CorefName.GOLD or scorer is ScorerName.EVERY_PAIR:
        raise UsageError("--coref gold and --scorer every-pair are for `evaluate` only.")
    if folder is not None:
        model = Model.load(folder, coref, device)
        if scorer not in (None, model.record["scorer"]):
            raise UsageError(f"{folder} holds a {model.record['scorer']} model, not {scorer}.")
        return model
    if scorer not in (None, ScorerName.FEATURES):
        raise UsageError(f"--scorer {scorer} needs --model: make one with `ilp-eci train`.")
    return Model.load(SHIPPED / ScorerName.FEATURES, coref, device)


def _check_size(id: str, size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise InputError(f"{id} has {size:,} {unit}, and the limit is {limit:,}. Split it up.")


def _graph(document: Document, structure: Structure, decision: Decision) -> CausalGraph:
    text, pairs, scores = document.text, document.pairs, decision.scores
    events = [
        Event(index, m.start, m.end, text[m.start : m.end], m.sentence, chain, label(document, m))
        for index, (m, chain) in enumerate(
            zip(document.mentions, structure.chains.tolist(), strict=True)
        )
    ]
    causes = np.where(decision.forward, pairs.first, pairs.second)
    effects = np.where(decision.forward, pairs.second, pairs.first)
    links = [
        Link(
            events[causes[pair]],
            events[effects[pair]],
            round(float(scores.link[pair]), 4),
            reasons,
            list(Polarity)[0 if scores.polarity is None else scores.polarity[pair].argmax()],
        )
        for pair, reasons in decision.reasons(document).items()
    ]
    tokens = document.tokens
    sentences = [(tokens[each[0]].start, tokens[each[-1]].end) for each in document.sentences]
    return CausalGraph(document.id, text, events, links, sentences, str(decision.status))
