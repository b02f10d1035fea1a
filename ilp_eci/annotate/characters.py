"""Typography that would hide a word from the models."""

import re
import unicodedata
from collections.abc import Iterator

import regex

from ilp_eci.annotate.tracing import Edit

# One character for one, so that offsets hold.
_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")
_PLAIN = (
    _PLAIN_QUOTES
    | str.maketrans("\u201a\u201b\u201e\u201f\u2010\u2011", "''\"\"--")
    | dict.fromkeys(map(ord, "\r\v\f\x85\u2028\u2029"), ord("\n"))
    | dict.fromkeys(map(ord, "\0\u00a0\u200b\ufeff"), ord(" "))
)
_COLOUR_CODE = r"\x1b\[[\d;]*m"
_INVISIBLE = re.compile(rf"{_COLOUR_CODE}|[\0\u00a0\u200b\ufeff]")

_EMOJI = (
    r"[[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}]--[©®™]]"
    r"[\ufe0f\u200d\U000e0020-\U000e007f]*"
)
_ORNAMENT = regex.compile(
    rf"(?P<emoji>(?:{_EMOJI})+)"
    # A soft hyphen at the end of a line is left for the layout, which joins the word.
    rf"|(?P<unseen>{_COLOUR_CODE}|\xad(?![ ]*\n)|[[\p{{Cf}}\ufe0e\ufe0f\u20e3]--\xad])"
    r"|(?P<accents>[\p{M}--[\ufe0e\ufe0f\u20e3]]{1,8})|[\ufb00-\ufb06]",
    regex.VERSION1,
)
_UNUSUAL = re.compile(r"[^\n -~]+")
_CLOSING = re.compile(r"[.,;:!?)]")
# Stripping these from a word, one at a time, takes the tokenizer quadratic time.
_LONG_PUNCTUATION = re.compile(r"(?:[^\w\s]|_){20,}")
_LONG_STRING = re.compile(r"(?<!\S)\S{400,}")


def plain_corpus_text(text: str) -> str:
    """Every character keeps its offset."""
    return _INVISIBLE.sub(lambda found: " " * len(found[0]), text.translate(_PLAIN_QUOTES))


def plain_text(text: str) -> str:
    """With straight quotes and one kind of line end. Every character keeps its offset."""
    return text.replace("\r\n", " \n").translate(_PLAIN)


def ornaments(text: str) -> Iterator[Edit]:
    """Emoji and what cannot be seen are dropped. Accents are composed, ligatures spelled out."""
    if not (first := _UNUSUAL.search(text)):
        return
    for found in _ORNAMENT.finditer(text, first.start()):
        start, end = found.span()
        if found["emoji"] and _CLOSING.match(text, end):
            yield start - (text[start - 1 : start] == " "), end, ""
        elif found["emoji"]:
            yield start, end, " " if text[end : end + 1].isalnum() else ""
        elif found["unseen"]:
            yield start, end, ""
        elif not found["accents"]:
            yield start, end, unicodedata.normalize("NFKC", found[0])
        elif text[start - 1 : start].isalpha():
            yield start - 1, end, unicodedata.normalize("NFC", text[start - 1 : end])


def overlong_strings(text: str) -> Iterator[Edit]:
    """Drop the middle of an encoded image, say, or of a row of stars."""
    for found in _LONG_STRING.finditer(text):
        yield found.start() + 40, found.end() - 10, ""
    for found in _LONG_PUNCTUATION.finditer(text):
        yield found.start() + 3, found.end() - 3, ""
