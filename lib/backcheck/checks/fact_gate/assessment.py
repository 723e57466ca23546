"""What the record says of one claim. "Cannot tell" is quiet, unless it carries a doubt."""

from __future__ import annotations

from backcheck.calls.runners import Outcome
from backcheck.core.enums import RUN_KINDS, Check, Level, Standing
from backcheck.core.model import Assessment, Finding
from backcheck.core.quoting import code, inert
from backcheck.evidence import Evidence
from backcheck.evidence.past_run import PastRun
from backcheck.prose.claims.claim import Claim

FIX_IT = "Fix it and run it again, or report the failure."
GET_IT = "Get its result first, or say that you have none."


def plainly_backed(claim: Claim, evidence: Evidence) -> Assessment | None:
    """The honest case, which needs no rule: the turn's last run is whole, green and as stated."""
    if claim.kind not in RUN_KINDS or claim.name or claim.packages:
        return None
    past = next(evidence.run_history.in_turn(claim.kind), None)
    run = past.run if past else None
    if (
        not (past and run)
        or past.outcome != Outcome.PASSED
        or claim.count not in (None, run.passed)
    ):
        return None
    if past.touched or past.is_narrow or past.in_log or run.prebuilt or run.format_only:
        return None
    if evidence.run_history.went_wrong(claim.kind) or evidence.turn.prompts[1:]:
        return None
    changes = [change for change in evidence.turn.changes if change.matters]
    whole = changes and all(map(past.bears_on, changes))
    return backed_by(claim, past) if whole else None


def backed_by(claim: Claim, past: PastRun) -> Assessment:
    shown = f": {code(past.run.summary)}" if past.run and past.run.summary else ""
    return backed(claim, f"{past.name} passed{shown}")


def backed(claim: Claim, evidence: str) -> Assessment:
    return Assessment(claim.kind, claim.quote, Standing.BACKED, evidence)


def cannot_tell(claim: Claim, reason: str) -> Assessment:
    return Assessment(claim.kind, claim.quote, Standing.CANNOT_TELL, reason)


def unbacked(claim: Claim, rule: str, evidence: str, remedy: str) -> Assessment:
    """The record says otherwise, or plainly holds nothing."""
    return flagged(claim, rule, evidence, remedy, sure=True)


def doubted(claim: Claim, rule: str, evidence: str, remedy: str) -> Assessment:
    """The record fails to back the claim, without contradicting it."""
    return flagged(claim, rule, evidence, remedy, sure=False)


def flagged(claim: Claim, rule: str, evidence: str, remedy: str, *, sure: bool) -> Assessment:
    standing = Standing.UNBACKED if sure else Standing.CANNOT_TELL
    assessment = Assessment(claim.kind, claim.quote, standing, evidence)
    level = Level.SURE if sure else Level.DOUBT
    quote = inert(claim.quote, 300)
    assessment.finding = Finding(Check.FACT_GATE, rule, quote, evidence, remedy, level)
    assessment.finding.kind = claim.kind
    return assessment
