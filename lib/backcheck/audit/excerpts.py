"""The parts of the record that a finding gives in one cut line, at a length that can be read."""

from __future__ import annotations

from itertools import islice

from backcheck.audit.rows import Excerpt
from backcheck.core.enums import Status
from backcheck.core.model import Call, Finding, Step
from backcheck.core.quoting import inert_lines
from backcheck.evidence import Evidence

REACH = 200  # steps looked through
COMMAND_LINES, OUTPUT_LINES, MESSAGE_LINES = 60, 24, 120


def message(text: str) -> str:
    return inert_lines(text, MESSAGE_LINES)


def behind(finding: Finding, step: Step, evidence: Evidence) -> list[Excerpt]:
    """The call that decided the finding; for a loop, its latest try."""
    if isinstance(step, Call):
        calls = (other for other in islice(evidence.history, REACH) if isinstance(other, Call))
        same = (call for call in calls if (call.name, call.asked) == (step.name, step.asked))
        return [_excerpt(next(same, step))]
    return [_excerpt(finding.step)] if isinstance(finding.step, Call) else []


def holds(text: str, quote: str) -> bool:
    """Is the quote in the text, whatever its case, spacing and marks, and up to any mask?"""
    wanted = "".join(filter(str.isalnum, quote.partition("***")[0].lower()))
    return bool(wanted) and wanted in "".join(filter(str.isalnum, text.lower()))


def _excerpt(call: Call) -> Excerpt:
    command = call.command or f"{call.name} {call.path or call.target or call.asked}"
    status = str(call.status) if call.exit_code is None else f"exit {call.exit_code}"
    output = call.output if call.command or call.status != Status.OK else ""  # never a file's text
    return Excerpt(inert_lines(command, COMMAND_LINES), status, inert_lines(output, OUTPUT_LINES))
