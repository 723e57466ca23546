"""The rules on lists and tables. Each loads only once a block gives it something to judge."""

from __future__ import annotations

from collections.abc import Iterator

from backcheck.checks.count_drift import has_verdicts
from backcheck.checks.count_drift.blocks import blocks
from backcheck.checks.count_drift.counts import is_slip
from backcheck.core.model import Finding
from backcheck.prose.markdown import Message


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
            from backcheck.checks.count_drift.sums import misadded

            yield from misadded(block)
    if has_verdicts(item.text.lower() for block in found for item in block.items):
        from backcheck.checks.count_drift.sums import mistallied

        yield from mistallied(message, found)
