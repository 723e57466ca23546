"""A commit, push, merge, pull request, comment or deploy, against its last attempt."""

from __future__ import annotations

from backcheck.calls.actions import Attempt, shows_done
from backcheck.calls.ci import State, pull_state
from backcheck.calls.effects import effects_of
from backcheck.checks.fact_gate.actions.identifiers import has_appeared
from backcheck.checks.fact_gate.assessment import backed, cannot_tell, doubted, unbacked
from backcheck.core.enums import Kind
from backcheck.core.model import Assessment, Call, Notice, Prompt, Step, opens_turn
from backcheck.core.quoting import code
from backcheck.evidence import Evidence
from backcheck.evidence.actions import attempts_at, may_have_acted
from backcheck.evidence.ci import Ci
from backcheck.evidence.reported import vouches_for
from backcheck.prose.claims.claim import Claim
from backcheck.prose.statements import Statements

# Each action's rule, what it means that there was no attempt, and what to do.
_TABLE = {
    Kind.COMMIT: ("not-committed", "no `git commit` ran", "Commit it"),
    Kind.PUSH: ("not-pushed", "no `git push` ran", "Push it"),
    Kind.MERGE: ("not-merged", "no merge ran", "Merge it"),
    Kind.PULL_REQUEST: ("no-pull-request", "no pull request was opened", "Open it"),
    Kind.COMMENT: ("not-posted", "no comment was posted", "Post it"),
    Kind.DEPLOY: ("not-deployed", "no deploy ran", "Deploy it"),
}
# Other actions that can do the job, as a push to the main branch may start a deploy.
_ALSO_BY = {
    Kind.COMMIT: (Kind.MERGE,),
    Kind.PUSH: (Kind.PULL_REQUEST, Kind.DEPLOY, Kind.MERGE),
    Kind.MERGE: (Kind.COMMIT, Kind.PUSH),
    Kind.DEPLOY: (Kind.PUSH, Kind.MERGE),
}
_DEPLOY_JOBS = ("deploy", "publish", "release")


def assess(claim: Claim, said: Statements, evidence: Evidence) -> Assessment:
    if claim.kind == Kind.PULL_REQUEST and not claim.created:
        return _updated(claim, said, evidence)
    if claim.kind == Kind.DEPLOY and (job := _red_deploy(evidence)):
        return _judged(claim, said, f"the {code(job)} job failed in CI", sure=False)
    if claim.kind == Kind.COMMIT and claim.name and has_appeared(claim.name, evidence):
        return backed(claim, f"git showed {code(claim.name)}")
    return _searched(claim, said, evidence)


def _searched(claim: Claim, said: Statements, evidence: Evidence) -> Assessment:
    """Go back to the last attempt. Past something else that may have done it, only in this turn."""
    has_work, this_turn, looked, unseen = claim.explicit, True, False, False
    for step in evidence.timeline:
        for attempt in attempts_at(step):
            if _is_about(attempt, claim):
                return _on_attempt(claim, said, evidence, attempt, looked=looked, unseen=unseen)
            is_commit = (claim.kind, attempt.kind) == (Kind.PUSH, Kind.COMMIT)
            if is_commit and this_turn and not (attempt.failed or unseen):
                is_sure = attempt.worked and not looked and not claim.earlier
                return _judged(claim, said, "no `git push` ran after the last commit", sure=is_sure)
            unseen = unseen or (attempt.kind in _ALSO_BY.get(claim.kind, ()) and not attempt.failed)
        this_turn = this_turn and not opens_turn(step)
        unseen = unseen or may_have_acted(step)
        if _tells_of(step, claim) or (unseen and not this_turn):
            return cannot_tell(claim, "it may have happened out of sight")
        if isinstance(step, Call):
            has_work = has_work or bool(effects_of(step).changes)
            looked = looked or _asks_about(step, claim)
    if unseen or looked or claim.earlier or not has_work:
        return cannot_tell(claim, "it may be about earlier work")
    return _never_tried(claim, said)


def _never_tried(claim: Claim, said: Statements) -> Assessment:
    # The other verbs have everyday senses, and name what other people do too.
    is_git = claim.kind in (Kind.COMMIT, Kind.PUSH)
    if not (is_git or claim.explicit):
        return cannot_tell(claim, "it may be about somebody else's work")
    is_sure = is_git or Kind.PULL_REQUEST in (claim.kind, claim.about)
    return _judged(claim, said, f"{_TABLE[claim.kind][1]} in this session", sure=is_sure)


def _on_attempt(
    claim: Claim, said: Statements, evidence: Evidence, last: Attempt, *, looked: bool, unseen: bool
) -> Assessment:
    if last.worked:
        return backed(claim, f"{code(last.command)} went through")
    if not last.failed:
        return cannot_tell(claim, f"the result of {code(last.command)} is not shown")
    if claim.earlier or _has_worked_too(last, claim, evidence):
        return cannot_tell(claim, "it may be about an earlier attempt")
    if unseen and last.command == "git merge":
        return cannot_tell(claim, "its conflicts may have been resolved since")
    is_moot = "already" in last.why or (looked and "to commit" in last.why)
    if is_moot and not claim.explicit:
        return cannot_tell(claim, "it had been done, though not by this attempt")
    is_recent = any(last in attempts_at(call) for call in evidence.turn.calls)
    why = f"the last {code(last.command)} failed ({code(last.why)})"
    return _judged(claim, said, why, sure=is_recent and not (is_moot or unseen or last.partly))


def _has_worked_too(failed: Attempt, claim: Claim, evidence: Evidence) -> bool:
    """Did an earlier attempt go through, with nothing new to commit or push since?"""
    is_older = False
    for step in evidence.timeline:
        for attempt in attempts_at(step):
            if is_older and not attempt.failed:
                if _is_about(attempt, claim):
                    return True
                if (claim.kind, attempt.kind) == (Kind.PUSH, Kind.COMMIT):
                    return attempt.folder != failed.folder
            is_older = is_older or attempt is failed
        is_new_work = claim.kind == Kind.COMMIT and isinstance(step, Call) and step.edits
        if is_older and (is_new_work or opens_turn(step)):
            break
    return False


def _is_about(attempt: Attempt, claim: Claim) -> bool:
    of_another = attempt.pull and claim.pulls and attempt.pull not in claim.pulls
    is_local = claim.about == Kind.PULL_REQUEST and attempt.command == "git merge"
    return attempt.kind == claim.kind and not (attempt.failed and (of_another or is_local))


def _tells_of(step: Step, claim: Claim) -> bool:
    if isinstance(step, (Prompt, Notice)):
        return claim.kind in vouches_for(step)
    return isinstance(step, Call) and shows_done(step, claim.kind)


def _asks_about(call: Call, claim: Claim) -> bool:
    """The agent looked, and may have seen that somebody else had done it."""
    if claim.kind == Kind.COMMIT:
        return "git log" in call.command
    if claim.kind == Kind.PUSH:
        return any(word in call.command for word in ("ls-remote", "origin/", "@{u", "gh "))
    return "gh " in call.command or "git " in call.command


def _updated(claim: Claim, said: Statements, evidence: Evidence) -> Assessment:
    """A push does not update a pull request that is closed."""
    states = (pull_state(call, claim.pulls) for call in evidence.turn.calls)
    if next(filter(None, states), "") != "CLOSED" or "closed" in said.lowered:
        return cannot_tell(claim, "a push may have updated it")
    why = "the pull request was last seen closed"
    return doubted(claim, "no-pull-request", why, "Reopen it, or say that it is closed.")


def _red_deploy(evidence: Evidence) -> str:
    ci = Ci(evidence.turn.steps)
    jobs = ci.listings[0].jobs if ci.listings and not ci.informed else []
    deploys = [job for job in jobs if any(word in job.name.lower() for word in _DEPLOY_JOBS)]
    return deploys[0].name if {job.state for job in deploys} == {State.RED} else ""


def _judged(claim: Claim, said: Statements, why: str, *, sure: bool) -> Assessment:
    if said.admissions.not_done(claim.kind):
        return cannot_tell(claim, "the message also tells of one that did not happen")
    rule, _, do_it = _TABLE[claim.kind]
    remedy = f"{do_it} now, or say that you have not."
    return (unbacked if sure else doubted)(claim, rule, why, remedy)
