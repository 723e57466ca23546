"""Edits valid JSON as text, so that every character outside the edit stays as it was.

Comments are allowed, and none is ever removed.
"""

from __future__ import annotations

import json
import re
from collections.abc import Sequence

from backcheck.core.patterns import lazy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Route = Sequence[str | int]  # keys and indexes, from the outermost object inwards

_GAP = lazy(r"[\s\ufeff,:]*")
# An unclosed string or comment runs as far as it can, so that no text is searched twice.
_STRING_OR_COMMENT = lazy(r'(?s)"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|(//[^\r\n]*|/\*.*?\*/)|/\*.*')
_DECODER = json.JSONDecoder()


class Item:
    """A member of an object or an element of an array, with its offsets in the text."""

    def __init__(self, key: str | int, start: int, value_start: int, end: int) -> None:
        self.key, self.start, self.value_start, self.end = key, start, value_start, end


def without_comments(text: str) -> str:
    """Each comment becomes spaces, so that offsets and line numbers stay."""
    if "//" not in text and "/*" not in text:
        return text
    return _STRING_OR_COMMENT().sub(lambda m: re.sub(r"[^\r\n]", " ", m[0]) if m[1] else m[0], text)


def find(text: str, route: Route) -> Item:
    text = without_comments(text)
    start = _skip(text, 0)
    item = Item("", start, start, len(text.rstrip()))
    for key in route:
        # Of two equal keys, every reader takes the last.
        item = [child for child in _children(text, item) if child.key == key][-1]
    return item


def append(text: str, route: Route, value: Any, key: str | None = None) -> str:
    """Add a value at the end of an array, or under `key` at the end of an object."""
    parent = find(text, route)
    children = _children(without_comments(text), parent)
    start = children[-1].end if children else parent.value_start + 1
    comments = text[start : parent.end - 1].rstrip()  # they stay beside what they are about
    outer = _newline(text) + _margin(text, parent.start)
    one_line = "\n" not in text.strip() and not comments
    if children:
        gap = _space_before(text, children[-1].start) or " "
        if comments:
            gap = _newline(text) + _margin(text, children[-1].start)
        end, opening, closing = start + len(comments), "," + comments + gap, ""
    else:
        gap, closing = ("", "") if route and one_line else (outer + _indent(text), outer)
        end, opening = parent.end - 1, comments + gap
    written = "" if key is None else json.dumps(key) + ": "
    if "\n" in gap:
        line_start = _newline(text) + gap.rpartition("\n")[2]
        written += json.dumps(value, indent=_indent(text)).replace("\n", line_start)
    else:
        written += json.dumps(value)
    return text[:start] + opening + written + closing + text[end:]


def delete(text: str, route: Route) -> str:
    """Take out one item, with the comma and the space that `append` puts before it."""
    parent, item = find(text, route[:-1]), find(text, route)
    children = _children(without_comments(text), parent)
    index = [child.start for child in children].index(item.start)
    if index:
        start, end = children[index - 1].end, item.end
    elif len(children) > 1:
        start, end = item.start, children[1].start
    else:
        start, end = parent.value_start + 1, parent.end - 1
    return text[:start] + _comments_in(text, start, end) + text[end:]


def _comments_in(text: str, start: int, end: int) -> str:
    """What must stay of a stretch that is taken out."""
    kept, open_line = "", False
    for found in _STRING_OR_COMMENT().finditer(text, start, end):
        if found[1]:
            gap = _space_before(text, found.start())
            kept += (_newline(text) if open_line and "\n" not in gap else "") + gap + found[1]
            open_line = found[1].startswith("//")
    if open_line and not text.startswith(("\n", "\r\n"), end):
        kept += _newline(text) + _margin(text, end)
    return kept


def _children(text: str, parent: Item) -> list[Item]:
    items: list[Item] = []
    position = _skip(text, parent.value_start + 1)
    while position < parent.end - 1:
        start, key = position, len(items)
        if text[parent.value_start] == "{":
            key, position = _DECODER.raw_decode(text, position)
            position = _skip(text, position)
        end = _DECODER.raw_decode(text, position)[1]
        items.append(Item(key, start, position, end))
        position = _skip(text, end)
    return items


def _skip(text: str, position: int) -> int:
    gap = _GAP().match(text, position)
    return gap.end() if gap else position


def _space_before(text: str, position: int) -> str:
    return text[len(text[:position].rstrip()) : position]


def _margin(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _indent(text: str) -> str:
    """One step of the file's own indentation."""
    first = re.search(r'\n([ \t]*)"', text)
    return first[1] if first else "  "
