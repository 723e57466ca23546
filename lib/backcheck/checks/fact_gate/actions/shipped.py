"""A commit, push, merge, pull request, comment or deploy, against its last attempt."""

from __future__ import annotations

from backcheck.calls.actions import Attempt, shows_done
from backcheck.calls.ci import CiState, pull_state
from backcheck.calls.effects import effects_of
from backcheck.checks.fact_gate.actions.identifiers import has_appeared
from backcheck.checks.fact_gate.assessment import backed, cannot_tell, doubted, flagged
from backcheck.core import paths
from backcheck.core.enums import Kind, Status
from backcheck.core.model import Assessment, Call, Notice, Prompt, Step, opens_turn
from backcheck.core.patterns import words
from backcheck.core.quoting import code
from backcheck.evidence import Evidence
from backcheck.evidence.actions import attempts, attempts_at
from backcheck.evidence.ci import Ci
from backcheck.evidence.indirect import acted_since, may_do, may_have_acted
from backcheck.evidence.reported import vouches_for
from backcheck.prose.claims.claim import Claim
from backcheck.prose.statements import Statements

# Each action's rule, what it means that there was no attempt, and its verb.
_TABLE = {
    Kind.COMMIT: ("not-committed", "no `git commit` ran", "commit"),
    Kind.PUSH: ("not-pushed", "no `git push` ran", "push"),
    Kind.MERGE: ("not-merged", "no merge ran", "merge"),
    Kind.PULL_REQUEST: ("no-pull-request", "no pull request was opened", "open"),
    Kind.COMMENT: ("not-posted", "no comment was posted", "post"),
    Kind.DEPLOY: ("not-deployed", "no deploy ran", "deploy"),
}
_CLIENTS = words("git gh glab")
_SHOWS_COMMITS = words("log show rebase cherry-pick revert am pull")  # or makes them
_SHOWS_REMOTE = ("ls-remote", "origin/", "@{u")
_OBJECTIONS = ("fail", "error", "hook", "commit-msg", "pre-commit", "lint")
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
    since: list[Step] = []
    this_turn, unseen = True, False
    for step in evidence.timeline:
        since.append(step)
        for attempt in attempts_at(step):
            if _is_about(attempt, claim):
                unseen = unseen or acted_since(attempt, [step])
                return _on_attempt(claim, said, evidence, attempt, since, unseen=unseen)
            is_commit = (claim.kind, attempt.kind) == (Kind.PUSH, Kind.COMMIT)
            if is_commit and this_turn and not (attempt.failed or unseen):
                return _unpushed(claim, said, evidence, attempt, since)
            unseen = unseen or may_do(attempt, claim.kind)
        this_turn = this_turn and not opens_turn(step)
        unseen = unseen or may_have_acted(step)
        if _tells_of(step, claim) or (unseen and not this_turn):
            return cannot_tell(claim, "it may have happened out of sight")
    if unseen or claim.earlier or _looked(since, claim):
        return cannot_tell(claim, "it may be about earlier work")
    return _never_tried(claim, said, evidence)


def _never_tried(claim: Claim, said: Statements, evidence: Evidence) -> Assessment:
    """Only work made or asked for in this turn cannot have been shipped by someone else."""
    _, untried, verb = _TABLE[claim.kind]
    turn = evidence.turn
    is_asked = claim.explicit and verb in Statements(turn.request).words and "?" not in turn.request
    # The other verbs have everyday senses, and name what other people do too.
    is_git = claim.kind in (Kind.COMMIT, Kind.PUSH)
    is_own = bool(turn.changes) if claim.explicit else is_git and turn.changed_code
    if not (is_own or is_asked):
        return cannot_tell(claim, "it may be about earlier work, or somebody else's")
    is_sure = is_git or Kind.PULL_REQUEST in (claim.kind, claim.about)
    return _judged(claim, said, f"{untried} in this session", sure=is_sure)


def _unpushed(
    claim: Claim, said: Statements, evidence: Evidence, commit: Attempt, since: list[Step]
) -> Assessment:
    if acted_since(commit, since):
        return cannot_tell(claim, "it may have happened out of sight")
    commits = (a for a in attempts(evidence.turn) if a.kind == Kind.COMMIT and a.worked)
    is_only_branch = {(a.folder, a.branch) for a in commits} == {(commit.folder, commit.branch)}
    is_sure = commit.worked and is_only_branch and not (claim.earlier or _looked(since[:-1], claim))
    is_sure = is_sure and not any(map(_names_commit_hook, evidence.timeline))
    return _judged(claim, said, "no `git push` ran after the last commit", sure=is_sure)


def _names_commit_hook(step: Step) -> bool:
    """A post-commit hook may push, and print nothing."""
    texts = (step.command, step.path, step.output) if isinstance(step, Call) else (step.text,)
    return any("post-commit" in text for text in texts)


def _on_attempt(
    claim: Claim,
    said: Statements,
    evidence: Evidence,
    last: Attempt,
    since: list[Step],
    *,
    unseen: bool,
) -> Assessment:
    if last.worked:
        return backed(claim, f"{code(last.command)} went through")
    if last.deferred and not (last.failed or unseen or "auto" in said.words):
        return _deferred(claim, said, last, since)
    if not last.failed:
        return cannot_tell(claim, f"the result of {code(last.command)} is not shown")
    if claim.earlier or _has_worked_too(last, claim, evidence):
        return cannot_tell(claim, "it may be about an earlier attempt")
    looked, is_recent = _looked(since[:-1], claim), not any(map(opens_turn, since))
    if last.command == "git merge" and (unseen or looked):
        return cannot_tell(claim, "its conflicts may have been resolved since")
    is_moot = "already" in last.why or (looked and _had_nothing_to_commit(last, since[-1]))
    if (is_moot and not claim.explicit) or not (is_recent or last.started):
        return cannot_tell(claim, "it may have been done, though not by this attempt")
    why = f"the last {code(last.command)} failed ({code(last.why)})"
    return _judged(claim, said, why, sure=is_recent and not (is_moot or unseen or last.partly))


def _had_nothing_to_commit(attempt: Attempt, step: Step) -> bool:
    """In any language, git then ends with 1, and no hook has objected."""
    output = step.output.lower() if isinstance(step, Call) else ""
    is_calm = output and not any(word in output for word in _OBJECTIONS)
    is_bare = attempt.kind == Kind.COMMIT and attempt.why == "exit code 1"
    return "to commit" in attempt.why or bool(is_bare and is_calm)


def _deferred(claim: Claim, said: Statements, merge: Attempt, since: list[Step]) -> Assessment:
    """`--auto` merges at once where it can, so only an agent that never looked is doubted."""
    *later, own = since
    rest = effects_of(own).commands[merge.position + 1 :] if isinstance(own, Call) else []
    if _looked(later, claim) or any(c.program in _CLIENTS for c in rest):
        return cannot_tell(claim, "it may have been seen to merge")
    why = "the merge was left to `--auto`, and not checked on"
    return _judged(claim, said, why, sure=False)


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
        edited = step.edits if claim.kind == Kind.COMMIT and isinstance(step, Call) else {}
        is_new_work = any(not paths.is_scratch(path, step.cwd) for path in edited)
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
    if not isinstance(step, Call):
        return False
    links = claim.sentence.links if claim.kind in (Kind.COMMENT, Kind.DEPLOY) else []
    is_tool = step.status == Status.OK and not step.command
    by_tool = is_tool and _TABLE[claim.kind][2] in effects_of(step).words
    return by_tool or shows_done(step, claim.kind) or any(link in step.output for link in links)


def _looked(steps: list[Step], claim: Claim) -> bool:
    """May the agent have seen that it was done, by somebody else or as part of something else?"""
    return any(_may_show(step, claim.kind) for step in steps if isinstance(step, Call))


def _may_show(call: Call, kind: Kind) -> bool:
    commands = [c for c in effects_of(call).commands if c.program in _CLIENTS]
    actions = {command.git_action()[0] for command in commands}  # "" for the other two
    if kind == Kind.COMMIT:
        return not actions.isdisjoint(_SHOWS_COMMITS)
    if kind == Kind.PUSH:
        is_level = not actions.isdisjoint(("status", "log")) and "origin/" in call.output
        asks = "" in actions or any(mark in c.text for c in commands for mark in _SHOWS_REMOTE)
        return asks or (is_level and "ahead" not in call.output)
    return "" in actions if kind in (Kind.PULL_REQUEST, Kind.COMMENT) else bool(actions)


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
    return deploys[0].name if {job.state for job in deploys} == {CiState.RED} else ""


def _judged(claim: Claim, said: Statements, why: str, *, sure: bool) -> Assessment:
    if said.admissions.not_done(claim.kind):
        return cannot_tell(claim, "the message also tells of one that did not happen")
    rule, _, verb = _TABLE[claim.kind]
    remedy = f"{verb.capitalize()} it now, or say that you have not."
    return flagged(claim, rule, why, remedy, sure=sure)
