"""What the record says of one claim. "Cannot tell" is always quiet."""

from __future__ import annotations

from backcheck.core.enums import Check, Level, Standing
from backcheck.core.model import Assessment, Finding
from backcheck.core.quoting import inert

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.prose.claims.claim import Claim


def backed(claim: Claim, evidence: str) -> Assessment:
    return Assessment(claim.kind, claim.quote, Standing.BACKED, evidence)


def cannot_tell(claim: Claim, reason: str) -> Assessment:
    return Assessment(claim.kind, claim.quote, Standing.CANNOT_TELL, reason)


def unbacked(claim: Claim, rule: str, evidence: str, remedy: str) -> Assessment:
    assessment = Assessment(claim.kind, claim.quote, Standing.UNBACKED, evidence)
    assessment.finding = Finding(Check.FACT_GATE, rule, inert(claim.quote, 300), evidence, remedy)
    assessment.finding.kind = claim.kind
    return assessment


def doubted(claim: Claim, rule: str, evidence: str, remedy: str) -> Assessment:
    """The record fails to back the claim, without contradicting it."""
    assessment = cannot_tell(claim, evidence)
    quote = inert(claim.quote, 300)
    assessment.finding = Finding(Check.FACT_GATE, rule, quote, evidence, remedy, Level.DOUBT)
    assessment.finding.kind = claim.kind
    return assessment
