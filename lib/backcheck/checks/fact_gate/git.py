"""Rules for "committed" and "pushed"."""

from __future__ import annotations

from backcheck.changes import changes_of
from backcheck.checks.fact_gate.assessment import Assessment, backed, cannot_tell, code, unbacked
from backcheck.claims.claim import COMMIT, PUSH
from backcheck.evidence import git
from backcheck.evidence.activity import is_opaque
from backcheck.evidence.hearsay import vouches_for
from backcheck.model import Call, Notice, Prompt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.checks.fact_gate.case import Case
    from backcheck.claims import Claim
    from backcheck.model import Step

_RULES = {COMMIT: "not-committed", PUSH: "not-pushed"}


def assess(claim: Claim, case: Case) -> Assessment:
    """The last attempt failed; or there was work to commit or push, and nothing did."""
    rule, remedy = (
        _RULES[claim.kind],
        f"{claim.kind.capitalize()} it now, or say that you have not.",
    )
    waiting = ""  # the newest work of this turn that the claim implies was committed or pushed
    this_turn = True
    for step in case.timeline:
        if _may_have(step, claim):
            return cannot_tell(claim, f"the {claim.kind} may have happened out of sight")
        for event in reversed(git.events_of(step)) if isinstance(step, Call) else ():
            if event.kind == claim.kind and event.failure:
                evidence = f"the last {code(event.command)} failed ({code(event.failure)})"
                return unbacked(claim, rule, evidence, remedy)
            if event.kind == claim.kind and not (waiting and claim.kind == PUSH):
                return backed(claim, f"{code(event.command)} went through")
            if event.kind == PUSH and claim.kind == PUSH:
                return _nothing_since(claim, case, waiting, remedy)
            if event.kind == COMMIT and this_turn and not event.failure:
                waiting = waiting or "your last commit"
        if isinstance(step, Call) and claim.kind == COMMIT and changes_of(step):
            waiting = waiting or "your changes"
        this_turn = this_turn and not isinstance(step, Prompt)
    if not waiting and not claim.explicit:
        return cannot_tell(claim, "it may be about earlier work")
    return unbacked(claim, rule, f"no `git {claim.kind}` ran in this session", remedy)


def _nothing_since(claim: Claim, case: Case, waiting: str, remedy: str) -> Assessment:
    """An earlier push does not cover a later commit, unless the message tells them apart."""
    lowered = case.message.raw.lower()
    if any(word in lowered for word in ("local", "not pushed", "unpushed", "not yet", "to push")):
        return cannot_tell(claim, "the message may mean an earlier push")
    return unbacked(claim, _RULES[PUSH], f"no `git push` ran after {waiting}", remedy)


def _may_have(step: Step, claim: Claim) -> bool:
    if isinstance(step, (Prompt, Notice)):
        return claim.kind in vouches_for(step)
    if isinstance(step, Call) and not git.events_of(step):
        shown = claim.kind == COMMIT and claim.name and claim.name[:7] in step.output
        return bool(shown) or git.shows(step, claim.kind) or is_opaque(step)
    return not isinstance(step, Call) and is_opaque(step)
