"""A message's lists and tables, each with the sentence that leads into it."""

from __future__ import annotations

from collections.abc import Iterator

from backcheck.checks.count_drift.counts import counts, digits
from backcheck.prose.markdown import BLANK, CODE, HEADING, ITEM, QUOTE, ROW, RULE, TEXT, Sentence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.checks.count_drift.counts import Count
    from backcheck.prose.markdown import Line, Message

_DEEPEST = 40  # columns of indent; bounds the rereading of nested lists


class Block:
    """Top-level `items`, or the rows below a `header`, in `lines[start:end]`.

    `lead` is the last sentence of the line just above, and `counts` are the counts in it.
    """

    def __init__(self, lines: list[Line], start: int, end: int, items: list[Line]) -> None:
        self.lines, self.start, self.end = lines, start, end
        self.header = items.pop(0) if items[0].kind == ROW else None
        self.items = items
        self.lead: Sentence | None = None
        self.counts: list[Count] = []
        above = lines[start - 1]
        if start and _leads_into(above, lines[start]):
            self.lead = [None, *above.sentences()][-1]
            self.counts = counts(self.lead.tokens) if self.lead else []

    def following(self) -> Line | None:
        return self.lines[self.end] if self.end < len(self.lines) else None

    def has_total(self) -> bool:
        """Does the last entry, or the line below it, speak of a total?"""
        return any(
            line and "total" in line.text.lower() for line in (self.items[-1], self.following())
        )

    def columns(self) -> list[tuple[list[str], list[list[str]]]]:
        """A table's columns, as the tokens of the header and of each cell. Empty if ragged."""
        rows = [row.cells() for row in (self.header, *self.items) if row]
        if not self.header or len(set(map(len, rows))) != 1:
            return []
        return [(top.tokens, [cell.tokens for cell in cells]) for top, *cells in zip(*rows)]


def blocks(message: Message) -> Iterator[Block]:
    """Each list, table or run of numbered sections that has at least two entries."""
    lines = [line for line in message.lines if line.kind not in (BLANK, RULE) and line.raw]
    taken: set[int] = set()
    for start, line in enumerate(lines):
        if start in taken or line.indent > _DEEPEST or line.kind in (CODE, QUOTE):
            continue
        if line.kind == ROW:
            places, end = _table(lines, start)
        elif line.kind == ITEM:
            places, end = _list(lines, start)
        elif ordinal(line) == 1:
            places, end = _sections(lines, start)
        else:
            continue
        taken.update(places)
        if len(places) > 1 + (line.kind == ROW):
            yield Block(lines, start, end, [lines[place] for place in places])


def whole(line: Line) -> Sentence:
    return Sentence(line, 0, len(line.text))


def ordinal(line: Line) -> int | None:
    """The number of "2. Item", "**2. Paragraph**" or "### 2. Heading"."""
    label = line.marker if line.kind == ITEM else line.raw[:8].lstrip("*").partition(" ")[0]
    label = label.rstrip("*")
    return digits(label[:-1]) if label.endswith((".", ")")) else None


def _leads_into(above: Line, first: Line) -> bool:
    return above.kind in (TEXT, HEADING) or (above.kind == ITEM and above.indent < first.indent)


def _table(lines: list[Line], start: int) -> tuple[list[int], int]:
    end = start + 1
    while end < len(lines) and lines[end].kind == ROW and lines[end].lead is lines[start]:
        end += 1
    return list(range(start, end)), end


def _list(lines: list[Line], start: int) -> tuple[list[int], int]:
    first = lines[start]
    numbered = ordinal(first) is not None
    places, end = [start], start + 1
    while end < len(lines):
        line = lines[end]
        level = line.kind == ITEM and abs(line.indent - first.indent) < 2
        if level and numbered == (ordinal(line) is not None):
            if ordinal(line) == 1 != ordinal(lines[places[-1]]):
                break
            places.append(end)
        elif line.indent <= first.indent and line.kind != CODE:
            resumed = _resumption(lines, end, lines[places[-1]]) if numbered else None
            if resumed is None:
                break
            places.append(end := resumed)
        end += 1
    return places, end


def _resumption(lines: list[Line], start: int, last: Line) -> int | None:
    """Where a numbered list carries on after text that its writer did not indent."""
    for place in range(start, len(lines)):
        line = lines[place]
        if line.kind == HEADING or line.indent < last.indent or _opens_a_group(lines, place):
            break
        if line.kind == ITEM and line.indent == last.indent and (value := ordinal(line)):
            return place if value - 1 == ordinal(last) else None
    return None


def _opens_a_group(lines: list[Line], place: int) -> bool:
    """Is this a title for the numbered items below it, though their numbers run on?"""
    line, below = lines[place], lines[place + 1 : place + 2]
    titles = line.kind == TEXT and (line.ends_in_colon() or line.raw.startswith("**"))
    return titles and bool(below) and below[0].kind == ITEM and ordinal(below[0]) is not None


def _sections(lines: list[Line], start: int) -> tuple[list[int], int]:
    first = lines[start]
    places = [start]
    for place in range(start + 1, len(lines)):
        line = lines[place]
        if line.marker == first.marker and line.kind == first.kind and (value := ordinal(line)):
            if value != len(places) + 1:
                return places, place
            places.append(place)
        elif line.kind == HEADING and len(line.marker) <= len(first.marker or line.marker):
            return places, place
    return places, len(lines)
