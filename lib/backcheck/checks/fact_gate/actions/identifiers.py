"""A commit hash, or a link to a pull request or a run, must have appeared in the record."""

from __future__ import annotations

from backcheck.checks.fact_gate.assessment import backed, cannot_tell, doubted, unbacked
from backcheck.core.enums import Status
from backcheck.core.model import PREFIX, Assessment, Call, Gap, Reply, Step
from backcheck.core.patterns import lazy
from backcheck.core.quoting import code
from backcheck.evidence import Evidence
from backcheck.evidence.actions import attempts
from backcheck.evidence.timeline import Unseen
from backcheck.prose.claims.claim import Claim
from backcheck.prose.statements import Statements

_NUMBER = lazy(r"/(?:pull|merge_requests|runs)/(\d{1,20})")
_REMEDY = "Look it up and give the real one, or leave it out."


def assess(claim: Claim, _said: Statements, evidence: Evidence) -> Assessment:
    if has_appeared(claim.name, evidence):
        return backed(claim, f"{code(claim.name)} appears in the session")
    tried = [attempt for attempt in attempts(evidence.turn) if attempt.kind == claim.about]
    why = f"{code(claim.name)} appears nowhere in the session"
    # The host also tells the agent of recent commits, so only this turn's own work is certain.
    if tried and evidence.turn.on_record and not any(map(_hides_text, evidence.turn.steps)):
        real = next((a.name for a in tried if a.worked and a.name), "")
        why += f", and {code(tried[0].command)} gave {code(real)}" if real else ""
        return (doubted if claim.earlier else unbacked)(claim, "identifier", why, _REMEDY)
    if any(map(_hides_text, evidence.timeline)):
        return cannot_tell(claim, "it may have appeared out of sight")
    return doubted(claim, "identifier", why, _REMEDY)


def has_appeared(name: str, evidence: Evidence) -> bool:
    """The agent's own earlier words do not count, nor does our quoting them."""
    spellings = _spellings(name)
    steps = (s for s in evidence.timeline if not (isinstance(s, Reply) or PREFIX in s.text[:200]))
    texts = (text for step in steps for text in _texts(step))
    return any(spelling in text for text in texts for spelling in spellings)


def _spellings(name: str) -> list[str]:
    """A link is often built from a number that a command printed."""
    found = _NUMBER().search(name)
    if found is None:
        return [name[:7].lower()]
    number = found[1]
    if len(number) > 3:
        return [number]
    return [f"{before}{number}" for before in ("/", "#", "!", " ", '":', "\n", "=")]


def _texts(step: Step) -> list[str]:
    if isinstance(step, Call):
        return [f"\n{step.output}", step.asked]
    return [step.text, getattr(step, "output", "")]


def _hides_text(step: Step) -> bool:
    if isinstance(step, Call):
        return step.cut or step.status == Status.PENDING
    return isinstance(step, (Gap, Unseen))
