"""Tokens, lemmas, dependencies and entities, from spaCy."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ilp_eci.annotate.layout import blocks
from ilp_eci.document import Document, Floats, Span, Token
from ilp_eci.errors import ResourceError
from ilp_eci.resources.spacy_pipeline import pipeline_folder

# One character for one, so that offsets hold.
_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")
# Colour codes from a terminal, and characters that show as a space or as nothing.
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\0\u00a0\u200b\ufeff]")


@cache
def english() -> Language:
    folder = pipeline_folder()
    try:
        return spacy.load(folder)
    except (OSError, ValueError) as error:
        raise ResourceError(
            f"spaCy cannot load {folder} ({type(error).__name__}). Try `ilp-eci data verify`."
        ) from error


def word_vectors(words: Sequence[str]) -> Floats:
    """spaCy's vector for each word; zeros where it has none."""
    vocabulary = english().vocab
    vectors = np.zeros((len(words), vocabulary.vectors_length), dtype=np.float32)
    for row, word in enumerate(words):
        vectors[row] = vocabulary.get_vector(word)
    return vectors


def parse(text: str, id: str = "", sentences: Sequence[Span] | None = None) -> Document:
    """Parse a text. Its sentences are found, unless they are given."""
    return next(parse_all([(text, id, sentences)]))


def parse_all(texts: Iterable[tuple[str, str, Sequence[Span] | None]]) -> Iterator[Document]:
    def tokenized() -> Iterator[tuple[Doc, tuple[str, str, list[int]]]]:
        for text, id, sentences in texts:
            doc, starts = _tokenize(text, sentences)
            yield doc, (text, id, starts)

    for doc, (text, id, starts) in english().pipe(tokenized(), as_tuples=True, batch_size=8):
        yield Document(id, text, tuple(_tokens(doc, starts)))


def _tokenize(text: str, sentences: Sequence[Span] | None) -> tuple[Doc, list[int]]:
    """Whitespace makes no tokens here: line breaks would otherwise change the parse."""
    plain = _INVISIBLE.sub(lambda found: " " * len(found[0]), text.translate(_PLAIN_QUOTES))
    words: list[str] = []
    starts: list[int] = []
    opens_sentence: list[bool | int | None] = []
    inside = None if sentences is None else False
    for start, end in blocks(plain) if sentences is None else sentences:
        block = [token for token in english().tokenizer(plain[start:end]) if not token.is_space]
        words += [token.text for token in block]
        starts += [start + token.idx for token in block]
        opens_sentence += [True if index == 0 else inside for index in range(len(block))]
    adjacent = set(starts)
    spaces = [start + len(word) not in adjacent for start, word in zip(starts, words, strict=True)]
    return Doc(english().vocab, words, spaces, sent_starts=opens_sentence), starts


def _tokens(doc: Doc, starts: Sequence[int]) -> Iterator[Token]:
    entities = {token.i: entity.text.lower() for entity in doc.ents for token in entity}
    sentence = -1
    for token, start in zip(doc, starts, strict=True):
        sentence += bool(token.is_sent_start)
        yield Token(
            token.text,
            start,
            start + len(token),
            sentence,
            token.lemma_.lower(),
            token.pos_,
            token.tag_,
            token.dep_,
            token.head.i,
            token.ent_type_,
            entities.get(token.i, ""),
        )
