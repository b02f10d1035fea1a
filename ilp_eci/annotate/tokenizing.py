"""A text's words as its reader sees them, and where each stands in the text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from spacy.language import Language

from ilp_eci.annotate.characters import ornaments, overlong_strings, plain_corpus_text, plain_text
from ilp_eci.annotate.dictionary import Dictionary
from ilp_eci.annotate.hyphens import broken_words
from ilp_eci.annotate.layout import blocks
from ilp_eci.annotate.markdown import markup
from ilp_eci.annotate.spacing import shows_as_space
from ilp_eci.annotate.tracing import Traced
from ilp_eci.arrays import Ints, Mask
from ilp_eci.document import Span


@dataclass(frozen=True)
class Words:
    """Whitespace makes no words: line breaks would otherwise change the parse."""

    hashes: Ints  # of their spelling, in spaCy's vocabulary
    spaces: Mask  # after each
    starts: Ints  # in the text as it was given
    ends: Ints
    opens_block: Mask  # a paragraph, a heading, or a sentence that was given

    def __len__(self) -> int:
        return len(self.hashes)

    def __getitem__(self, part: slice) -> "Words":
        return Words(*(column[part] for column in vars(self).values()))


def words_of_sentences(nlp: Language, text: str, sentences: Sequence[Span]) -> Words:
    plain = Traced.of(plain_corpus_text(text).replace("\f", " "))
    words = _words(nlp, plain.only(sentences))
    words.spaces[:-1] = words.ends[:-1] != words.starts[1:]
    return words


def words_of_text(nlp: Language, text: str, dictionary: Callable[[], Dictionary]) -> Words:
    prose = Traced.of(plain_text(text))
    prose = prose.edited(ornaments(prose.text))
    prose = prose.edited(markup(prose.text))
    prose = prose.only(blocks(prose.text, prose.starts))
    words = _words(nlp, prose.edited(broken_words(prose.text, dictionary)))
    _close_gaps(words, text)
    return words


def _words(nlp: Language, prose: Traced) -> Words:
    """Each block of `prose` ends in a form feed."""
    prose = prose.edited(overlong_strings(prose.text))
    rows = nlp.tokenizer(prose.text).to_array(["ORTH", "IDX", "LENGTH", "IS_SPACE"])
    hashes, firsts, lengths, _ = rows[rows[:, 3] == 0].T
    firsts, stops = firsts.astype(np.int64), (firsts + lengths).astype(np.int64)
    block_ends = np.cumsum([len(block) + 1 for block in prose.text.split("\f")])
    return Words(
        hashes,
        stops != np.append(firsts[1:], -1),
        prose.starts[firsts],
        prose.ends[stops - 1],
        np.diff(np.searchsorted(block_ends, firsts, "right"), prepend=-1) > 0,
    )


def _close_gaps(words: Words, text: str) -> None:
    """Of two words that touch, the punctuation takes in whatever would read as a space."""
    apart = ~words.spaces[:-1] & (words.ends[:-1] < words.starts[1:])
    for index in np.flatnonzero(apart).tolist():
        end, start = words.ends[index], words.starts[index + 1]
        if not shows_as_space(text[end:start]):
            continue
        if text[start].isalnum():
            words.ends[index] = start
        else:
            words.starts[index + 1] = end
