"""The stuck check: the same result again, with nothing changed."""

from __future__ import annotations

from backcheck.checks.stuck.tries import has_precedent
from backcheck.core.model import Call, Finding
from backcheck.evidence import Evidence

RULES = ("same-failure", "same-result", "failed-edit", "flip-flop", "same-error", "refilter")


def check(call: Call, evidence: Evidence) -> list[Finding]:
    """The nudge, if one is due, for a call that is about to run."""
    history, threshold = evidence.history, evidence.settings.stuck_threshold
    if not has_precedent(call, history, threshold - 1):
        return []
    from backcheck.checks.stuck.loops import loop_at

    loop = loop_at(call, history, threshold)
    if loop is None:
        return []
    from backcheck.checks.stuck.nudges import nudge

    finding = nudge(loop, history, threshold)
    return [finding] if finding else []
