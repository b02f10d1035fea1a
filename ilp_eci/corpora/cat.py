"""The XML of the CAT annotation tool, in which ECB+ and EventStoryLine are written."""

from dataclasses import dataclass
from itertools import groupby

from lxml import etree

from ilp_eci.corpora.corpus import LabelledEvent
from ilp_eci.corpora.detokenize import detokenize
from ilp_eci.document import Span
from ilp_eci.errors import InputError


@dataclass(frozen=True)
class CatFile:
    text: str
    sentences: tuple[Span, ...]
    sentence_numbers: tuple[int, ...]  # what the file calls each of `sentences`
    events: tuple[LabelledEvent, ...]


def read_cat(content: bytes, name: str) -> CatFile:
    try:
        root = etree.fromstring(content, etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise InputError(f"{name} is not well-formed XML: {error.msg}.") from error
    try:
        return _read(root)
    except (KeyError, ValueError) as error:
        raise InputError(f"{name} is not a CAT document: {error} is missing or wrong.") from error


def _read(root: etree._Element) -> CatFile:
    text = ""
    sentences: dict[int, Span] = {}
    places: dict[str, tuple[Span, int]] = {}
    if root.find("token") is None:
        raise KeyError("token")
    for number, group in groupby(root.iterfind("token"), lambda token: token.attrib["sentence"]):
        tokens = [token for token in group if (token.text or "").strip()]
        words = [" ".join(token.text.split()) for token in tokens]
        # The address that an article was taken from is not part of the article.
        if not words or (number == "0" and words[0].lower().startswith(("http", "www"))):
            continue
        sentence, spans = detokenize(words, len(text))
        for token, span in zip(tokens, spans, strict=True):
            places[token.attrib["t_id"]] = span, len(sentences)
        sentences[int(number)] = len(text), len(text) + len(sentence)
        text += sentence + "\n"

    chain_of = {
        source.attrib["m_id"]: f"chain {relation.attrib['r_id']}"
        for relation in root.iterfind("Relations/*")
        if relation.tag.endswith("_COREF")
        for source in relation.iterfind("source")
    }
    events = []
    for markable in root.iterfind("Markables/*"):
        anchors = sorted((anchor.attrib["t_id"] for anchor in markable.iterfind("*")), key=int)
        if "ACTION" in markable.tag and anchors:
            key = "_".join(anchors)
            pieces = tuple(places[anchor][0] for anchor in anchors)
            chain = chain_of.get(markable.attrib["m_id"], key)
            events.append(LabelledEvent(key, markable.tag, pieces, places[anchors[0]][1], chain))
    events.sort(key=lambda event: event.pieces)
    return CatFile(text, tuple(sentences.values()), tuple(sentences), tuple(events))
