"""How every format words events and links, and keeps users' text harmless."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sized

from ilp_eci.graph import MergedEvent, Polarity

VERBS = {Polarity.CAUSES: "causes", Polarity.PREVENTS: "prevents", Polarity.DENIED: "did not cause"}

_MOST_LISTED = 30
_LEFT_OUT_OF_LABELS = re.compile(r"[-\xad] *[\r\n][\s>]*|[\xad*`]")
# Control characters, and what else XML or UTF-8 cannot hold. A file name can have surrogates.
_UNWRITABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


def writable(text: str) -> str:
    """One line that any format can hold. Every character keeps its offset."""
    return _UNWRITABLE.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def printable(text: str) -> str:
    """One line without control characters, so that users' text cannot drive the terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in " ".join(text.split()))


def split_label(event: MergedEvent) -> tuple[str, str, str]:
    """The label on one line: what stands before its trigger, the trigger, and what follows."""
    label = " ".join(event.label.split())
    for mention in event.mentions:
        for trigger in _spellings(mention.text) if mention.label == event.label else ():
            for found in _occurrences(trigger, label):
                return label[:found], trigger, label[found + len(trigger) :]
    return "", label, ""


def _spellings(trigger: str) -> tuple[str, str]:
    """As it stands in the text, and as a label has it, without ligatures, markup or wrapping."""
    plain = _LEFT_OUT_OF_LABELS.sub("", unicodedata.normalize("NFKC", trigger))
    return " ".join(trigger.split()), " ".join(plain.split())


def _occurrences(word: str, text: str) -> Iterator[int]:
    start = text.find(word)
    while start >= 0:
        if not text[start - 1 : start].isalnum() and not text[start + len(word) :][:1].isalnum():
            yield start
        start = text.find(word, start + 1)


def count(items: Sized, noun: str) -> str:
    return f"{len(items)} {noun}{'' if len(items) == 1 else 's'}"


def listed(names: Iterable[str]) -> str:
    """Names from a user's file, kept short enough for a message."""
    quoted = [repr(name if len(name) <= 40 else f"{name[:39]}…") for name in names if name]
    return ", ".join(quoted[:_MOST_LISTED]) + (", …" if len(quoted) > _MOST_LISTED else "")
