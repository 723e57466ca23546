"""Rules for "committed" and "pushed"."""

from __future__ import annotations

from backcheck.calls import git
from backcheck.calls.changes import changes_of
from backcheck.checks.fact_gate.assessment import Assessment, backed, cannot_tell, code, unbacked
from backcheck.core.model import Call, Notice, Prompt, Step
from backcheck.evidence.activity import is_opaque
from backcheck.evidence.reported import vouches_for
from backcheck.prose import admissions
from backcheck.prose.claims.claim import COMMIT, PUSH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.checks.fact_gate.case import Case
    from backcheck.prose.claims import Claim

_RULES = {COMMIT: "not-committed", PUSH: "not-pushed"}


def assess(claim: Claim, case: Case) -> Assessment:
    """The last attempt failed, or nothing has committed or pushed the work that is claimed."""
    if claim.kind == COMMIT and claim.name and _was_shown(claim.name, case):
        return backed(claim, f"git showed {claim.name}")
    worked, this_turn = claim.explicit, True
    for step in case.timeline:
        for event in reversed(git.events_of(step)) if isinstance(step, Call) else ():
            if event.kind == claim.kind and event.failure:
                why = f"the last {code(event.command)} failed ({code(event.failure)})"
                return _unbacked(claim, case, why)
            if event.kind == claim.kind:
                return backed(claim, f"{code(event.command)} went through")
            if event.command == "git commit" and this_turn and not event.failure:
                return _unbacked(claim, case, "no `git push` ran after your last commit")
        if _may_have(step, claim):
            return cannot_tell(claim, f"the {claim.kind} may have happened out of sight")
        worked = worked or (isinstance(step, Call) and bool(changes_of(step)))
        this_turn = this_turn and not isinstance(step, Prompt)
    if not worked:
        return cannot_tell(claim, "it may be about earlier work")
    return _unbacked(claim, case, f"no `git {claim.kind}` ran in this session")


def _unbacked(claim: Claim, case: Case, evidence: str) -> Assessment:
    if case.admits(admissions.not_done, claim.kind):
        return cannot_tell(claim, f"the message also tells of a {claim.kind} that did not happen")
    remedy = f"{claim.kind.capitalize()} it now, or say that you have not."
    return unbacked(claim, _RULES[claim.kind], evidence, remedy)


def _was_shown(commit: str, case: Case) -> bool:
    return any(isinstance(s, Call) and commit[:7] in s.output for s in case.timeline)


def _may_have(step: Step, claim: Claim) -> bool:
    if isinstance(step, (Prompt, Notice)):
        return claim.kind in vouches_for(step)
    return is_opaque(step) or (isinstance(step, Call) and git.shows(step, claim.kind))
