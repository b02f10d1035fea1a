"""Whether a reader sees a space before a token. The parser and the encoders must agree."""

import re

from ilp_eci.document import Document

# Markup that touches a word. `tokenizing` leaves nothing else between two tokens that touch.
_SILENT = re.compile(r"(?:[*_`~\[\\]|\](?:\([^()\s]*\)|\[[^\[\]]*\])?|\x1b\[[\d;]*m)*+")


def shows_as_space(gap: str) -> bool:
    return gap == " " or not _SILENT.fullmatch(gap)


def has_space_before(document: Document, index: int) -> bool:
    tokens = document.tokens
    return not index or shows_as_space(document.text[tokens[index - 1].end : tokens[index].start])
