"""What a text's layout says about its sentences, which a parser cannot see."""

import re

from ilp_eci.document import Span

_LINE = re.compile(r"[^\r\n\f]*(?:\r\n?|[\n\f]|$)")
_MARKER = re.compile(r"\s*(?:[-*•‣◦]|#{1,6}|\d{1,2}[.)])\s+")
_NARROWEST_WRAP = 40


def blocks(text: str) -> list[Span]:
    """The paragraphs, headings and list items, less their markers. No sentence spans two."""
    found: list[Span] = []
    paragraph: list[re.Match[str]] = []
    for line in _LINE.finditer(text):
        if line[0].strip():
            paragraph.append(line)
        else:
            found += _split_paragraph(paragraph)
            paragraph = []
    return found


def _split_paragraph(lines: list[re.Match[str]]) -> list[Span]:
    width = max([_NARROWEST_WRAP, *(len(line[0].rstrip()) for line in lines)])
    found: list[Span] = []
    previous = ""
    for line in lines:
        marker = _MARKER.match(line[0])
        end = line.start() + len(line[0].rstrip())
        if marker or not previous or _ends_early(previous, line[0], width):
            found.append((line.start() + (marker.end() if marker else 0), end))
        else:
            found[-1] = found[-1][0], end
        previous = line[0].rstrip()
    return found


def _ends_early(line: str, following: str, width: int) -> bool:
    """A break is meant, not wrapping, if the next word is a capital that had ample room."""
    word = following.split()[0]
    return line.startswith("#") or (not word[0].islower() and len(line) + len(word) < 0.75 * width)
