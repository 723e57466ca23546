"""The entries of a list or table, and the ways in which a reader might count them."""

from __future__ import annotations

from backcheck.checks.count_drift.blocks import ordinal, whole
from backcheck.checks.count_drift.counts import DASHES, counts, digits, number, same_noun
from backcheck.checks.count_drift.leads import POINTS
from backcheck.checks.count_drift.names import FILE, NAMED, TEST, kind_of_noun, names
from backcheck.core.patterns import words
from backcheck.prose.markdown import ITEM

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.checks.count_drift.blocks import Block
    from backcheck.checks.count_drift.counts import Count
    from backcheck.prose.markdown import Line

_SUMMARIES = words("total totals subtotal sum average avg mean overall net delta difference")
_NOTES = words(
    """( note nb also plus and or both neither all each none no nothing optionally
    otherwise do hybrid combine something … ."""
)
_ASIDES = words("bonus optional might maybe")
_RULED_OUT = ("n/a", "skipped", "unchanged", "no change", "not needed", "not applicable")
_INDEXES = (["#"], ["no", "."], ["id"], ["n"])
_PLACES = words("places locations sites spots modules scripts docs documents pages")
_HEAD_ENDS = DASHES | words(": .")
_JOINERS = words("and + & ; both × ·")
_LONGEST_OPENING = 4  # tokens before the name that an entry is about


class Entries:
    """`heads` holds, for each entry, the tokens that say which thing it is.

    In a table, the heads are the first column but for an index, and `title` is its header.
    """

    def __init__(self, block: Block) -> None:
        self.block = block
        self.columns = block.columns()
        self.title: list[str] = []
        self.numbered = ordinal(block.items[0]) is not None
        self.heads = [] if block.header else [_head(line) for line in block.items]
        if self.columns:
            self.numbered = len(self.columns) > 1 and self.columns[0][0] in _INDEXES
            self.title, self.heads = self.columns[self.numbered]
        first_cells = self.columns[0][1] if self.columns else self.heads
        size = len(first_cells)
        while size and (not first_cells[size - 1] or _is_summary(first_cells[size - 1])):
            size -= 1
        self.heads = self.heads[:size]

    def are(self, count: Count) -> bool:
        """Do the entries, or the header above them, name the very things that are counted?"""
        titles = [title for title, _ in self.columns] if count.noun in POINTS else [self.title]
        if any(_is_titled(title, count) for title in titles):
            return True
        if all(head and same_noun(head[0], count.noun) for head in self.heads):
            return True
        kind = kind_of_noun(count.noun)
        named = sum(bool(names(head[:_LONGEST_OPENING], kind)) for head in self.heads if kind)
        return named == len(self.heads) or named > count.value

    def are_groups(self) -> bool:
        """Does each row give a count of its own?"""
        return any(title == ["count"] for title, _ in self.columns)

    def could_be_named(self, count: Count) -> bool:
        """Are these commits or tests, though not given by hash or by a name like test_x?"""
        if kind_of_noun(count.noun) == TEST:
            return all(len(head) == 1 and head[0][0] == "`" for head in self.heads)
        return self.numbered and kind_of_noun(count.noun) != FILE

    def other_counts(self, count: Count) -> set[int]:
        """What a writer could have counted, other than the entries."""
        items, size = self.block.items, len(self.heads)
        standing = sum(not _is_ruled_out(item) for item in items[:size])
        found = {standing, ordinal(items[-1]) or 0}
        if kind_of_noun(count.noun) == FILE:
            found.add(len({name for head in self.heads for name in names(head, FILE)}))
        elif not self.numbered or _is_titled(self.title, count):
            found.add(len(set(map(tuple, self.heads))))
        if not self.numbered and not self.are(count):
            found.add(len(self.columns) - 1)  # a table with the things across the top
        for _, cells in self.columns[self.numbered :]:
            found.add(sum(digits(cell[0]) or 0 for cell in cells[:size] if cell))
        return found

    def ends_in_notes(self, count: Count) -> bool:
        """Are the entries beyond the count worded as remarks, or unlike all those before?"""
        extra = self.heads[count.value :]
        if any(not head or head[0] in _NOTES or _ASIDES.intersection(head) for head in extra):
            return True
        kind = kind_of_noun(count.noun)
        if self.numbered or (kind and all(names(head, kind) for head in self.heads)):
            return False
        forms = [_form(line) for line in self.block.items[: len(self.heads)]]
        return len(set(forms[: count.value])) == 1 and forms[0] not in forms[count.value :]

    def could_hold(self, count: Count) -> bool:
        """Could these entries, which are too few, stand for as many things as were counted?"""
        kind, size = kind_of_noun(count.noun), len(self.heads)
        if count.value - size > 1 and not (self.numbered or self.are(count)):
            return True
        lines = self.block.lines[self.block.start : self.block.end]
        inner = [line for line in lines if line.kind == ITEM and line.indent > lines[0].indent + 1]
        parents = {id(line.lead) for line in inner}
        if count.value in (len(inner), len(inner) + size - len(parents)):
            return True
        if kind == FILE:
            named = {name for line in lines for name in names(_tokens(line), FILE)}
            if len(named) >= count.value:
                return True
        texts = [_tokens(line) for line in self.block.items[:size]]
        if self.go_by_file(count) and any(_names_several(text) or "," in text for text in texts):
            return True
        return any(map(_names_several, self.heads)) or any(_sub_counts(t, count) for t in texts)

    def go_by_file(self, count: Count) -> bool:
        """Are these sorted by file, so that one may hold several things, or part of one?"""
        if self.numbered or count.noun in _PLACES or count.noun in NAMED:
            return False
        columns = [cells for _, cells in self.columns] or [self.heads]
        return any(
            all(names(cell[:_LONGEST_OPENING], FILE) for cell in cells[: len(self.heads)])
            for cells in columns
        )


def _tokens(line: Line) -> list[str]:
    tokens = whole(line).tokens
    return tokens[2:] if line.kind != ITEM and ordinal(line) else tokens


def _head(line: Line) -> list[str]:
    """An item up to its first dash, colon or full stop."""
    tokens = _tokens(line)
    for at, token in enumerate(tokens[1:], 1):
        ranged = token == "–" and tokens[at - 1][-1].isdigit()
        if token in _HEAD_ENDS and not ranged:
            return tokens[:at]
    return tokens


def _is_titled(title: list[str], count: Count) -> bool:
    return bool(title) and same_noun(title[-1], count.noun)


def _is_ruled_out(line: Line) -> bool:
    """Is this entry struck out, or listed only to say that it does not apply?"""
    lowered = line.text.lower()
    return "~~" in line.raw[:12] or any(phrase in lowered for phrase in _RULED_OUT)


def _is_summary(head: list[str]) -> bool:
    return len(head) < 4 and not _SUMMARIES.isdisjoint((head[0], head[-1]))


def _form(line: Line) -> tuple[bool, str]:
    """How an entry opens: whether in bold, and with a capital, a word, a number or which mark."""
    text = line.raw.lstrip("| ")
    first = text.lstrip("*")[:1]
    kind = "A" if first.isupper() else "a" if first.isalpha() else "0" if first.isdigit() else first
    return text.startswith("**"), kind


def _names_several(tokens: list[str]) -> bool:
    """As in "a and b", "`a`, `b`", "3 imports", "M1-M2" and "`*.py`"."""
    if not _JOINERS.isdisjoint(tokens) or counts(tokens) or any(map(_is_pattern, tokens)):
        return True
    return any(
        token in (",", "/", "–") and not before.isalpha() and not after.isalpha()
        for before, token, after in zip(tokens, tokens[1:], tokens[2:])
    )


def _is_pattern(token: str) -> bool:
    """A glob, a folder, a multiplier, or a range such as 3-5."""
    first, dash, last = token.partition("-")
    ranged = bool(dash) and first[-1:].isdigit() and last[-1:].isdigit()
    multiplies = "x" in token and token.strip("x").isdigit()
    globs = "*" in token or ("{" in token and "," in token) or token.endswith("/`")
    return ranged or multiplies or globs


def _sub_counts(tokens: list[str], count: Count) -> bool:
    """Does this entry give its own count of such things, or a bare number in brackets?"""
    if tokens and (number(tokens[0]) or 0) > 1:
        return True
    return any(own.noun in ("", count.noun) or not count.noun for own in counts(tokens))
