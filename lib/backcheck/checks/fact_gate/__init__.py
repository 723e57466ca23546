"""fact-gate: a claim that the session's own record does not bear out."""

from __future__ import annotations

from backcheck.core.model import Finding, History
from backcheck.core.settings import Settings
from backcheck.prose.claims import cues

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.checks.fact_gate.assessment import Assessment
    from backcheck.prose.markdown import Message

RULES = (
    "no-run", "failed", "stale", "partial", "count", "unfinished", "weakened",
    "not-committed", "not-pushed", "not-written", "unverified", "uncovered", "pre-existing",
)  # fmt: skip


def cued(lowered: str, settings: Settings) -> bool:
    """Could this reply hold a claim?"""
    return cues.may_claim_result(lowered) or cues.may_claim_action(lowered)


def check(message: Message, history: History, settings: Settings) -> list[Finding]:
    """One finding for each thing that is wrong, however often the message says it."""
    findings: dict[tuple[str, str], Finding] = {}
    for assessment in assess(message, history, settings):
        if finding := assessment.finding:
            findings.setdefault((finding.rule, finding.evidence), finding)
    return list(findings.values())


def assess(message: Message, history: History, settings: Settings) -> list[Assessment]:
    """Every claim in the message, with what the record says of it."""
    from backcheck.prose.claims import claims_in

    claims = claims_in(message)
    if not claims:
        return []
    from backcheck.checks.fact_gate.case import Case

    case = Case(message, history, settings)
    return [case.assess(claim) for claim in claims]
