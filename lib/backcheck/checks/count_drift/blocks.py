"""A message's lists and tables, each with the sentence that leads into it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from backcheck.checks.count_drift.counts import counts
from backcheck.prose.markdown import Line, LineKind, Message, Sentence
from backcheck.prose.numbers import digits

_DEEPEST = 40  # columns of indent; bounds the rereading of nested lists


class Block:
    """Top-level `items`, or the rows below a `header`, among its `lines`.

    `lead` is the last sentence of the line just above, and `counts` are the counts in it.
    """

    def __init__(self, lines: list[Line], places: list[int], end: int) -> None:
        first, above = lines[places[0]], lines[places[0] - 1]
        self.lines, self.items = lines[places[0] : end], [lines[place] for place in places]
        self.header = self.items.pop(0) if first.kind == LineKind.ROW else None
        self.following = lines[end] if end < len(lines) else None
        is_parent = above.kind == LineKind.ITEM and above.indent < first.indent
        leads = places[0] and (is_parent or above.kind in (LineKind.TEXT, LineKind.HEADING))
        self.lead = [None, *above.sentences()][-1] if leads else None
        self.counts = counts(self.lead.tokens) if self.lead else []

    @cached_property
    def columns(self) -> list[tuple[list[str], list[list[str]]]]:
        """A table's columns, as the tokens of the header and of each cell. Empty if ragged."""
        rows = [row.cells() for row in (self.header, *self.items)] if self.header else []
        if len(set(map(len, rows))) != 1:
            return []
        return [(top.tokens, [cell.tokens for cell in cells]) for top, *cells in zip(*rows)]


def blocks(message: Message) -> Iterator[Block]:
    """Each list, table or run of numbered sections that has at least two entries."""
    lines = [line for line in message.lines if line.raw and line.kind != LineKind.RULE]
    taken: set[int] = set()
    for start, line in enumerate(lines):
        if start in taken or line.indent > _DEEPEST or line.kind in (LineKind.CODE, LineKind.QUOTE):
            continue
        if line.kind == LineKind.ROW:
            places, end = _table(lines, start)
        elif line.kind == LineKind.ITEM:
            places, end = _list(lines, start)
        elif ordinal(line) == 1:
            places, end = _sections(lines, start)
        else:
            continue
        taken.update(places)
        if len(places) > 1 + (line.kind == LineKind.ROW):
            yield Block(lines, places, end)


def whole(line: Line) -> Sentence:
    return Sentence(line, 0, len(line.text))


def ordinal(line: Line) -> int | None:
    """The number of "2. Item", "**2. Paragraph**" or "### 2. Heading"."""
    label = line.marker if line.kind == LineKind.ITEM else line.raw[:8].lstrip("*").split(" ")[0]
    label = label.rstrip("*")
    return digits(label[:-1]) if label.endswith((".", ")")) else None


def _table(lines: list[Line], start: int) -> tuple[list[int], int]:
    end = start + 1
    while end < len(lines) and lines[end].kind == LineKind.ROW and lines[end].lead is lines[start]:
        end += 1
    return list(range(start, end)), end


def _list(lines: list[Line], start: int) -> tuple[list[int], int]:
    first = lines[start]
    numbered = ordinal(first) is not None
    places, end = [start], start + 1
    while end < len(lines):
        line = lines[end]
        level = line.kind == LineKind.ITEM and abs(line.indent - first.indent) < 2
        if level and numbered == (ordinal(line) is not None):
            if ordinal(line) == 1 != ordinal(lines[places[-1]]):
                break
            places.append(end)
        elif line.indent <= first.indent and line.kind != LineKind.CODE:
            resumed = _resumption(lines, end, lines[places[-1]]) if numbered else None
            if resumed is None:
                break
            places.append(end := resumed)
        end += 1
    return places, end


def _resumption(lines: list[Line], start: int, last: Line) -> int | None:
    """Where a numbered list carries on after text that its writer did not indent."""
    for place in range(start, len(lines)):
        line, above = lines[place], lines[place - 1]
        if line.kind == LineKind.HEADING or line.indent < last.indent:
            break
        if line.kind == LineKind.ITEM and line.indent == last.indent and (value := ordinal(line)):
            titles = above.ends_in_colon() or above.raw.startswith("**")
            opens_a_group = titles and above.kind == LineKind.TEXT  # though its numbers run on
            return place if value - 1 == ordinal(last) and not opens_a_group else None
    return None


def _sections(lines: list[Line], start: int) -> tuple[list[int], int]:
    first = lines[start]
    places = [start]
    for place in range(start + 1, len(lines)):
        line = lines[place]
        if line.marker == first.marker and line.kind == first.kind and (value := ordinal(line)):
            if value != len(places) + 1:
                return places, place
            places.append(place)
        elif line.kind == LineKind.HEADING and len(line.marker) <= len(first.marker or line.marker):
            return places, place
    return places, len(lines)
