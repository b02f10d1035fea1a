"""Tokens, lemmas, dependencies and entities, from spaCy."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice, pairwise
from typing import Any, cast

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ilp_eci.annotate.cuts import likely_starts, piece_starts, sentence_cuts
from ilp_eci.annotate.dictionary import Dictionary
from ilp_eci.annotate.tokenizing import Words, words_of_sentences, words_of_text
from ilp_eci.arrays import Floats
from ilp_eci.document import Document, Span, Token
from ilp_eci.errors import ResourceError
from ilp_eci.resources.spacy_pipeline import pipeline_folder

# spaCy's memory grows with what it parses at once. An article is one piece.
_WORDS_AT_ONCE = 5000
_TEXTS_AT_ONCE = 64
# spaCy keeps every word that it has seen, and logs bring new ones without end.
_LARGEST_VOCABULARY = 200_000


@cache
def english() -> Language:
    folder = pipeline_folder()
    try:
        return spacy.load(folder)
    except (OSError, ValueError) as error:
        raise ResourceError(
            f"spaCy cannot load {folder} ({type(error).__name__}). Try `ilp-eci data verify`."
        ) from error


@cache
def dictionary() -> Dictionary:
    return Dictionary(english())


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


def parse_all(
    texts: Iterable[tuple[str, str, Sequence[Span] | None]], as_typed: bool = False
) -> Iterator[Document]:
    """Parse each (text, id, sentences). No text's parse depends on the others.

    A text whose sentences are given is taken to be clean, unless it is `as_typed`.
    """
    texts = iter(texts)
    while batch := _next_batch(nlp := _uncluttered_english(), texts, as_typed):
        pieces = (each.unparsed(nlp, piece) for each in batch for piece in each.pieces)
        is_long = len(batch[-1].pieces) > 1
        parsed = iter(nlp.pipe(pieces, batch_size=1 if is_long else len(batch)))
        for each in batch:
            yield Document(each.id, each.text, tuple(each.tokens(nlp, parsed)))


def _uncluttered_english() -> Language:
    if len(english().vocab) > _LARGEST_VOCABULARY:
        english.cache_clear()
    return english()


class _Text:
    """A text on its way through spaCy, in pieces."""

    def __init__(
        self, nlp: Language, text: str, id: str, sentences: Sequence[Span] | None, as_typed: bool
    ) -> None:
        self.id, self.text, self.finds_sentences = id, text, sentences is None
        if sentences is None:
            self.words = words_of_text(nlp, text, dictionary)
            # As spaCy has it: 1 opens a sentence, -1 does not, and 0 is for the parser to say.
            self.openers = self.words.opens_block.astype(np.int64)
            self.openers[list(sentence_cuts(nlp, self.words, likely_starts(self.words)))] = 1
        elif as_typed:
            self.words = words_of_text(nlp, text, dictionary)
            numbers = np.searchsorted([start for start, _ in sentences], self.words.ends)
            self.openers = np.where(np.diff(numbers, prepend=-1), 1, -1)
        else:
            self.words = words_of_sentences(nlp, text, sentences)
            self.openers = np.where(self.words.opens_block, 1, -1)
        bounds = [*piece_starts(self.words, self.openers, _WORDS_AT_ONCE), len(self.words)]
        self.pieces = [slice(start, stop) for start, stop in pairwise(bounds)]

    def unparsed(self, nlp: Language, piece: slice) -> Doc:
        words = self.words[piece]
        openers = self.openers[piece].astype(np.uint64)
        openers[0] = 1
        doc = Doc(nlp.vocab, words.hashes.tolist(), words.spaces.tolist())
        return doc.from_array(["SENT_START"], cast(Any, openers))

    def tokens(self, nlp: Language, parsed: Iterator[Doc]) -> list[Token]:
        tokens: list[Token] = []
        for piece in self.pieces:
            doc = next(parsed)
            if self.finds_sentences:
                doc = self._without_long_sentences(nlp, piece, doc)
            sentences_before = tokens[-1].sentence + 1 if tokens else 0
            tokens += _tokens(doc, self.words[piece], len(tokens), sentences_before)
        return tokens

    def _without_long_sentences(self, nlp: Language, piece: slice, doc: Doc) -> Doc:
        """The parser can run on past full stops. Then it parses again, within set sentences."""
        opens = doc.to_array("SENT_START") == 1
        if not (more := list(sentence_cuts(nlp, self.words[piece], opens))):
            return doc
        opens[more] = True
        self.openers[piece] = np.where(opens, 1, -1)
        return nlp(self.unparsed(nlp, piece))


def _next_batch(
    nlp: Language, texts: Iterator[tuple[str, str, Sequence[Span] | None]], as_typed: bool
) -> list[_Text]:
    batch, size = [], 0
    for text, id, sentences in islice(texts, _TEXTS_AT_ONCE):
        batch.append(_Text(nlp, text, id, sentences, as_typed))
        size += len(batch[-1].words)
        if size > _WORDS_AT_ONCE // 2:
            break
    return batch


def _tokens(doc: Doc, words: Words, tokens_before: int, sentences_before: int) -> Iterator[Token]:
    hashes = doc.to_array(["ORTH", "LEMMA", "POS", "TAG", "DEP", "ENT_TYPE"]).T.tolist()
    strings = {each: doc.vocab.strings[each] for each in set().union(*hashes)}
    texts, lemmas, classes, tags, roles, entity_types = (
        map(strings.__getitem__, each) for each in hashes
    )
    heads, openers = doc.to_array(["HEAD", "SENT_START"]).astype(np.int64).T
    entities = [""] * len(doc)
    for entity in doc.ents:
        entities[entity.start : entity.end] = [entity.text.lower()] * len(entity)
    return map(
        Token,
        texts,
        words.starts.tolist(),
        words.ends.tolist(),
        (np.cumsum(openers == 1) + sentences_before - 1).tolist(),
        map(str.lower, lemmas),
        classes,
        tags,
        roles,
        (heads + np.arange(len(doc)) + tokens_before).tolist(),
        entity_types,
        entities,
    )
