"""What the record says of one claim. "Cannot tell" is quiet, unless it carries a doubt."""

from __future__ import annotations

from backcheck.core.enums import Check, Level, Standing
from backcheck.core.model import Assessment, Finding
from backcheck.core.quoting import inert
from backcheck.prose.claims.claim import Claim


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
