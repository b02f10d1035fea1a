"""Markdown's markup, found so cautiously that plain text keeps all its words.

Headings' and lists' markers are left to `layout`, as plain text has those too.
"""

import html
import re
from collections.abc import Iterator
from typing import Any

import pyromark
from pyromark import Options

from ilp_eci.annotate.tracing import Edit

_PARSER = pyromark.Markdown(
    options=Options.ENABLE_TABLES | Options.ENABLE_STRIKETHROUGH | Options.ENABLE_FOOTNOTES
)
_NEEDS_PARSER = re.compile(r"[*_`~\[<|\\]")
_BREAK = "\n\n"
_DELIMITER_LENGTHS = {"Emphasis": 1, "Strong": 2, "Strikethrough": 2}

_FRONT_MATTER = re.compile(
    r" *(---|\+\+\+) *\n[\w-]+ *[:=].*\n(?:(?:[\w-]+ *[:=].*|[ \t#\[-].*|)\n)*?\1 *(?:\n|$)"
)
_ATTRIBUTES = r"""(?:\s+[\w-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*\s*/?"""
# Only real tags: "<unknown>" is a word. Each pattern, and what takes its place.
_PATTERNS = [
    (rf"(?i)</?(?:a|b|i|u|em|strong|code|kbd|mark|span|su[bp]|img){_ATTRIBUTES}>", ""),
    (rf"(?i)</?(?:p|div|h[1-6]|[ou]l|li|table|t[rdh]|details|summary){_ATTRIBUTES}>", _BREAK),
    (r"(?i)<br */?>", " "),
    (r"<!--(?:(?!<!--)[\s\S])*?-->", ""),
]
_TAGS = [(re.compile(pattern), replacement) for pattern, replacement in _PATTERNS]
_LINE_MARKUP = re.compile(
    r"(?m)^ {0,3}(?:"
    r">[> ]*+(?<!>(?=[\d=]))(?:\[![A-Z]+\])?"  # a block quote, but not ">5%"
    r"|\[[^\[\]\n]+\]: +<?(?:\w+:/|[./#]|\S+[./]\w)\S*(?: +[\"'(].*)? *$"  # a link's address
    r")"
)
_OLD_QUOTATION = re.compile(r"`+(?:[^']|\b'\b)*+(?<=[\w.,!?])''?(?:\s|[.,])")  # ``a'' and ``b''
_ENTITY = re.compile(r"&#?\w{2,8};")
_CLOSED_FENCE = re.compile(r"(```|~~~(?!~))[\s\S]*\n[ >]*`*\1\s*")


def markup(text: str) -> Iterator[Edit]:
    if front := _FRONT_MATTER.match(text):
        yield 0, front.end(), ""
    yield from ((*found.span(), "") for found in _LINE_MARKUP.finditer(text))
    yield from ((*found.span(), html.unescape(found[0])) for found in _ENTITY.finditer(text))
    if "<" in text:
        for pattern, replacement in _TAGS:
            yield from ((*found.span(), replacement) for found in pattern.finditer(text))
    if _NEEDS_PARSER.search(text):
        yield from _parsed_markup(text)


def _parsed_markup(text: str) -> Iterator[Edit]:
    reached = 0  # the end of what the last event covered
    cell_end = 0
    # The parser counts bytes, so it gets one for each character.
    for event, place in _PARSER.events_with_range(text.encode("ascii", "replace").decode()):
        start, end = place["start"], place["end"]
        match _name(event):
            case "Start", "Emphasis" | "Strong" | "Strikethrough" as kind:
                yield from _delimiters(text, start, end, _DELIMITER_LENGTHS[kind])
            case "Code", _ if not _OLD_QUOTATION.match(text, start, end):
                ticks = end - start - len(text[start:end].lstrip("`"))
                yield from [(start, start + ticks, ""), (end - ticks, end, "")]
            case "End", "Link":
                yield from [(start, start + 1, ""), (max(reached, start + 1), end, "")]
            case ("Start", "Image") | ("FootnoteReference", _):
                yield start, end, ""
            case "Start", "FootnoteDefinition":
                yield start, text.find("]:", start, end) + 2, _BREAK
            case "Start", "CodeBlock" if _CLOSED_FENCE.fullmatch(text, start, end):
                yield start, end, _BREAK
            case "Start", "Table":
                cell_end = start
            case "Start", "TableCell":
                yield cell_end, start, _BREAK
                cell_end = end
            case "End", "Table":
                yield cell_end, end, _BREAK
            case "Text", _ if start > reached and text[start - 1] == "\\":
                yield start - 1, start, ""
        reached = start if "Start" in event else end


def _name(event: Any) -> tuple[str, str]:
    """("Start", "Link"), say. An event, and its tag, is a name or a name with details."""
    if isinstance(event, str):
        return event, ""
    ((kind, tag),) = event.items()
    return kind, next(iter(tag)) if isinstance(tag, dict) else tag


def _delimiters(text: str, start: int, end: int, length: int) -> Iterator[Edit]:
    # Not in 2*3*4, in *.log or in ~5.
    first = text[start + length]
    is_literal = first == "." or (first.isalnum() and text[start - 1 : start].isalnum())
    if not is_literal and text[start] == text[start + length - 1]:
        yield from [(start, start + length, ""), (end - length, end, "")]
