"""What the record says of one claim. "Cannot tell" is always quiet."""

from __future__ import annotations

from backcheck.core.enums import Check
from backcheck.core.model import Finding, shorten

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.prose.claims import Claim

BACKED, UNBACKED, CANNOT_TELL = "backed", "unbacked", "cannot tell"


class Assessment:
    def __init__(self, claim: Claim, state: str, evidence: str) -> None:
        self.claim, self.state, self.evidence = claim, state, evidence
        self.finding: Finding | None = None


def backed(claim: Claim, evidence: str) -> Assessment:
    return Assessment(claim, BACKED, evidence)


def cannot_tell(claim: Claim, reason: str) -> Assessment:
    return Assessment(claim, CANNOT_TELL, reason)


def unbacked(claim: Claim, rule: str, evidence: str, remedy: str) -> Assessment:
    assessment = Assessment(claim, UNBACKED, evidence)
    assessment.finding = Finding(Check.FACT_GATE, rule, shorten(claim.quote, 300), evidence, remedy)
    return assessment


def code(text: str) -> str:
    """A command or a line of output, as it is cited in feedback."""
    return f"`{shorten(text, 100)}`"
