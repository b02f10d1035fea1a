"""From raw text to a causal graph."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from ilp_eci.annotate.describe import describe
from ilp_eci.annotate.parsing import parse
from ilp_eci.constraints import Family, Weights, choose_families
from ilp_eci.decision import Decider
from ilp_eci.document import Document, Span
from ilp_eci.errors import InputError, UsageError
from ilp_eci.explaining import build_graph
from ilp_eci.formats.records import read_record
from ilp_eci.graph import CausalGraph
from ilp_eci.limits import check_events, check_length
from ilp_eci.model import SHIPPED, Model
from ilp_eci.options import (
    DEFAULT_MIN_CONFIDENCE,
    DEFAULT_TIME_LIMIT,
    CorefName,
    Device,
    ScorerName,
    parse_choice,
    refuse_evaluation_only,
)
from ilp_eci.scoring import CheckedScorer, Scorer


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
        return self.link(self.read(text, id, events))

    def link(self, document: Document) -> CausalGraph:
        structure = describe(document, self.model.resolver.resolve(document))
        decision = self.decider.decide(self.model.scorer.score(document), structure)
        return build_graph(document, structure, decision).above(self.min_confidence)

    def pipe(self, texts: Iterable[str | Mapping[str, Any]]) -> Iterator[CausalGraph]:
        """A graph for each text, in turn. A text can also be a mapping, as a line of JSON Lines."""
        if isinstance(texts, str | Mapping):
            raise UsageError("`pipe` takes many texts. For one, call the pipeline itself.")
        for number, item in enumerate(texts):
            source = read_record({"text": item} if isinstance(item, str) else item, str(number))
            yield self(source.text, id=source.id, events=source.events)

    def read(self, text: str, id: str, events: Iterable[Span] | None = None) -> Document:
        check_length(id, text)
        try:
            text.encode()
        except UnicodeEncodeError as error:
            raise InputError(f"{id}: half of a surrogate pair at offset {error.start}.") from None
        if events is None:
            document = self.model.detector.detect(parse(text, id))
            check_events(id, len(document.mentions))
            return document
        spans = sorted({(start, end) for start, end in events})
        check_events(id, len(spans))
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
    scorer: str | Scorer | None = None,
    coref: str | None = None,
    device: str = "auto",
    constraints: str | Iterable[str | Family] = "all",
    weights: Weights | None = None,
    replacement: bool | None = None,
    time_limit: float = DEFAULT_TIME_LIMIT,
    min_confidence: float = DEFAULT_MIN_CONFIDENCE,
) -> Pipeline:
    """A pipeline with the shipped model, or that in the folder `model`.

    A setting left at None is the model's own. A scorer of your own takes the place of the
    model's, which still finds the events and their coreference.
    """
    families = choose_families(constraints)
    loaded = _load_model(
        None if model is None else Path(model),
        parse_choice(ScorerName, scorer, "scorer") if isinstance(scorer, str) else None,
        None if coref is None else parse_choice(CorefName, coref, "coreference"),
        parse_choice(Device, device, "device"),
    )
    if not isinstance(scorer, str | None):
        loaded = replace(loaded, scorer=CheckedScorer(scorer), weights=Weights(), replacement=True)
    replacement = loaded.replacement if replacement is None else replacement
    decider = Decider(families, weights or loaded.weights, replacement, time_limit)
    return Pipeline(loaded, decider, min_confidence)


def _load_model(
    folder: Path | None, scorer: ScorerName | None, coref: CorefName | None, device: Device
) -> Model:
    refuse_evaluation_only(scorer, coref)
    if folder is not None:
        model = Model.load(folder, coref, device)
        if scorer not in (None, model.record["scorer"]):
            raise UsageError(f"{folder} holds a {model.record['scorer']} model, not {scorer}.")
        return model
    if scorer is ScorerName.PPAT:
        raise UsageError("--scorer ppat needs --model: make one with `ilp-eci train`.")
    if scorer is not ScorerName.FEATURES:
        return Model.load(SHIPPED / ScorerName.NEURAL, coref, device)
    model = Model.load(SHIPPED / ScorerName.FEATURES)
    if coref is CorefName.LEMMA:
        return model
    return replace(model, resolver=Model.load(SHIPPED / ScorerName.NEURAL, coref, device).resolver)
