"""The count-drift check: a number that the message's own list, table or arithmetic contradicts."""

from __future__ import annotations

from collections.abc import Iterator

from backcheck.core.model import Finding
from backcheck.evidence import Evidence
from backcheck.prose.numbers import NUMBER_WORDS
from backcheck.prose.statements import Statements

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.prose.markdown import Message

RULES = ("list", "table", "inline", "parts", "total", "roll-up", "percent", "n-of-m", "sum")

_COUNT_WORDS = frozenset(NUMBER_WORDS[2:])
_LIST_MARKS = (":", "(", "—", " – ", " - ")
_DIGITS_AS_ZERO = bytes.maketrans(b"123456789", b"0" * 9)


def cued(lowered: str) -> bool:
    """Is there a number, and anything to hold it against?"""
    against = (
        sum(map(_could_be_entry, lowered.split("\n"))) > 1
        or "%" in lowered
        or "=" in lowered
        or "total" in lowered
        or any(rest[:1].isdigit() for rest in _bare(lowered).split("of")[1:])
        or _enumerates(lowered)
    )
    return against and _has_number(lowered)


def check(said: Statements, evidence: Evidence) -> list[Finding]:
    """Each statement is reported once, by the first rule that faults it."""
    if not cued(said.lowered):
        return []
    message = said.message
    findings: dict[str, Finding] = {}
    for finding in (*_across_lines(message), *_within_sentences(message)):
        findings.setdefault(finding.quote, finding)
    return list(findings.values())


def _across_lines(message: Message) -> Iterator[Finding]:
    if len(message.lines) < 3:
        return
    from backcheck.checks.count_drift.blocks import blocks

    found = list(blocks(message))
    for block in found:
        if block.lead and block.counts:
            from backcheck.checks.count_drift import lists

            yield from lists.miscounted(block, block.lead)
        if block.counts or block.has_total():
            from backcheck.checks.count_drift import totals

            yield from totals.misadded(block)
    marked = [block for block in found if block.header or not block.items[0].text[0].isascii()]
    if marked:
        from backcheck.checks.count_drift import rollups

        yield from rollups.mistallied(message, marked)


def _within_sentences(message: Message) -> Iterator[Finding]:
    digits = _bare(message.raw).encode(errors="replace").lower().translate(_DIGITS_AS_ZERO)
    if b"0%" in digits or b"=0" in digits or b"0of0" in digits or b"0outof0" in digits:
        from backcheck.checks.count_drift import arithmetic

        yield from arithmetic.miscalculated(message)
    for line in message.lines:
        for sentence in line.sentences() if _enumerates(line.text) else ():
            if _enumerates(sentence.text) and _counts_first(sentence.text):
                from backcheck.checks.count_drift import inline

                yield from inline.miscounted(sentence)
    if b"0total" in digits or b"outof0" in digits:
        from backcheck.checks.count_drift import parts

        yield from parts.missummed(message)


def _has_number(lowered: str) -> bool:
    if any(digit in lowered for digit in "0123456789"):
        return True
    around = (lowered.split(word) for word in _COUNT_WORDS if word in lowered)
    return any(
        not (before[-1:].isalpha() or after[:1].isalpha())  # not the "ten" of "written"
        for pieces in around
        for before, after in zip(pieces, pieces[1:])
    )


def _could_be_entry(line: str) -> bool:
    first = line.lstrip()[:1]
    return first.isdigit() or first in ("-", "*", "+", "•", "|", "#")


def _enumerates(text: str) -> bool:
    return (", " in text or " + " in text or " and " in text or "·" in text) and any(
        mark in text for mark in _LIST_MARKS
    )


def _counts_first(text: str) -> bool:
    """Is there a number before the last mark that could open a list?"""
    lead = text[: max(map(text.rfind, _LIST_MARKS))].lower()
    said = lead.replace("*", " ").replace("(", " ").replace(")", " ").replace(",", "").split()
    return any(map(str.isdigit, said)) or not _COUNT_WORDS.isdisjoint(said)


def _bare(text: str) -> str:
    return text.replace(" ", "").replace("*", "")
