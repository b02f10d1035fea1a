"""Naming a file that is not text."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE

import filetype

from ilp_eci.errors import InputError

_AS_TEXT = "Save it as a .txt file."
_AS_CSV = "Save it as CSV."
# What holds text that cannot be read here, by its usual suffix.
DOCUMENT_TYPES = {
    "pdf": ("a PDF", "Copy its text into a .txt file."),
    "epub": ("an e-book", _AS_TEXT),
    "rtf": ("an RTF document", _AS_TEXT),
    "odt": ("an OpenDocument text", _AS_TEXT),
    "ods": ("an OpenDocument spreadsheet", _AS_CSV),
    **dict.fromkeys(["doc", "docx"], ("a Word document", _AS_TEXT)),
    **dict.fromkeys(["xls", "xlsx"], ("an Excel workbook", _AS_CSV)),
    **dict.fromkeys(["ppt", "pptx", "odp"], ("a slide deck", _AS_TEXT)),
}
_ARCHIVES = {"zip", "gz", "bz2", "xz", "zst", "7z", "rar", "tar"}
_MEDIA = {"image": "an image", "audio": "a recording", "video": "a video"}
_CONTROL = re.compile(rb"[\0-\x06\x0e-\x1a]")


def refuse_other_types(head: bytes, name: str) -> None:
    """`head` is how the file begins."""
    if head.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        return
    # A signature alone proves little: "BMW recalls cars" begins like a bitmap.
    binary = _CONTROL.search(head) or head.startswith((b"%PDF-", b"{\\rtf"))
    if binary and (found := filetype.guess(head)):
        raise not_text(name, found.extension, found.mime)
    if b"\0" in head.partition(b"\n")[0]:
        raise InputError(f"{name} is not plain text: it holds NUL bytes. Save it as UTF-8 text.")


def not_text(name: str, extension: str, mime: str = "") -> InputError:
    if extension in DOCUMENT_TYPES:
        kind, remedy = DOCUMENT_TYPES[extension]
    elif extension in _ARCHIVES:
        kind, remedy = f"a {extension} archive", "Unpack it first."
    else:
        kind = f"{_MEDIA.get(mime.partition('/')[0], 'a binary file')} ({extension.upper()})"
        remedy = "Give text, JSON Lines or CSV."
    return InputError(f"{name} is {kind}, not plain text. {remedy}")
