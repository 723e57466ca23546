"""A total against the figures in a list or table."""

from __future__ import annotations

from collections.abc import Iterator

from backcheck.checks.count_drift import leads, parts
from backcheck.checks.count_drift.blocks import whole
from backcheck.checks.count_drift.counts import (
    counts,
    digits,
    drift,
    is_reported,
    is_slip,
    numbers,
    same_noun,
)
from backcheck.core.model import Finding
from backcheck.core.patterns import words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.checks.count_drift.blocks import Block
    from backcheck.checks.count_drift.counts import Count
    from backcheck.prose.markdown import Sentence

_TOTALS = (["total"], ["totals"], ["grand", "total"])
# Figures that do not add, or whose rows may overlap.
_NOT_ADDED = words(
    """% percent rate ratio score coverage average avg mean median max peak p50 p95 p99 time
    duration ms m seconds min latency kb mb gb k unique distinct authors users"""
)
_NOTHING: tuple[list[str], ...] = ([], ["-"], ["—"], ["–"])


def misadded(block: Block) -> Iterator[Finding]:
    if block.has_total():
        yield from _total_row(block) if block.header else _total_item(block)
        yield from _total_below(block)
    elif block.counts and block.lead:
        yield from _breakdown(block, block.lead)


def _total_row(block: Block) -> Iterator[Finding]:
    """A column of whole numbers does not come to the figure in the table's total row."""
    columns = block.columns()
    labels = [cells for _, cells in columns[:2] if cells[-1] in _TOTALS]
    if not labels or any("total" in "".join(cell) for cell in labels[0][:-1]):
        return
    for title, cells in columns:
        *values, stated = _figures(title, cells) or [0]
        overlapping = "files" in title and sum(values) > stated  # a file can be in several rows
        if _misses(values, stated) and not overlapping:
            subject = f'the figures under "{" ".join(title)}"' if title else "the figures above it"
            evidence = parts.mismatch(subject, values, stated)
            yield drift("total", whole(block.items[-1]), evidence, parts.ADD_AGAIN)


def _total_below(block: Block) -> Iterator[Finding]:
    """A table's column of counts does not come to the "Total: 26 warnings" just below it."""
    line = block.following()
    if not block.header or line is None or "total" in block.items[-1].text.lower():
        return
    for sentence in line.sentences():
        tokens = sentence.tokens
        for count in counts(tokens)[:1] if tokens[:2] == ["total", ":"] else ():
            if count.start == 2 and len(numbers(tokens)) == 1 and not is_reported(sentence):
                yield from _column_total(block, sentence, count, "total", "the rows above it")


def _total_item(block: Block) -> Iterator[Finding]:
    """Items of the form "label: number" do not come to the last one, "Total: number"."""
    items = [whole(item).tokens for item in block.items]
    if items[-1][:2] != ["total", ":"] or any(item.count(":") != 1 for item in items):
        return
    amounts = [item[item.index(":") + 1 :] for item in items]
    *values, stated = [digits(amount[0]) or 0 if amount else 0 for amount in amounts]
    same_unit = all(len(amount) < 3 and amount[1:] == amounts[0][1:] for amount in amounts)
    added = all(_NOT_ADDED.isdisjoint(item) for item in items)
    if same_unit and added and all(values) and _misses(values, stated):
        evidence = parts.mismatch("the figures above it", values, stated)
        yield drift("total", whole(block.items[-1]), evidence, parts.ADD_AGAIN)


def _breakdown(block: Block, lead: Sentence) -> Iterator[Finding]:
    """The entries break down the count that introduces them, and do not come to it."""
    count = block.counts[0]
    if not leads.may_announce(lead.tokens, count):
        return
    if not block.header:
        if count.value != len(block.items) and block.items[0].text.lstrip("*")[:1].isdigit():
            items = [whole(item).tokens for item in block.items]
            yield from parts.misadded(lead, count, items)
        return
    if leads.announces(lead.tokens, count):
        yield from _column_total(block, lead, count, "parts", "the rows below it")


def _column_total(
    block: Block, sentence: Sentence, count: Count, rule: str, subject: str
) -> Iterator[Finding]:
    if count.value == len(block.items):
        return
    for title, cells in block.columns():
        if title == ["count"] or (len(title) == 1 and same_noun(title[0], count.noun)):
            values = _figures(title, cells)
            if _misses(values, count.value) and sum(values) not in numbers(sentence.tokens):
                evidence = parts.mismatch(subject, values, count.value)
                yield drift(rule, sentence, evidence, parts.ADD_AGAIN)


def _figures(title: list[str], cells: list[list[str]]) -> list[int]:
    """A column's numbers, if each cell has one whole number and all are of one thing."""
    amounts = [["0"] if cell in _NOTHING else leads.without_asides(cell) for cell in cells]
    values = [digits(amount[0]) if 0 < len(amount) < 3 else None for amount in amounts]
    units = {amount[1].rstrip("s") for amount in amounts if len(amount) > 1}
    plain = len(units) < 2 and all(unit.isalpha() for unit in units)
    if None in values or not plain or not _NOT_ADDED.isdisjoint([*title, *units]):
        return []
    return [value or 0 for value in values]


def _misses(values: list[int], stated: int) -> bool:
    return len(values) > 1 and stated > max(values) and is_slip(stated, sum(values))
