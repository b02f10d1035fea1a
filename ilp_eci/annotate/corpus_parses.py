"""Parsing a corpus once. Only corpora are cached: `run` keeps no copy of users' text."""

import json
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from ilp_eci.annotate.parsing import parse_all
from ilp_eci.cache import cache_folder, fingerprint
from ilp_eci.corpora.corpus import LabelledText
from ilp_eci.document import Document, Token
from ilp_eci.example import Example
from ilp_eci.options import MentionSet
from ilp_eci.progress import track
from ilp_eci.storage import staged

# Raise this when a change to `parsing` alters its tokens.
_REVISION = 1


def parse_examples(texts: Sequence[LabelledText], mentions: MentionSet) -> list[Example]:
    as_typed = any(text.as_typed for text in texts)
    parser = [_REVISION, version("spacy"), *(["as typed"] if as_typed else [])]
    keys = (fingerprint(parser, text.text, text.sentences) for text in texts)
    paths = [cache_folder() / "parses" / f"{key}.json" for key in keys]
    documents = [_recall(text, path) for text, path in zip(texts, paths, strict=True)]
    missing = [index for index, document in enumerate(documents) if document is None]
    if missing:
        parsed = parse_all(
            ((texts[i].text, texts[i].id, texts[i].sentences) for i in missing), as_typed
        )
        for index, document in zip(track(missing, "Parsing"), parsed, strict=True):
            documents[index] = document
            with staged(paths[index]) as scratch:
                scratch.write_text(json.dumps(document.tokens))
    return [
        text.example(document, mentions)
        for text, document in zip(texts, documents, strict=True)
        if document is not None
    ]


def _recall(text: LabelledText, path: Path) -> Document | None:
    try:
        tokens = tuple(Token(*fields) for fields in json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return None
    return Document(text.id, text.text, tokens)
