"""Runs the checks. The hooks, `audit` and the tests all come through here."""

from __future__ import annotations

from collections.abc import Callable

from backcheck.core import limits, load
from backcheck.core.enums import Action, Check, Level
from backcheck.core.model import (
    REQUIRED,
    SKIP_MARK,
    Assessment,
    Call,
    Finding,
    History,
    Prompt,
    this_turn,
)
from backcheck.core.settings import Doubts
from backcheck.evidence import Evidence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.prose.statements import Statements

    OnFault = Callable[[str, Exception], None]

# Each has `RULES`, and `check(subject, evidence)`, which yields findings and assessments.
_MODULES = {
    Check.FACT_GATE: "backcheck.checks.fact_gate",
    Check.COUNT_DRIFT: "backcheck.checks.count_drift",
    Check.HEDGE: "backcheck.checks.hedge",
    Check.STUCK: "backcheck.checks.stuck",
}


class Review:
    """`findings` are those that the settings let through; `assessments` cover every claim."""

    def __init__(self) -> None:
        self.findings: list[Finding] = []
        self.assessments: list[Assessment] = []


def rules() -> dict[str, str]:
    """What each rule finds, by the name that `rules_off` takes."""
    found = {f"{Check.FACT_GATE}/{REQUIRED}": "a check in `require` was not fresh and passing"}
    for check, module in _MODULES.items():
        listed = load(module).RULES
        meanings = listed if isinstance(listed, dict) else dict.fromkeys(listed, "")
        found.update((f"{check}/{rule}", meaning) for rule, meaning in meanings.items())
    return found


def review(subject: Statements | Call, evidence: Evidence, on_fault: OnFault) -> Review:
    """Judge a final reply, or a call that is about to run, on the evidence before it."""
    result = Review()
    for check, (module, entry) in _checks_on(subject, evidence).items():
        try:
            for item in getattr(load(module), entry)(subject, evidence):
                (result.findings if isinstance(item, Finding) else result.assessments).append(item)
        except Exception as error:  # one check's crash must not silence the others
            on_fault(check, error)
    result.findings = result.findings and _wanted(result.findings, evidence)
    return result


def skipped(evidence: Evidence) -> bool:
    """Did the human who started this turn, or spoke during it, ask us to keep out?"""
    return any(
        isinstance(step, Prompt) and step.human and SKIP_MARK in step.text.lower()
        for history in (evidence.history, evidence.parent or History(()))
        for step in this_turn(history)
    )


def _checks_on(subject: Statements | Call, evidence: Evidence) -> dict[str, tuple[str, str]]:
    """The module and the function of each check that is due."""
    settings, in_subagent = evidence.settings, evidence.parent is not None
    if isinstance(subject, Call):
        checks = [Check.STUCK]
    elif len(subject.text) > limits.MESSAGE_CHARS:
        return {}
    else:  # in a subagent, no human prompt follows to carry hedge's reminder
        checks = [Check.FACT_GATE, Check.COUNT_DRIFT] + [Check.HEDGE] * (not in_subagent)
    chosen = {str(c): (_MODULES[c], "check") for c in checks if settings.checks[c] != Action.OFF}
    if settings.require and not (in_subagent or isinstance(subject, Call)):
        chosen[REQUIRED] = _MODULES[Check.FACT_GATE], REQUIRED
    return chosen


def _wanted(findings: list[Finding], evidence: Evidence) -> list[Finding]:
    settings = evidence.settings
    findings = [f for f in findings if f"{f.check}/{f.rule}" not in settings.rules_off]
    if settings.doubts == Doubts.OFF:
        findings = [finding for finding in findings if finding.level == Level.SURE]
    if settings.doubts == Doubts.ENFORCE:
        for finding in findings:
            finding.level = Level.SURE
    return [] if findings and skipped(evidence) else findings
