"""Words that the end of a line has broken."""

import re
from collections.abc import Callable, Iterator

from ilp_eci.annotate.dictionary import Dictionary
from ilp_eci.annotate.tracing import Edit

_BREAK = re.compile(r"(--|[-\xad–—/])( *\n[ \t]*)(?=(\w+)(-?))")
_LAST_WORD = re.compile(r"\w+$")
_COMPOUND = re.compile(r"\b(?=(\w++-\w+))")
_LONGEST_WORD = 40
_PREFIXES = {"multi", "non", "pre", "semi"}
_CONJUNCTIONS = {"and", "or", "to"}


def broken_words(text: str, dictionary: Callable[[], Dictionary]) -> Iterator[Edit]:
    """Join each, with its hyphen only if that is its own, as in "well-known"."""
    breaks = list(_BREAK.finditer(text))
    compounds = set(_COMPOUND.findall(text.lower())) if breaks else set()
    for found in breaks:
        before = _LAST_WORD.search(text[max(found.start() - _LONGEST_WORD, 0) : found.start()])
        if not before or text[found.start() - 1].isspace():
            continue
        left, sign, right = before[0], found[1], found[3]
        if sign == "\xad":
            yield *found.span(), ""
        elif sign != "-" or found[4] or f"{left}-{right}".lower() in compounds:
            yield *found.span(2), ""
        elif _is_one_word(left, right, dictionary()):
            yield *found.span(), ""
        elif right not in _CONJUNCTIONS:  # "short- and long-term"
            yield *found.span(2), ""


def _is_one_word(left: str, right: str, words: Dictionary) -> bool:
    if not (left + right).isalpha() or left[-1].isupper() != right[0].isupper() or len(left) < 2:
        return False
    if left + right in words:
        return True
    # Of an unknown word, such as a name, a short part is often a word by chance.
    is_compound = right in words and (left in words or left in _PREFIXES or len(right) > 4)
    return not is_compound and right not in _CONJUNCTIONS
