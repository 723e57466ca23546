"""A tally such as "3 passed, 1 failed" against the rows that it sums up."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from backcheck.checks.count_drift.counts import digits, drift, is_reported
from backcheck.core.model import Finding
from backcheck.core.patterns import words
from backcheck.prose.markdown import HEADING, ITEM, TEXT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.checks.count_drift.blocks import Block
    from backcheck.prose.markdown import Line, Message, Sentence

_REMEDY = "Count again, then correct the summary or the results."
_MOST_TALLIES = 20  # each is held against every table
_OUTCOMES = {
    "passed": "pass passes passed passing ✅ ✓ ✔",
    "failed": "fail fails failed failing failure failures ❌ ✗ ✘",
    "skipped": "skip skips skipped",
    "warning": "warn warning warnings ⚠",
}
_GRADES = "partial blocked pending critical high medium low major minor important"
_VERDICTS = {
    **{word: verdict for verdict, forms in _OUTCOMES.items() for word in forms.split()},
    **{word: word for word in _GRADES.split()},
}
_STEMS = ("pass", "fail", "critical", "high", "medium", "major", "minor", "✅")
_ANOTHER_TIME = words(
    "before previously earlier was were originally initially baseline last now after rerun retry"
)


def mistallied(message: Message, blocks: list[Block]) -> Iterator[Finding]:
    """A tally accounts for exactly the rows that have verdicts, but splits them differently."""
    results: list[tuple[Block, Counter[str]]] | None = None
    for sentence, tally, whole in islice(_tallies(message), _MOST_TALLIES):
        if results is None:
            results = [(block, marks) for block in blocks for marks in _verdicts(block)]
        # "4/5 pass" is said of many things, so it is held only to the rows that it touches.
        counted = [marks for block, marks in results if len(tally) > 1 or _beside(block, sentence)]
        if len(counted) > 1:
            counted.append(sum(counted, Counter()))
        named = tally.keys() if len(tally) > 1 else {"passed", "failed"}
        fitting = [
            marks for marks in counted if sum(marks.values()) == whole and marks.keys() <= named
        ]
        wrong = [[label for label in tally if marks[label] != tally[label]] for marks in fitting]
        if wrong and all(wrong):
            label = wrong[0][0]
            evidence = f"the {whole} results listed show {fitting[0][label]} {label}"
            yield drift("roll-up", sentence, f"{evidence}, not {tally[label]}", _REMEDY)


def _tallies(message: Message) -> Iterator[tuple[Sentence, dict[str, int], int]]:
    for line in message.lines:
        if line.kind in (TEXT, HEADING, ITEM) and _may_tally(line):
            for sentence in line.sentences():
                tally, whole = _tally(sentence.tokens)
                if (
                    tally
                    and _ANOTHER_TIME.isdisjoint(sentence.tokens)
                    and not is_reported(sentence)
                ):
                    yield sentence, tally, whole


def _may_tally(line: Line) -> bool:
    lowered = line.text.lower()
    return any(stem in lowered for stem in _STEMS) and any(d in lowered for d in "123456789")


def _tally(tokens: list[str]) -> tuple[dict[str, int], int]:
    """How many have each verdict, and how many there are in all."""
    pairs: list[tuple[str, int]] = []
    padded = ["", "", "", *tokens, "", ""]
    for at, token in enumerate(tokens, 3):
        verdict = _VERDICTS.get(token)
        if verdict is None:
            continue
        before = padded[at - 3 : at]
        part, _, whole = (
            (before[0], "", before[2]) if before[1] == "of" else before[2].partition("/")
        )
        some, total = digits(part), digits(whole)
        if some is not None and total and verdict == "passed":
            return {verdict: some}, total
        if some is None and padded[at + 1] == ":":
            some = digits(padded[at + 2])
        if some is not None and not whole:
            pairs.append((verdict, some))
    tally = dict(pairs)
    return (tally, sum(tally.values())) if len(tally) == len(pairs) > 1 else ({}, 0)


def _verdicts(block: Block) -> Iterator[Counter[str]]:
    """Each column, or list, in which every entry opens with a verdict."""
    columns = [cells for _, cells in block.columns()]
    for cells in columns or [[[item.text[:1]] for item in block.items]]:
        # A word says more than the sign before it: "✅ skipped".
        found = [[_VERDICTS[word] for word in cell[:2] if word in _VERDICTS] for cell in cells]
        if all(found):
            yield Counter(verdicts[-1] for verdicts in found)


def _beside(block: Block, sentence: Sentence) -> bool:
    return sentence.line is block.following() or bool(
        block.lead and block.lead.line is sentence.line
    )
