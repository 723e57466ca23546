"""A count above a list or table whose entries are alike, and plainly the things counted."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from backcheck.checks.count_drift.blocks import Block, blocks, ordinal, whole
from backcheck.checks.count_drift.counts import (
    DASHES,
    NAMED,
    POINTS,
    THINGS,
    Count,
    Thing,
    announces,
    counts,
    drift,
    is_exact,
    is_slip,
    may_announce,
    names,
    same_noun,
)
from backcheck.core.model import Finding
from backcheck.core.patterns import words
from backcheck.prose.markdown import Line, LineKind, Message, Sentence
from backcheck.prose.numbers import digits, number

_SUMMARIES = words("total totals subtotal sum average avg mean overall net delta difference")
# A remark adds to the entries, sums them up, or speaks of all that is not among them.
_OPENS_A_REMARK = words(
    """( … . note nb also plus and or both neither all each none no nothing otherwise everything
    minor nit extra left kept ran verified"""
)
_IN_A_REMARK = words("else rest untouched pass passes passing green")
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


def findings(message: Message) -> Iterator[Finding]:
    for block in blocks(message):
        if block.lead and block.counts and all(c.value != len(block.items) for c in block.counts):
            yield from _miscounted(Entries(block), block.lead)


def _miscounted(entries: Entries, lead: Sentence) -> Iterator[Finding]:
    actual = len(entries.heads)
    count = _count_of(entries, lead) if actual > 1 else None
    if count is None or not is_slip(count.value, actual):
        return
    if actual in _stated(lead) or count.value in _other_counts(entries, count):
        return
    explains = _may_have_extras if actual > count.value else _may_stand_for_more
    if not (explains(entries, count, lead) or _go_by_file(entries, count)):
        rule, unit = ("table", "rows") if entries.columns else ("list", "items")
        yield from drift(rule, lead, f"the {rule} below it has {actual} {unit}, not {count.value}")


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

    def are(self, count: Count) -> bool:
        """Do the entries, or the header above them, name the very things that are counted?"""
        if self.title and same_noun(self.title[-1], count.noun):
            return True
        if all(head and same_noun(head[0], count.noun) for head in self.heads):
            return True
        named = sum(bool(names(head[:_OPENING], THINGS.get(count.noun))) for head in self.heads)
        return named == len(self.heads) or named > count.value


def _count_of(entries: Entries, lead: Sentence) -> Count | None:
    """The count that they answer to: they are seen to be such things, or said to be."""
    first = entries.block.counts[0]
    count = next(filter(entries.are, entries.block.counts), None)
    if count is None and _announces(lead, first, entries):
        count = first
    return count if count and may_announce(lead.tokens, count) else None


def _announces(lead: Sentence, count: Count, entries: Entries) -> bool:
    """Files, commits and tests have names, so no wording makes nameless entries into them."""
    introduces = entries.numbered or lead.line.kind == LineKind.HEADING or lead.line.text[-1] != "."
    is_said = introduces and announces(lead.tokens, count, numbered=entries.numbered)
    return is_said and count.noun not in NAMED


def _other_counts(entries: Entries, count: Count) -> set[int]:
    """What else could have been counted: the last number, distinct entries, columns, figures."""
    found = {ordinal(entries.items[-1]) or 0, len(set(map(tuple, entries.heads)))}
    if not (entries.numbered or entries.are(count)):
        found.add(len(entries.columns) - 1)
    for _, cells in entries.columns[entries.numbered :]:
        found.add(sum(digits(cell[0]) or 0 for cell in cells[: len(entries.heads)] if cell))
    return found


def _go_by_file(entries: Entries, count: Count) -> bool:
    """Are they sorted by file, so that one may hold several things, or part of one?"""
    files = [name for head in entries.heads for name in set(names(head, Thing.FILE))]
    if count.noun == "files":
        return len(set(files)) < len(files)
    if entries.numbered or count.noun in _PLACES or entries.are(count):
        return False
    return any(names(head[:1], Thing.FILE) for head in entries.heads)


def _may_have_extras(entries: Entries, count: Count, lead: Sentence) -> bool:
    """Of too many entries, could some be other than the things counted?"""
    if not _ON_TOP.isdisjoint(lead.tokens):
        return True
    # A table also shows what was looked at and found in order.
    if entries.columns and not (entries.numbered or entries.are(count)):
        return True
    if any(count.value in Counter(map(tuple, cells)).values() for _, cells in entries.columns):
        return True
    standing = [x for x in entries.items if not any(s in x.raw.lower() for s in _SET_APART)]
    if len(standing) == count.value or any(map(_is_remark, entries.heads[count.value :])):
        return True
    forms = list(map(_form, entries.items))
    return not set(forms[count.value :]) <= set(forms[: count.value])


def _may_stand_for_more(entries: Entries, count: Count, lead: Sentence) -> bool:
    """Of too few entries, could one hold several things, or could the rest come after them?"""
    lines = entries.block.lines
    if count.value - len(entries.heads) > 1 and not (entries.numbered or entries.are(count)):
        return True
    if any(x.kind == LineKind.ITEM and x.indent > lines[0].indent + 1 for x in lines):
        return True
    named = {name for line in lines for name in names(_tokens(line), THINGS.get(count.noun))}
    if len(named) >= count.value or any(map(_names_several, entries.heads)):
        return True
    texts = list(map(_tokens, entries.items))
    # A row sums up an area, so whatever it lists could be several fixes or findings.
    if entries.columns and count.noun in POINTS and any("," in x or "and" in x for x in texts):
        return True
    return any(_sub_counts(text, count) for text in texts) or _carries_on(entries.block, lead)


def _is_remark(head: list[str]) -> bool:
    return not head or head[0] in _OPENS_A_REMARK or not _IN_A_REMARK.isdisjoint(head)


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
    if line.raw.lstrip("*")[:1].isdigit():  # the numbering goes on, as in "3 & 4. Declined"
        return True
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
    """How an entry opens: whether in bold, and with a capital, a word, a number or a mark."""
    text = line.raw.lstrip("| ")
    first = text.lstrip("*")[:1]
    kinds = {"A": first.isupper() or first == "`", "a": first.isalpha(), "0": first.isdigit()}
    return text.startswith("**"), next((kind for kind in kinds if kinds[kind]), first)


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
