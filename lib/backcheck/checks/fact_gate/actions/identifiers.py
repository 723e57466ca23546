"""A commit hash, or a link to a pull request or a run, must have appeared in the record."""

from __future__ import annotations

import re

from backcheck.checks.fact_gate.assessment import backed, cannot_tell, flagged
from backcheck.core.enums import Kind, Status
from backcheck.core.model import PREFIX, Assessment, Call, Gap, Reply, Step
from backcheck.core.patterns import lazy
from backcheck.core.quoting import code
from backcheck.evidence import Evidence
from backcheck.evidence.actions import attempts
from backcheck.evidence.timeline import Unseen
from backcheck.prose.claims.claim import Claim
from backcheck.prose.statements import Statements

_NUMBER = lazy(r"/(?:pull|merge_requests|runs)/(\d{1,20})")
_SHORT = 5  # digits, up to which a number also turns up by chance
_NAMING = r"(?:(?:pulls?|requests|runs)/|[#!]|\b(?:pr|mr|run)[ =-](?:\w+ )?|(?:number|id)\W{1,5})"
_REMEDY = "Look it up and give the real one, or leave it out."


def assess(claim: Claim, said: Statements, evidence: Evidence) -> Assessment:
    if has_appeared(claim.name, evidence):
        return backed(claim, f"{code(claim.name)} appears in the session")
    turn = evidence.turn
    tried = [attempt for attempt in attempts(turn) if attempt.kind == claim.about]
    deeds = [c for c in said.claims if c.sentence is claim.sentence and c.kind != claim.kind]
    is_status = deeds and not any(deed.explicit for deed in deeds)  # of anybody's work
    if not tried and (is_status or any(map(_hides_text, evidence.timeline))):
        return cannot_tell(claim, "it may have appeared out of sight")
    why = f"{code(claim.name)} is in none of the session's output"
    real = next((attempt for attempt in tried if attempt.worked and attempt.name), None)
    if real:
        why += f", and {code(real.command)} gave {code(real.name)}"
    # The host also tells the agent of recent commits, so only this turn's own work is certain.
    is_own = bool(tried) and not claim.earlier and not (real and real.name in said.text)
    is_known = bool(real) or claim.about == Kind.COMMIT  # a link can be built from a bare number
    is_sure = is_own and is_known and turn.on_record and not any(map(_hides_text, turn.steps))
    return flagged(claim, "identifier", why, _REMEDY, sure=is_sure)


def has_appeared(name: str, evidence: Evidence) -> bool:
    """The agent's own earlier words do not count, nor does our quoting them."""
    link = _NUMBER().search(name)
    key = link[1] if link else name[:7].lower()
    # A link is often built from a number that a command was given, or printed.
    is_short = link and len(key) <= _SHORT
    pattern = rf"{_NAMING}{key}\b|^{key}(?:\t|$)" if is_short else re.escape(key)
    steps = (s for s in evidence.timeline if not (isinstance(s, Reply) or PREFIX in s.text[:200]))
    texts = (text for step in steps for text in _texts(step) if key in text)
    return any(re.search(pattern, text, re.MULTILINE | re.IGNORECASE) for text in texts)


def _texts(step: Step) -> list[str]:
    if isinstance(step, Call):
        return [step.output, step.asked]
    return [step.text, getattr(step, "output", "")]


def _hides_text(step: Step) -> bool:
    if isinstance(step, Call):
        return step.cut or step.status == Status.PENDING
    return isinstance(step, (Gap, Unseen))
