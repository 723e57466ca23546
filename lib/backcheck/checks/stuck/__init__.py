"""The stuck check: the same result again, with nothing changed."""

from __future__ import annotations

from backcheck.checks.stuck.tries import has_precedent
from backcheck.core.model import Call, Finding
from backcheck.evidence import Evidence

RULES = {
    "same-failure": "a call that kept failing was tried again with nothing changed",
    "same-result": "a call that kept giving the same answer was made again",
    "failed-edit": "an edit that was rejected was sent again unchanged",
    "flip-flop": "one edit was made and undone in turn",
    "same-error": "the arguments kept changing and the error did not",
    "refilter": "a slow command was run again only to filter its output another way",
    "idle": "several calls in a row did nothing at all",
}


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
    if finding:
        finding.step = loop.earlier[0].call
    return [finding] if finding else []
