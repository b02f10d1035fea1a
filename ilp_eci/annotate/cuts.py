"""Where to cut a run of words that is too long for one sentence, or for one pass of spaCy."""

from collections.abc import Iterator

import numpy as np
from spacy.language import Language
from spacy.strings import get_string_id

from ilp_eci.annotate.tokenizing import Words
from ilp_eci.arrays import Ints, Mask

LONGEST_SENTENCE = 150
_SHORTEST_CUT = 20

_FULL_STOPS = (".", "!", "?")
_FULL_STOP_HASHES = np.array([get_string_id(stop) for stop in _FULL_STOPS], dtype=np.uint64)
_CLAUSE_OPENERS = {"but", "however", "meanwhile", "then", "he", "she", "they", "we"}


def likely_starts(words: Words) -> Mask:
    """The words that open a block or follow a full stop."""
    return words.opens_block | _follow_stops(words)


def sentence_cuts(nlp: Language, words: Words, opens: Mask) -> Iterator[int]:
    """Where else sentences must start, so that none is too long."""
    bounds = np.append(np.flatnonzero(opens), len(words))
    for run in np.flatnonzero(np.diff(bounds) > LONGEST_SENTENCE):
        start, stop = bounds[run : run + 2].tolist()
        while stop - start > LONGEST_SENTENCE:
            latest = min(start + LONGEST_SENTENCE, stop - _SHORTEST_CUT)
            places = range(latest, start + LONGEST_SENTENCE // 3, -1)
            start = max(places, key=lambda index: _rank_as_start(nlp, words, index))
            yield start


def piece_starts(words: Words, openers: Ints, longest: int) -> Iterator[int]:
    """By preference where a sentence is known to start, and else after a full stop."""
    if len(words) > longest:
        after_stop = _follow_stops(words) & np.roll(words.spaces, 1) & (openers == 0)
        ranks = 2 * (openers == 1) + after_stop
    start = 0
    while start < len(words):
        yield start
        start += longest
        if start < len(words):
            start -= int(ranks[start : start - longest // 2 : -1].argmax())


def _follow_stops(words: Words) -> Mask:
    return np.append(False, (words.hashes[:, None] == _FULL_STOP_HASHES).any(axis=1))[:-1]


def _rank_as_start(nlp: Language, words: Words, index: int) -> int:
    before, word = (nlp.vocab[each] for each in words.hashes[index - 1 : index + 1].tolist())
    if not words.spaces[index - 1] or (word.is_punct and not word.is_left_punct):
        return 0
    signs = [
        word.lower_ == "the" and not before.is_stop,
        word.lower_ in _CLAUSE_OPENERS,
        before.text == ",",
        before.text in (";", ":"),
        word.is_title and word.is_stop and word.text != "I",
        before.text in _FULL_STOPS,
    ]
    return max((rank for rank, sign in enumerate(signs, start=2) if sign), default=1)
