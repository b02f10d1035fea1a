"""Bytes to text."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from io import TextIOWrapper
from math import inf
from typing import NamedTuple

from charset_normalizer import from_bytes

from ilp_eci.errors import InputError
from ilp_eci.formats.file_types import refuse_other_types
from ilp_eci.formats.opening import HEAD_BYTES, OpenFile

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# UTF-8's accents, quotes, dashes and emoji, as Windows-1252 shows them.
_MOJIBAKE = re.compile("[ÂÃ][\xa0-\xbf]|â€|ðŸ|^ï»¿")


class Line(NamedTuple):
    number: int
    text: str  # with its line end. If there is a fault, only its ASCII can be trusted
    fault: str = ""  # reads on from "The line"


def decode(content: bytes, name: str) -> str:
    refuse_other_types(content[:HEAD_BYTES], name)
    text, fault = _decode(content)
    if fault := fault or _nul_fault(text):
        raise InputError(f"{name} {fault}")
    return text


def first_line(file: OpenFile) -> str:
    """The first that is not blank, well enough to tell what kind of file it opens."""
    text = file.head.decode("utf-16" if _is_wide(file) else "utf-8-sig", errors="replace")
    return next(iter(text.strip().splitlines()), "")


def read_lines(file: OpenFile, longest: int) -> Iterator[Line]:
    """Each line is decoded by itself, so that one stray byte says nothing about the others."""
    wide = _is_wide(file)
    # Latin-1 hands the bytes on as they are.
    reader = TextIOWrapper(file.stream, "utf-16" if wide else "latin-1", "replace", newline="")
    for number, text in enumerate(iter(lambda: reader.readline(longest + 1), ""), start=1):
        fault = ""
        if len(text) > longest:
            rest = text
            while rest and not rest.endswith(("\r", "\n")):
                rest = reader.readline(longest)
            fault = "is too long for one document. Split it up."
        elif not wide and not text.isascii():
            text, fault = _decode(text.encode("latin-1"))
        yield Line(number, text, fault or _nul_fault(text))


def _is_wide(file: OpenFile) -> bool:
    return file.head.startswith((BOM_UTF16_LE, BOM_UTF16_BE))


def _decode(content: bytes) -> tuple[str, str]:
    # Whatever decodes is taken, in our order. Left to judge by looks, the library reads short
    # UTF-8 with emoji as Windows-1252.
    matches = from_bytes(
        content,
        steps=1,
        chunk_size=1,
        threshold=inf,
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
    )
    match = min(matches, key=lambda each: _ENCODINGS.index(each.encoding), default=None)
    if match is None or (match.encoding == "cp1252" and _MOJIBAKE.search(str(match))):
        fault = "is damaged, or is not in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8 text."
        return content.decode("latin-1"), fault
    return str(match), ""


def _nul_fault(text: str) -> str:
    return "is not plain text: it holds NUL bytes. Save it as UTF-8 text." if "\0" in text else ""
