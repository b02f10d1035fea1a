"""`nlp.add_pipe("ilp_eci")`. spaCy imports this whenever it starts, so it must stay light."""

from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc

from ilp_eci.graph import CausalGraph

if TYPE_CHECKING:
    from ilp_eci.pipeline import Pipeline

_KEY = "ilp_eci"


class CausalLinker:
    """Sets `doc._.causal_graph` and `doc.spans["events"]`. It parses the text for itself."""

    def __init__(self, pipeline: "Pipeline") -> None:
        self.pipeline = pipeline

    def __call__(self, doc: Doc) -> Doc:
        graph = self.pipeline(doc.text)
        # As plain data, so that DocBin and `n_process` can carry it.
        doc.user_data[_KEY] = graph.to_dict()
        spans = (
            doc.char_span(e.start, e.end, "EVENT", alignment_mode="expand") for e in graph.events
        )
        doc.spans["events"] = [span for span in spans if span is not None]
        return doc


def _graph_of(doc: Doc) -> CausalGraph | None:
    return CausalGraph.from_dict(doc.user_data[_KEY]) if _KEY in doc.user_data else None


@Language.factory("ilp_eci", default_config={"model": None, "options": {}})
def make_component(
    nlp: Language, name: str, model: str | None, options: dict[str, Any]
) -> CausalLinker:
    """`model` and `options` are those of `ilp_eci.load`."""
    from ilp_eci.pipeline import load

    Doc.set_extension("causal_graph", getter=_graph_of, force=True)
    return CausalLinker(load(model, **options))
