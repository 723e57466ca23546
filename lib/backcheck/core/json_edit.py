"""Edits valid JSON as text, so that every character outside the edit stays as it was."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple, Union

Route = Sequence[Union[str, int]]  # keys and indexes, from the outermost object inwards

_GAP = re.compile(r"[\s\ufeff,:]*")
_DECODER = json.JSONDecoder()


class Item(NamedTuple):
    """A member of an object or an element of an array, with its offsets in the text."""

    key: str | int
    start: int
    value_start: int
    end: int


def find(text: str, route: Route) -> Item:
    start = _skip(text, 0)
    item = Item("", start, start, len(text.rstrip()))
    for key in route:
        # Of two equal keys, every reader takes the last.
        item = [child for child in _children(text, item) if child.key == key][-1]
    return item


def append(text: str, route: Route, value: Any, key: str | None = None) -> str:
    """Add a value at the end of an array, or under `key` at the end of an object."""
    parent = find(text, route)
    children = _children(text, parent)
    if children:
        gap = _space_before(text, children[-1].start) or " "
        start = end = children[-1].end
        opening, closing = "," + gap, ""
    else:
        outer = _newline(text) + _margin(text, parent.start)
        one_line = route and "\n" not in text.strip()
        gap, closing = ("", "") if one_line else (outer + _indent(text), outer)
        start, end, opening = parent.value_start + 1, parent.end - 1, gap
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
    children = _children(text, parent)
    index = children.index(item)
    if index:
        start, end = children[index - 1].end, item.end
    elif len(children) > 1:
        start, end = item.start, children[1].start
    else:
        start, end = parent.value_start + 1, parent.end - 1
    return text[:start] + text[end:]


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
    gap = _GAP.match(text, position)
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
