"""From raw text to a causal graph."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from ilp_eci.annotate.describe import describe
from ilp_eci.annotate.language import check_english
from ilp_eci.annotate.parsing import parse_all
from ilp_eci.constraints import Family, Weights, choose_families
from ilp_eci.decision import Decider
from ilp_eci.document import Document, Span
from ilp_eci.errors import InputError, ResourceError, UsageError
from ilp_eci.explaining import build_graph
from ilp_eci.formats.records import Source, read_record
from ilp_eci.graph import CausalGraph
from ilp_eci.limits import check_events, check_length
from ilp_eci.model import SHIPPED, Model
from ilp_eci.options import (
    DEFAULT_MIN_CONFIDENCE,
    DEFAULT_TIME_LIMIT,
    CorefName,
    Device,
    Precision,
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
    assume_english: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.min_confidence <= 1:
            raise UsageError(f"The confidence must be from 0 to 1, not {self.min_confidence}.")

    def __call__(
        self, text: str, *, id: str = "text", events: Iterable[Span] | None = None
    ) -> CausalGraph:
        """Find the links in a text: between the given (start, end) events, or those it detects."""
        return self.link(*self.read([Source(id, text, None if events is None else tuple(events))]))

    def together(self, sources: Sequence[Source]) -> list[CausalGraph | Exception]:
        """Several texts share the passes of the parser and the encoder. Each fails by itself."""
        try:
            return [self.link(document) for document in self.read(sources)]
        except ResourceError:
            raise
        except Exception as error:
            if len(sources) == 1:
                return [error.with_traceback(None)]
        middle = len(sources) // 2
        return self.together(sources[:middle]) + self.together(sources[middle:])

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

    def read(self, sources: Sequence[Source]) -> list[Document]:
        """Parsed, and with their events."""
        for source in sources:
            self._check(source)
        parsed = parse_all((source.text, source.id, None) for source in sources)
        documents = [
            document.with_mentions(
                [span] for span in sorted({(a, b) for a, b in source.events or ()})
            )
            for source, document in zip(sources, parsed, strict=True)
        ]
        # A text that is given no events has none.
        wanted = [number for number, source in enumerate(sources) if source.events != ()]
        detected = self.model.detector.detect([documents[number] for number in wanted])
        for number, document in zip(wanted, detected, strict=True):
            check_events(document.id, len(document.mentions))
            documents[number] = document
        return documents

    def _check(self, source: Source) -> None:
        id, text = source.id, source.text
        check_length(id, text)
        check_events(id, len(source.events or ()))
        try:
            text.encode()
        except UnicodeEncodeError as error:
            raise InputError(f"{id}: half of a surrogate pair at offset {error.start}.") from None
        for start, end in source.events or ():
            if not 0 <= start < end <= len(text):
                raise InputError(
                    f"{id}: the event at {start}–{end} is not a span of the text, "
                    f"which has {len(text)} characters."
                )
        if not self.assume_english:
            check_english(text, id)


def load(
    model: str | PathLike[str] | None = None,
    *,
    scorer: str | Scorer | None = None,
    coref: str | None = None,
    device: str = "auto",
    precision: str = "auto",
    constraints: str | Iterable[str | Family] = "all",
    weights: Weights | None = None,
    replacement: bool | None = None,
    time_limit: float = DEFAULT_TIME_LIMIT,
    min_confidence: float = DEFAULT_MIN_CONFIDENCE,
    assume_english: bool = False,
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
        parse_choice(Precision, precision, "precision"),
    )
    if not isinstance(scorer, str | None):
        loaded = replace(loaded, scorer=CheckedScorer(scorer), weights=Weights(), replacement=True)
    replacement = loaded.replacement if replacement is None else replacement
    decider = Decider(families, weights or loaded.weights, replacement, time_limit)
    return Pipeline(loaded, decider, min_confidence, assume_english)


def _load_model(
    folder: Path | None,
    scorer: ScorerName | None,
    coref: CorefName | None,
    device: Device,
    precision: Precision,
) -> Model:
    refuse_evaluation_only(scorer, coref)
    if folder is not None:
        model = Model.load(folder, coref, device, precision)
        if scorer not in (None, model.record["scorer"]):
            raise UsageError(f"{folder} holds a {model.record['scorer']} model, not {scorer}.")
        return model
    if scorer is ScorerName.PPAT:
        raise UsageError("--scorer ppat needs --model: make one with `ilp-eci train`.")
    if scorer is not ScorerName.FEATURES:
        return Model.load(SHIPPED / ScorerName.NEURAL, coref, device, precision)
    model = Model.load(SHIPPED / ScorerName.FEATURES)
    if coref is CorefName.LEMMA:
        return model
    return replace(
        model, resolver=Model.load(SHIPPED / ScorerName.NEURAL, coref, device, precision).resolver
    )
