"""Runs the checks. The hooks, `audit` and the tests all come through here."""

from __future__ import annotations

from collections.abc import Callable

from backcheck.core import limits
from backcheck.core.enums import Action, Check
from backcheck.core.model import Call, Finding, History
from backcheck.core.settings import Settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.prose.markdown import Message

    OnFault = Callable[[str, Exception], None]

SKIP_MARK = "[skip backcheck]"


def cued(text: str, settings: Settings, *, subagent: bool = False) -> list[str]:
    """The checks that could have something to say on this reply, by substring tests alone."""
    from backcheck.checks import count_drift, fact_gate, hedge

    if len(text) > limits.MESSAGE_CHARS:
        return []
    lowered = text.lower()
    gates = {Check.FACT_GATE: fact_gate.cued, Check.COUNT_DRIFT: count_drift.cued}
    if not subagent:  # no human prompt follows to carry the reminder
        gates[Check.HEDGE] = hedge.cued
    return [
        c
        for c, gate in gates.items()
        if settings.checks[c] != Action.OFF and gate(lowered, settings)
    ]


def review_reply(
    text: str, history: History, settings: Settings, checks: list[str], on_fault: OnFault
) -> list[Finding]:
    """Judge a final reply, on the history before it, by the checks that it `cued`."""
    if not checks:
        return []
    from backcheck.prose.markdown import Message

    return review_message(Message(text), history, settings, checks, on_fault)


def review_message(
    message: Message, history: History, settings: Settings, checks: list[str], on_fault: OnFault
) -> list[Finding]:
    """The same, for a caller that has parsed the reply already."""
    from backcheck.checks import count_drift, fact_gate, hedge

    judges = {
        Check.FACT_GATE: fact_gate.check,
        Check.COUNT_DRIFT: count_drift.check,
        Check.HEDGE: hedge.check,
    }
    findings: list[Finding] = []
    for check in checks:
        try:
            findings += judges[check](message, history, settings)
        except Exception as error:  # one check's crash must not silence the others
            on_fault(check, error)
    return _wanted(findings, history, settings)


def review_call(
    call: Call, history: History, settings: Settings, on_fault: OnFault
) -> list[Finding]:
    """Judge a call that is about to run, on the history before it."""
    from backcheck.checks import stuck

    if settings.checks[Check.STUCK] == Action.OFF:
        return []
    try:
        return _wanted(list(stuck.check(call, history, settings)), history, settings)
    except Exception as error:
        on_fault(Check.STUCK, error)
        return []


def skipped(history: History) -> bool:
    """Did the human who started this turn, or spoke during it, ask us to keep out?"""
    from backcheck.core.model import Prompt

    for step in history:
        if isinstance(step, Prompt):
            if step.human and SKIP_MARK in step.text.lower():
                return True
            if not step.mid_turn:
                break
    return False


def _wanted(findings: list[Finding], history: History, settings: Settings) -> list[Finding]:
    findings = [f for f in findings if f"{f.check}/{f.rule}" not in settings.rules_off]
    return [] if findings and skipped(history) else findings
