"""What a text's layout says about its sentences, which a parser cannot see."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from ilp_eci.arrays import Ints
from ilp_eci.document import Span

_LINE = re.compile(r"[^\n]*(?:\n|$)")
# Blank, a rule, a heading's underline, or a code fence that is never closed.
_NO_WORDS = re.compile(r"\s*+(?:[-=*_~`#+|:—─━═][ \t]*+){3,}+\s*+|\s*+")
_MARKER = re.compile(
    r"\s*+(?:(?P<heading>#{1,6})|(?P<item>[-*+]|\d{1,2}[.)])|[•‣◦▪●■])\s+(?:\[[ xX]\]\s+)?"
)
_NARROWEST_WRAP = 40
_WIDEST_WRAP = 132
_ENDS_CLAUSE = re.compile(r"[.!?:;][\"')\]]*$")
_UNFINISHED = re.compile(r"(?: (?:the|an|of|and)|[^\W\d][-\xad])$")


class _Line(NamedTuple):
    start: int
    text: str  # without the white space at its end
    width: int  # as it was typed, with any markup


def blocks(text: str, origins: Ints | None = None) -> list[Span]:
    """The paragraphs, headings and list items, less their markers. No sentence spans two.

    If markup was taken out of the text, `origins` gives each character's offset before that.
    """
    paragraphs = groupby(_lines(text, origins), lambda line: not _NO_WORDS.fullmatch(line.text))
    return [span for has_words, lines in paragraphs if has_words for span in _split(list(lines))]


def _lines(text: str, origins: Ints | None) -> Iterator[_Line]:
    for found in _LINE.finditer(text):
        start, end = found.span()
        line = found[0].rstrip()
        removed = 0
        if origins is not None and line:
            removed = (
                origins[end - 1] - (origins[start - 1] + 1 if start else 0) - (end - 1 - start)
            )
        yield _Line(start, line, len(line) + removed)


def _split(lines: list[_Line]) -> list[Span]:
    width = _wrap_width(lines)
    found: list[Span] = []
    previous, in_list = None, False
    markers = [_MARKER.match(line.text) for line in lines]
    for line, marker, next_marker in zip(lines, markers, [*markers[1:], None], strict=True):
        is_lone_item = marker and marker["item"] and not in_list and not _alike(marker, next_marker)
        if is_lone_item and previous and _runs_on(previous, line, width):
            marker = None
        in_list = in_list or bool(marker and not marker["heading"])
        words = line.text.rstrip("#") if marker and marker["heading"] else line.text
        # "# Title ##", but not "# C#"
        end = line.start + len(words.rstrip() if words.endswith(" ") else line.text)
        if marker or not previous or _ends_early(previous, line, width):
            found.append((min(line.start + (marker.end() if marker else 0), end), end))
        else:
            found[-1] = found[-1][0], end
        previous = line
    return found


def _alike(marker: re.Match[str], other: re.Match[str] | None) -> bool:
    return other is not None and (other["item"] or " ")[-1] == marker["item"][-1]


def _wrap_width(lines: list[_Line]) -> int:
    # An address on a line of its own can be of any length.
    width = max((line.width for line in lines if " " in line.text.lstrip()), default=0)
    continued = sum(line.text.lstrip()[0].islower() for line in lines[1:])
    is_narrow_column = continued > 1 and 2 * continued >= len(lines) - 1
    return width if is_narrow_column else max(width, _NARROWEST_WRAP)


def _runs_on(line: _Line, following: _Line, width: int) -> bool:
    """Whether what looks like a marker is a dash or a number that did not fit on the line."""
    is_full = line.width + 1 + len(following.text.split(None, 1)[0]) > width
    is_wrapped = is_full and width <= _WIDEST_WRAP and not line.text.startswith("#")
    return is_wrapped and not _ENDS_CLAUSE.search(line.text[-8:])


def _ends_early(line: _Line, following: _Line, width: int) -> bool:
    """A break is meant, not wrapping, if the next word is a capital that had ample room."""
    word = following.text.split(None, 1)[0]
    had_room = line.width + len(word) < 0.75 * width
    return line.text.startswith("#") or (
        had_room and not word[0].islower() and not _UNFINISHED.search(line.text[-8:])
    )
