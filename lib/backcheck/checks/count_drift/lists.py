"""A stated count against the list or table that it introduces."""

from __future__ import annotations

from collections.abc import Iterator

from backcheck.checks.count_drift import leads
from backcheck.checks.count_drift.counts import drift, is_exact, is_slip, number
from backcheck.checks.count_drift.entries import Entries
from backcheck.checks.count_drift.names import NAMED
from backcheck.core.model import Finding
from backcheck.core.patterns import words
from backcheck.prose.markdown import HEADING, ITEM, ROW, TEXT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.checks.count_drift.blocks import Block
    from backcheck.checks.count_drift.counts import Count
    from backcheck.prose.markdown import Sentence

_ON_TOP = words("other more additional plus extra")
_ADDS = words("plus also and another finally lastly")
_LATER_ONES = words(
    "other more remaining rest last final third fourth fifth sixth seventh eighth ninth tenth"
)


def miscounted(block: Block, lead: Sentence) -> Iterator[Finding]:
    """The count and the entries differ slightly, and no way of reading them makes them agree."""
    if lead.is_question or any(count.value == len(block.items) for count in block.counts):
        return
    entries = Entries(block)
    actual = len(entries.heads)
    count = _count_of(entries, lead, block.counts) if actual > 1 else None
    if count is None or not is_slip(count.value, actual):
        return
    if actual in _stated(lead) or count.value in entries.other_counts(count):
        return
    if actual > count.value:
        partial = not _ON_TOP.isdisjoint(lead.tokens)  # shown beside the things that it adds to
        spread = entries.go_by_file(count) and not entries.are(count)
        excused = partial or spread or entries.ends_in_notes(count)
    else:
        excused = entries.could_hold(count) or _carries_on(block, lead)
    if not excused:
        rule, unit = ("table", "rows") if block.header else ("list", "items")
        evidence = f"the {rule} below it has {actual} {unit}, not {count.value}"
        yield drift(rule, lead, evidence, f"Count again, then correct the number or the {rule}.")


def _count_of(entries: Entries, lead: Sentence, counts: list[Count]) -> Count | None:
    """The count that the entries answer to: they are seen to be such things, or said to be."""
    tokens, line = lead.tokens, lead.line
    count = next(filter(entries.are, counts), None)
    if count is None:
        count = counts[0]
        introduces = entries.numbered or line.kind == HEADING or not line.text.endswith(".")
        said = introduces and leads.announces(tokens, count, numbered=entries.numbered)
        if (
            not said
            or entries.are_groups()
            or (count.noun in NAMED and not entries.could_be_named(count))
        ):
            return None
    return count if leads.may_announce(tokens, count) else None


def _stated(lead: Sentence) -> set[int]:
    """Each quantity on the leading line, and each sum of two neighbours."""
    stated = [
        value
        for sentence in lead.line.sentences()
        for at, value in enumerate(map(number, sentence.tokens))
        if value is not None and (is_exact(sentence.tokens, at) or sentence.tokens[at - 1] == "+")
    ]
    return {*stated, *map(sum, zip(stated, stated[1:]))}


def _carries_on(block: Block, lead: Sentence) -> bool:
    """Could the rest of the things counted come after this list?"""
    line, above = block.following(), lead.line
    if line is None:
        return False
    if line.kind == HEADING:
        return above.kind == HEADING and len(line.marker) > len(above.marker)
    if line.kind != TEXT:
        return line.kind in (ITEM, ROW) and line.indent >= block.items[0].indent
    if above.kind == HEADING and line.ends_in_colon():
        return True
    return any(_adds_one(sentence.tokens) for sentence in line.sentences())


def _adds_one(tokens: list[str]) -> bool:
    """Does this go on like "Also, ...", "Third, ..." or "The other one ..."?"""
    if not _ADDS.isdisjoint(tokens[:1]):
        return True
    opening = tokens[:3] if tokens[0] in ("the", "a", "one", "(") else tokens[:1]
    return not _LATER_ONES.isdisjoint(opening) and opening != ["remaining"]
