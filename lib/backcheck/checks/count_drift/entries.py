"""A count that differs from the number of entries below it: is there a way to make them agree?"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from backcheck.checks.count_drift import leads
from backcheck.checks.count_drift.blocks import Block, ordinal, whole
from backcheck.checks.count_drift.counts import (
    DASHES,
    Count,
    counts,
    drift,
    is_exact,
    is_slip,
    same_noun,
)
from backcheck.checks.count_drift.leads import NAMED, POINTS, THINGS, Thing, names
from backcheck.core.model import Finding
from backcheck.core.patterns import words
from backcheck.prose.markdown import Line, LineKind, Sentence
from backcheck.prose.numbers import digits, number

_SUMMARIES = words("total totals subtotal sum average avg mean overall net delta difference")
_NOTES = words("( note nb also plus and or both neither all each none no nothing otherwise … .")
_SET_APART = (
    "~~", "n/a", "skipped", "unchanged", "no change", "not needed", "not applicable", "bonus",
    "optional", "might", "maybe",
)  # fmt: skip
_ON_TOP = words("other more additional plus extra +")
_LATER_ONES = words("plus also and another finally lastly other last final third fourth fifth")
_INDEXES = (["#"], ["no", "."], ["id"], ["n"])
_PLACES = words("places locations sites spots modules scripts docs documents pages")
_JOINERS = words("and + & ; both × ·")
_OPENING = 4  # tokens before the name that an entry is about


def miscounted(block: Block, lead: Sentence) -> Iterator[Finding]:
    """Sure where the entries are plainly the things counted; a doubt where they only may be."""
    entries = Entries(block)
    actual = len(entries.heads)
    count = entries.counted_by(lead) if actual > 1 and not lead.is_question else None
    if count is None or not is_slip(count.value, actual):
        return
    if actual in _stated(lead) or count.value in entries.other_counts(count):
        return
    if actual > count.value:
        if entries.end_in_notes(count) or (entries.go_by_file(count) and not entries.are(count)):
            return
        unclear = entries.hold_a_subset(count) or not _ON_TOP.isdisjoint(lead.tokens)
    elif entries.could_hold(count) or _carries_on(block, lead):
        return
    else:
        unclear = False
    unclear = unclear or entries.repeat_a_file()
    # "In two places" and "two paths that differ" may be about something else than the entries.
    before, rest = lead.tokens[: count.start], leads.tail(lead.tokens, count)
    is_bare = not leads.governor_of(before) and (not rest or rest[0].startswith(("i'", "we'")))
    is_plain = is_bare or count.noun in POINTS or entries.are(count)
    rule, unit = ("table", "rows") if block.header else ("list", "items")
    fact = f"the {rule} below it has {actual} {unit}"
    yield from drift(rule, lead, fact, count.value, sure=is_plain and not unclear)


class Entries:
    """`heads` holds, for each entry, the tokens that say which thing it is.

    In a table, the heads are the first column but for an index, and `title` is its header.
    """

    def __init__(self, block: Block) -> None:
        self.block, self.columns = block, block.columns
        self.title: list[str] = []
        self.numbered = ordinal(block.items[0]) is not None
        self.heads = [] if block.header else [_head(line) for line in block.items]
        if self.columns:
            self.numbered = len(self.columns) > 1 and self.columns[0][0] in _INDEXES
            self.title, self.heads = self.columns[self.numbered]
        first_cells = self.columns[0][1] if self.columns else self.heads
        size = len(first_cells)
        while size and _is_summary(first_cells[size - 1]):
            size -= 1
        self.heads, self.items = self.heads[:size], block.items[:size]

    def counted_by(self, lead: Sentence) -> Count | None:
        """The count that they answer to: they are seen to be such things, or said to be."""
        count = next(filter(self.are, self.block.counts), None)
        if count is None:
            count, line = self.block.counts[0], lead.line
            introduces = self.numbered or line.kind == LineKind.HEADING or line.text[-1] != "."
            are_groups = any(title == ["count"] for title, _ in self.columns)
            said = introduces and leads.announces(lead.tokens, count, numbered=self.numbered)
            if not said or are_groups or not self._could_be(NAMED.get(count.noun)):
                return None
        return count if leads.may_announce(lead.tokens, count) else None

    def are(self, count: Count) -> bool:
        """Do the entries, or the header above them, name the very things that are counted?"""
        titles = [title for title, _ in self.columns] if count.noun in POINTS else [self.title]
        if any(title and same_noun(title[-1], count.noun) for title in titles):
            return True
        if all(head and same_noun(head[0], count.noun) for head in self.heads):
            return True
        named = sum(bool(names(head[:_OPENING], THINGS.get(count.noun))) for head in self.heads)
        return named == len(self.heads) or named > count.value

    def other_counts(self, count: Count) -> set[int]:
        """What a writer could have counted, other than the entries."""
        found = {ordinal(self.block.items[-1]) or 0}
        if count.noun == "files":
            found.add(len({name for head in self.heads for name in names(head, Thing.FILE)}))
        elif not self.numbered or same_noun("".join(self.title[-1:]), count.noun):
            found.add(len(set(map(tuple, self.heads))))
        if not self.numbered and not self.are(count):
            found.add(len(self.columns) - 1)  # a table with the things across the top
        for _, cells in self.columns[self.numbered :]:
            found.add(sum(digits(cell[0]) or 0 for cell in cells[: len(self.heads)] if cell))
        return found

    def hold_a_subset(self, count: Count) -> bool:
        """Are just so many of them alike in some column, or left once some are set apart?"""
        standing = sum(not any(s in item.raw.lower() for s in _SET_APART) for item in self.items)
        alike = (Counter(map(tuple, cells)).values() for _, cells in self.columns)
        by_file = sum(bool(names(head[:1], Thing.FILE)) for head in self.heads)
        return count.value in (standing, by_file) or any(count.value in sizes for sizes in alike)

    def repeat_a_file(self) -> bool:
        """Does one file head several entries? They are then not one for each thing."""
        files = [name for head in self.heads for name in set(names(head, Thing.FILE))]
        return not self.numbered and len(set(files)) < len(files)

    def end_in_notes(self, count: Count) -> bool:
        """Are the entries beyond the count worded as remarks, or unlike all those before?"""
        if any(not head or head[0] in _NOTES for head in self.heads[count.value :]):
            return True
        if self.numbered or all(names(head, THINGS.get(count.noun)) for head in self.heads):
            return False
        forms = list(map(_form, self.items))
        return len(set(forms[: count.value])) == 1 and forms[0] not in forms[count.value :]

    def could_hold(self, count: Count) -> bool:
        """Could these entries, which are too few, stand for as many things as were counted?"""
        size, lines = len(self.heads), self.block.lines
        if count.value - size > 1 and not (self.numbered or self.are(count)):
            return True
        inner = [x for x in lines if x.kind == LineKind.ITEM and x.indent > lines[0].indent + 1]
        if count.value in (len(inner), len(inner) + size - len({line.lead for line in inner})):
            return True
        files = (name for line in lines for name in names(_tokens(line), Thing.FILE))
        if count.noun == "files" and len(set(files)) >= count.value:
            return True
        texts = list(map(_tokens, self.items))
        if self.go_by_file(count) and any(_names_several(text) or "," in text for text in texts):
            return True
        return any(map(_names_several, self.heads)) or any(_sub_counts(t, count) for t in texts)

    def go_by_file(self, count: Count) -> bool:
        """Are these sorted by file, so that one may hold several things, or part of one?"""
        if self.numbered or count.noun in _PLACES or count.noun in NAMED:
            return False
        columns = [cells[: len(self.heads)] for _, cells in self.columns] or [self.heads]
        return any(all(names(cell[:_OPENING], Thing.FILE) for cell in cells) for cells in columns)

    def _could_be(self, thing: Thing | None) -> bool:
        """Could these be such things, though not given by hash or by a name like test_x?"""
        if thing == Thing.TEST:
            return all(len(head) == 1 and head[0][0] == "`" for head in self.heads)
        return thing is None or (self.numbered and thing != Thing.FILE)


def _stated(lead: Sentence) -> set[int]:
    """Each quantity on the leading line, and each sum of two neighbours."""
    stated = [
        value
        for tokens in (sentence.tokens for sentence in lead.line.sentences())
        for at, value in enumerate(map(number, tokens))
        if value is not None and (is_exact(tokens, at) or tokens[at - 1] == "+")
    ]
    return {*stated, *map(sum, zip(stated, stated[1:]))}


def _carries_on(block: Block, lead: Sentence) -> bool:
    """Could the rest of the things counted come after this list, as in "Also, ..."?"""
    line, is_titled = block.following, lead.line.kind == LineKind.HEADING
    if line is None:
        return False
    if line.kind == LineKind.HEADING:
        return is_titled and len(line.marker) > len(lead.line.marker)
    if line.kind != LineKind.TEXT:
        return line.kind in (LineKind.ITEM, LineKind.ROW) and line.indent >= block.items[0].indent
    said = (sentence.tokens for sentence in line.sentences())
    openings = (tokens[:3] if tokens[:1] in (["the"], ["one"]) else tokens[:1] for tokens in said)
    return (is_titled and line.ends_in_colon()) or not all(map(_LATER_ONES.isdisjoint, openings))


def _tokens(line: Line) -> list[str]:
    tokens = whole(line).tokens
    return tokens[2:] if line.kind != LineKind.ITEM and ordinal(line) else tokens


def _head(line: Line) -> list[str]:
    """An item up to its first dash, colon or full stop."""
    tokens = _tokens(line)
    for at, token in enumerate(tokens[1:], 1):
        ranged = token == "–" and tokens[at - 1][-1].isdigit()
        if (token in DASHES or token in (":", ".")) and not ranged:
            return tokens[:at]
    return tokens


def _is_summary(head: list[str]) -> bool:
    return not head or (len(head) < 4 and not _SUMMARIES.isdisjoint((head[0], head[-1])))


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
    globs = "*" in token or ("{" in token and "," in token) or token.endswith("/`")
    return ranged or globs or ("x" in token and token.strip("x").isdigit())


def _sub_counts(tokens: list[str], count: Count) -> bool:
    """Does this entry give its own count of such things, or a bare number in brackets?"""
    opens_with_one = (number("".join(tokens[:1])) or 0) > 1
    return opens_with_one or any(
        c.noun in ("", count.noun) or not count.noun for c in counts(tokens)
    )
