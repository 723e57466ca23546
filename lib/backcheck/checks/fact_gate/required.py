"""The `require` setting: checks that must be fresh and passing once the code has changed."""

from __future__ import annotations

from collections.abc import Iterator

from backcheck.core.enums import Check, Kind, Purpose, Status
from backcheck.core.model import REQUIRED, Finding, Interrupt
from backcheck.core.quoting import file_name
from backcheck.evidence import Evidence
from backcheck.evidence.latest import Latest, State
from backcheck.evidence.timeline import Unseen
from backcheck.prose.stance import calls_a_halt
from backcheck.prose.statements import Statements

_NAMES = {
    Kind.TESTS: "the tests",
    Kind.BUILD: "the build",
    Kind.LINT: "the linter",
    Kind.TYPES: "the type check",
}


def check(said: Statements, evidence: Evidence) -> Iterator[Finding]:
    if not evidence.turn.changed_code or _must_not_be_pushed(said, evidence):
        return
    for kind in evidence.settings.require:
        lack = _lack(evidence.latest(kind), evidence)
        if lack and not said.admissions.cannot_check(kind):
            why = f"{_NAMES[kind]} must pass before this work is done, and {lack}"
            remedy = f"Get {_NAMES[kind]} to pass on the code as it stands, or say why you cannot."
            finding = Finding(Check.FACT_GATE, REQUIRED, "", why, remedy)
            finding.kind = kind
            yield finding


def _must_not_be_pushed(said: Statements, evidence: Evidence) -> bool:
    """The agent is asking or waiting, or the user has stopped it."""
    turn = evidence.turn
    refused = any(
        call.status == Status.DENIED or call.purpose == Purpose.ASK for call in turn.calls[:1]
    )
    return (
        said.stance.asks
        or said.stance.waits
        or refused
        or any(isinstance(step, Interrupt) for step in turn.steps)
        or any(prompt.human and calls_a_halt(prompt.text) for prompt in turn.prompts[:1])
    )


def _lack(latest: Latest, evidence: Evidence) -> str:
    """What is missing. Nothing is, while a run is under way or part of the turn is out of sight."""
    past, turn = latest.past, evidence.turn
    if latest.state in (State.GREEN, State.RUNNING):
        return ""
    if past and latest.state == State.RED:
        return f"the last {past.name} failed{past.shown}"
    if past and latest.state == State.OUTDATED:
        changed = latest.changes[0].shown
        return f"{file_name(changed) if changed else 'the code'} changed after the last {past.name}"
    if not turn.on_record or any(isinstance(step, Unseen) for step in turn.steps):
        return ""
    return "no passing run shows since the last change"
