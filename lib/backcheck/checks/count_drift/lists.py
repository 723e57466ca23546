"""The rules on lists and tables. Each loads only once a block gives it something to judge."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from backcheck.checks.count_drift import VERDICTS, has_verdicts, leads
from backcheck.checks.count_drift.blocks import Block, blocks, whole
from backcheck.checks.count_drift.counts import added, drift, is_slip
from backcheck.core.model import Finding
from backcheck.core.patterns import words
from backcheck.core.quoting import quoted
from backcheck.prose.markdown import LineKind, Message, Sentence
from backcheck.prose.numbers import digits

_TOTALS = (["total"], ["totals"], ["grand", "total"])
# Figures that do not add, or whose rows may overlap.
_NOT_ADDED = words(
    """% percent rate ratio score coverage average avg mean median max peak p50 p95 p99 time
    duration ms m seconds min latency kb mb gb k unique distinct authors users"""
)
_MOST_TALLIES = 20  # each is held against every table
_ANOTHER_TIME = words(
    "before previously earlier was were originally initially baseline last now after rerun retry"
)


def misadded(block: Block) -> Iterator[Finding]:
    """A total in the last entry. A list of "label: number" is read as a table."""
    columns, items = block.columns, [whole(item).tokens for item in block.items]
    if not block.header and all(item.count(":") == 1 for item in items):
        labels = [item[: item.index(":")] for item in items]
        amounts = [item[item.index(":") + 1 :] for item in items]
        columns = [([], labels), ([], amounts)] if all(map(_NOT_ADDED.isdisjoint, labels)) else []
    totalled = [cells for _, cells in columns[:2] if cells[-1] in _TOTALS]
    if not totalled or any("total" in "".join(cell) for cell in totalled[0][:-1]):
        return
    for title, cells in columns:
        *values, stated = _figures(title, cells) or [0]
        overlapping = "files" in title and sum(values) > stated  # a file can be in several rows
        if _misses(values, stated) and not overlapping:
            place = f"under {quoted(' '.join(title), 40)}" if title else "above it"
            fact = added(f"the figures {place}", values)
            yield from drift("total", whole(block.items[-1]), fact, stated)


def _figures(title: list[str], cells: list[list[str]]) -> list[int]:
    """A column's numbers, if each cell has one whole number or none, and all are of one thing."""
    amounts = [leads.without_asides(c) if "".join(c) not in "-—–" else ["0"] for c in cells]
    values = [digits(amount[0]) if 0 < len(amount) < 3 else None for amount in amounts]
    units = {amount[1].rstrip("s") for amount in amounts if len(amount) > 1}
    plain = len(units) < 2 and all(unit.isalpha() for unit in units)
    if None in values or not plain or not _NOT_ADDED.isdisjoint([*title, *units]):
        return []
    return [value or 0 for value in values]


def _misses(values: list[int], stated: int) -> bool:
    is_rounded = stated % 100 == 0 and 100 * abs(stated - sum(values)) <= stated and stated > 999
    is_whole = len(values) > 1 and stated > max(values)
    return is_whole and is_slip(stated, sum(values)) and not is_rounded


def mistallied(message: Message, blocks: list[Block]) -> Iterator[Finding]:
    """A tally accounts for exactly the rows that have verdicts, but splits them differently."""
    results = [(block, marks) for block in blocks for marks in _verdicts(block)]
    sentences = (s for s in message.sentences if results and s.line.kind != LineKind.ROW)
    tallies = ((s, *_tally(s.tokens)) for s in sentences if _ANOTHER_TIME.isdisjoint(s.tokens))
    for sentence, tally, size in islice((found for found in tallies if found[1]), _MOST_TALLIES):
        # "4/5 pass" is said of many things, so it is held only to the rows that it touches.
        counted = [marks for block, marks in results if len(tally) > 1 or _beside(block, sentence)]
        named = tally.keys() if len(tally) > 1 else {"passed", "failed"}
        fitting = [m for m in counted if sum(m.values()) == size and m.keys() <= named]
        wrong = [[label for label in tally if marks[label] != tally[label]] for marks in fitting]
        if wrong and all(wrong):
            label = wrong[0][0]
            fact = f"the {size} results listed show {fitting[0][label]} {label}"
            yield from drift("roll-up", sentence, fact, tally[label])


def _tally(tokens: list[str]) -> tuple[dict[str, int], int]:
    """How many have each verdict, and how many there are in all."""
    pairs: list[tuple[str, int]] = []
    padded = ["", "", "", *tokens, "", ""]
    for at, verdict in enumerate(map(VERDICTS.get, tokens), 3):
        if verdict:
            before = padded[at - 3 : at]
            part, _, size = before if before[1] == "of" else before[2].partition("/")
            some, total = digits(part), digits(size)
            if some is not None and total and verdict == "passed":
                return {verdict: some}, total
            if some is None and padded[at + 1] == ":":
                some = digits(padded[at + 2])
            if some is not None and not size:
                pairs.append((verdict, some))
    tally = dict(pairs)
    return (tally, sum(tally.values())) if len(tally) == len(pairs) > 1 else ({}, 0)


def _verdicts(block: Block) -> Iterator[Counter[str]]:
    """Each column, or list, in which every entry opens with a verdict."""
    columns = [cells for _, cells in block.columns]
    for cells in columns or [[[item.text[:1]] for item in block.items]]:
        # A word says more than the sign before it: "✅ skipped".
        found = [[VERDICTS[word] for word in cell[:2] if word in VERDICTS] for cell in cells]
        if all(found):
            yield Counter(verdicts[-1] for verdicts in found)


def _beside(block: Block, sentence: Sentence) -> bool:
    return sentence.line in (block.following, block.lead and block.lead.line)


def findings(message: Message) -> Iterator[Finding]:
    found = list(blocks(message))
    for block in found:
        size = len(block.items)
        lead = block.lead if all(count.value != size for count in block.counts) else None
        # Up to two rows at the end may be totals.
        if lead and any(is_slip(c.value, size - n) for c in block.counts for n in range(3)):
            from backcheck.checks.count_drift.entries import miscounted

            yield from miscounted(block, lead)
        if "total" in block.items[-1].text.lower():
            yield from misadded(block)
    if has_verdicts(item.text.lower() for block in found for item in block.items):
        yield from mistallied(message, found)
