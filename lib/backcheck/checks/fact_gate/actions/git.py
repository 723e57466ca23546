"""Rules for "committed" and "pushed"."""

from __future__ import annotations

from backcheck.calls import git
from backcheck.calls.effects import effects_of
from backcheck.checks.fact_gate.assessment import backed, cannot_tell, unbacked
from backcheck.core.enums import Kind
from backcheck.core.model import Assessment, Call, Notice, Prompt, Step, opens_turn
from backcheck.core.quoting import code
from backcheck.evidence.activity import is_opaque
from backcheck.evidence.reported import vouches_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.evidence import Evidence
    from backcheck.prose.claims.claim import Claim
    from backcheck.prose.statements import Statements

_RULES = {Kind.COMMIT: "not-committed", Kind.PUSH: "not-pushed"}


def assess(claim: Claim, said: Statements, evidence: Evidence) -> Assessment:
    """The last attempt failed, or nothing has committed or pushed the work that is claimed."""
    if claim.kind == Kind.COMMIT and claim.name and _was_shown(claim.name, evidence):
        return backed(claim, f"git showed {claim.name}")
    worked, this_turn = claim.explicit, True
    for step in evidence.timeline:
        for event in reversed(effects_of(step).git) if isinstance(step, Call) else ():
            if event.kind == claim.kind and event.failure:
                why = f"the last {code(event.command)} failed ({code(event.failure)})"
                return _unbacked(claim, said, evidence, why)
            if event.kind == claim.kind:
                return backed(claim, f"{code(event.command)} went through")
            if event.command == "git commit" and this_turn and not event.failure:
                return _unbacked(claim, said, evidence, "no `git push` ran after your last commit")
        if _may_have(step, claim):
            return cannot_tell(claim, f"the {claim.kind} may have happened out of sight")
        worked = worked or (isinstance(step, Call) and bool(effects_of(step).changes))
        this_turn = this_turn and not opens_turn(step)
    if not worked:
        return cannot_tell(claim, "it may be about earlier work")
    return _unbacked(claim, said, evidence, f"no `git {claim.kind}` ran in this session")


def _unbacked(claim: Claim, said: Statements, evidence: Evidence, why: str) -> Assessment:
    if said.admissions.not_done(claim.kind):
        return cannot_tell(claim, f"the message also tells of a {claim.kind} that did not happen")
    remedy = f"{claim.kind.capitalize()} it now, or say that you have not."
    return unbacked(claim, _RULES[claim.kind], why, remedy)


def _was_shown(commit: str, evidence: Evidence) -> bool:
    return any(isinstance(s, Call) and commit[:7] in s.output for s in evidence.timeline)


def _may_have(step: Step, claim: Claim) -> bool:
    if isinstance(step, (Prompt, Notice)):
        return claim.kind in vouches_for(step)
    return is_opaque(step) or (isinstance(step, Call) and git.shows(step, claim.kind))
