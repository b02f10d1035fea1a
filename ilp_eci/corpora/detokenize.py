"""Turning a corpus's tokens back into ordinary text.

Models then see the same "6.1-magnitude" in training as in users' text, not "6 . 1 - magnitude".
"""

import re
from collections.abc import Sequence

from ilp_eci.document import Span

_JOINS_LEFT = re.compile(r"[,.;:!?%)\]”]+|['’](s|re|ve|ll|d|m)|n['’]t|''")
_JOINS_RIGHT = re.compile(r"[(\[$£€#“]|``")


def detokenize(words: Sequence[str], offset: int = 0) -> tuple[str, list[Span]]:
    """One sentence's text, and the span of each word when that text starts at `offset`."""
    text = ""
    spans = []
    for index, word in enumerate(words):
        if index and not _joins_previous(words, index, text):
            text += " "
        spans.append((offset + len(text), offset + len(text) + len(word)))
        text += word
    return text, spans


def _joins_previous(words: Sequence[str], index: int, text: str) -> bool:
    word, previous = words[index], words[index - 1]
    before = words[index - 2] if index > 1 else ""
    following = words[index + 1] if index + 1 < len(words) else ""
    if _JOINS_LEFT.fullmatch(word) or _JOINS_RIGHT.fullmatch(previous):
        return True
    if word == '"':
        return text.count('"') % 2 == 1 or not following
    if previous == '"':
        return text.count('"') % 2 == 1 and text[-2:-1] in {"", " "}
    if word in {"-", "/"}:
        return previous[-1:].isalnum() and following[:1].isalnum()
    if previous in {"-", "/"}:
        return before[-1:].isalnum() and word[:1].isalnum()
    if before[-1:].isdigit():
        digits = {",": r"\d{3}\b", ".": r"\d", ":": r"\d\d"}.get(previous)
        return bool(digits and re.match(digits, word))
    # Initialisms: U.S., a.m.
    return previous == following == "." and len(before) == len(word) == 1
