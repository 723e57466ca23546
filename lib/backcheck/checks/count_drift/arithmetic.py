"""Figures that do not work out: a fraction, a percentage, a sum, a total and a tally."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from backcheck.checks.count_drift import VERDICTS, has_verdicts
from backcheck.checks.count_drift.blocks import Block, blocks, whole
from backcheck.checks.count_drift.counts import (
    MEASURES,
    added,
    drift,
    is_exact,
    is_slip,
    without_asides,
)
from backcheck.core import limits
from backcheck.core.model import Finding
from backcheck.core.patterns import words
from backcheck.core.quoting import quoted
from backcheck.prose.markdown import LineKind, Message, Sentence
from backcheck.prose.numbers import digits

_OPERATORS = words("- − – × x / ÷ ^ ~ ≈ $ # % + =")
_NOT_A_LEVEL = _OPERATORS | words("by up down about around roughly nearly over under > <")
_LONGEST_LABEL = 3  # words beside a number
# An allowance, unlike a whole, can be overrun.
_ALLOWANCES = words(
    """allowed allotted available budget budgeted cap capacity estimated exceeded exceeds expected
    free included licensed limit max maximum minimum needed over permitted planned quota required
    requested target use used uses using"""
)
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


def findings(message: Message) -> Iterator[Finding]:
    for sentence in message.sentences:
        yield from _miscalculated(sentence)
    found = list(blocks(message))
    for block in found:
        if "total" in block.items[-1].text.lower():
            yield from _misadded(block)
    if has_verdicts(item.text.lower() for block in found for item in block.items):
        yield from _mistallied(message, found)


def _miscalculated(sentence: Sentence) -> Iterator[Finding]:
    tokens = sentence.tokens if any(sign in sentence.text for sign in _RULES) else []
    for at, token in enumerate(tokens if len(tokens) <= limits.SENTENCE_TOKENS else ()):
        if token in _RULES and at and (evidence := _RULES[token][1](tokens, at)):
            yield from drift(_RULES[token][0], sentence, evidence)


def _part_of(tokens: list[str], at: int) -> str:
    """A part is larger than its whole, as in "5 of 3 modules"."""
    start = at - 2 if at > 1 and tokens[at - 1] == "out" else at - 1
    size, after, *_ = *(token for token in tokens[at + 1 : at + 4] if token != "the"), ".", "."
    part, total = digits(tokens[start]), digits(size)
    if not (part and total and part > total and is_exact(tokens, start)):
        return ""
    counts_things = after == "." or (after.isalpha() and not _has_unit([after]))
    if not counts_things or not _ALLOWANCES.isdisjoint(tokens):
        return ""
    return f"{part} is more than the {total} that it is part of"


def _percent(tokens: list[str], at: int) -> str:
    """A percentage that restates a fraction is more than a rounding away from it."""
    whole_part, _, decimals = tokens[at - 1].partition(".")
    fraction = _fraction_before(tokens, at) or _fraction_after(tokens, at)
    stated = digits((whole_part + decimals).lstrip("0") or "0")
    if fraction is None or stated is None or len(decimals) > 6:
        return ""
    part, size = fraction
    if not 0 < part < size or stated > 100 * 10 ** len(decimals):
        return ""
    scale = 100 * 10 ** len(decimals)
    if any(abs(share * scale - stated * size) < size for share in (part, size - part)):
        return ""
    actual = f"{100 * part / size:.{max(1, len(decimals))}f}".removesuffix(".0")
    return f"{part} of {size} is {actual}%, not {tokens[at - 1]}%"


def _fraction_before(tokens: list[str], at: int) -> tuple[int, int] | None:
    """As in "18/24 files (75%)" and "18/24 = 75%"."""
    opener, closer = tokens[max(0, at - 2)], tokens[at + 1 : at + 2]
    if at < 3 or not (opener == "=" or (opener == "(" and closer == [")"])):
        return None
    end = at - 2
    while at - 2 - end < 2 and end > 1 and tokens[end - 1].isalpha():
        end -= 1
    for start in range(max(0, end - 4), end):
        fraction = _fraction(tokens[start:end])
        if fraction and not (start and tokens[start - 1] in _OPERATORS - {"-", "="}):
            return fraction
    return None


def _fraction_after(tokens: list[str], at: int) -> tuple[int, int] | None:
    """As in "75% (18/24)" and "75% (18/24 files)"."""
    ahead = tokens[at + 1 : at + 7]
    if ahead[:1] != ["("] or ")" not in ahead or not _NOT_A_LEVEL.isdisjoint(tokens[: at - 1][-1:]):
        return None
    inside = ahead[1 : ahead.index(")")]
    return _fraction(inside[:-1] if inside and inside[-1].isalpha() else inside)


def _fraction(tokens: list[str]) -> tuple[int, int] | None:
    if len(tokens) == 1:
        tokens = list(tokens[0].partition("/"))
    if tokens[1:-1] not in (["/"], ["of"], ["out", "of"]):
        return None
    part, size = digits(tokens[0]), digits(tokens[-1])
    return None if part is None or size is None else (part, size)


def _sum(tokens: list[str], at: int) -> str:
    """Whole numbers joined by plus signs do not come to what follows the equals sign."""
    after = tokens[at + 1 : at + 6]
    stated = digits(after[0]) if after else None
    if stated is None or not _OPERATORS.isdisjoint(after[1:]) or _has_unit(after[:2]):
        return ""
    terms = _terms(tokens[:at])
    if len(terms) < 2 or stated <= max(terms) or not is_slip(stated, sum(terms)):
        return ""
    return f"{' + '.join(map(str, terms))} is {sum(terms)}, not {stated}"


def _terms(tokens: list[str]) -> list[int]:
    """The terms of the sum that ends these tokens, or none if any of it is in doubt."""
    terms: list[int] = []
    end = len(tokens)
    while True:
        near = range(end - 1, max(-1, end - 2 - _LONGEST_LABEL), -1)
        at = next((index for index in near if not _is_word(tokens[index])), None)
        value = None if at is None else digits(tokens[at])
        if at is None or value is None or _has_unit(tokens[at:end]):
            return []
        terms.insert(0, value)
        if tokens[at - 1 : at] != ["+"]:
            earlier = tokens[max(0, at - 1 - _LONGEST_LABEL) : at]
            continued = not _OPERATORS.isdisjoint(earlier)
            return terms if is_exact(tokens, at) and not continued else []
        end = at - 1


def _is_word(token: str) -> bool:
    return token[0] == "`" or token.replace("-", "").isalpha()


def _has_unit(tokens: list[str]) -> bool:
    return any(token.rstrip("s") + "s" in MEASURES - {"lines"} for token in tokens)


def _misadded(block: Block) -> Iterator[Finding]:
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
            fact = added(f"the figures {place}", values, stated)
            yield from drift("total", whole(block.items[-1]), fact)


def _figures(title: list[str], cells: list[list[str]]) -> list[int]:
    """A column's numbers, if each cell has one whole number or none, and all are of one thing."""
    amounts = [without_asides(c) if "".join(c) not in "-—–" else ["0"] for c in cells]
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


def _mistallied(message: Message, found: list[Block]) -> Iterator[Finding]:
    """A tally accounts for exactly the rows that have verdicts, but splits them differently."""
    results = [(block, marks) for block in found for marks in _verdicts(block)]
    sentences = (s for s in message.sentences if results and s.line.kind != LineKind.ROW)
    tallies = ((s, *_tally(s.tokens)) for s in sentences if _ANOTHER_TIME.isdisjoint(s.tokens))
    for sentence, tally, size in islice((one for one in tallies if one[1]), _MOST_TALLIES):
        # "4/5 pass" is said of many things, so it is held only to the rows that it touches.
        counted = [marks for block, marks in results if len(tally) > 1 or _beside(block, sentence)]
        if fact := _other_split(tally, size, counted):
            yield from drift("roll-up", sentence, fact)


def _other_split(tally: dict[str, int], size: int, results: list[Counter[str]]) -> str:
    """How the results of that size are split, unless some of them bear the tally out."""
    named = tally.keys() if len(tally) > 1 else {"passed", "failed"}
    fitting = [marks for marks in results if sum(marks.values()) == size and marks.keys() <= named]
    wrong = [[label for label in tally if marks[label] != tally[label]] for marks in fitting]
    if not (wrong and all(wrong)):
        return ""
    label = wrong[0][0]
    return f"the {size} results listed show {fitting[0][label]} {label}, not {tally[label]}"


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


_RULES = {"of": ("fraction", _part_of), "%": ("percent", _percent), "=": ("sum", _sum)}
