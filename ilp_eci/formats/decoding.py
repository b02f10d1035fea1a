"""Bytes to text."""

from charset_normalizer import from_bytes

from ilp_eci.errors import InputError

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_NOT_TEXT = ("%PDF-", "{\\rtf")


def decode(content: bytes, name: str) -> str:
    match = from_bytes(
        content, cp_isolation=_ENCODINGS, threshold=1.0, preemptive_behaviour=False
    ).best()
    text = None if match is None else str(match)
    if text is None or text.startswith(_NOT_TEXT):
        raise InputError(f"{name} is not plain text in a known encoding. Save it as UTF-8 text.")
    if "\0" in text:
        raise InputError(f"{name} is not plain text: it holds NUL bytes. Save it as UTF-8 text.")
    return text
