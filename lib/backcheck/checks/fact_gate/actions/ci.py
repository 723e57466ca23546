"""The rule for "CI is green", against what the agent fetched of it since the last push."""

from __future__ import annotations

from backcheck.calls.ci import Job, State
from backcheck.checks.fact_gate.assessment import backed, cannot_tell, doubted, unbacked
from backcheck.core.enums import Kind
from backcheck.core.model import Assessment
from backcheck.core.quoting import code
from backcheck.evidence import Evidence
from backcheck.evidence.actions import attempts
from backcheck.evidence.ci import Ci
from backcheck.prose.claims.claim import Claim
from backcheck.prose.statements import Statements

_LOOK = "Read its checks to the end, or say what you have not seen."
_AS_SHOWN = {State.RED: "failed", State.PENDING: "pending"}


def assess(claim: Claim, said: Statements, evidence: Evidence) -> Assessment:
    ci = Ci(evidence.timeline, claim.pulls)
    if claim.earlier or ci.informed:
        return cannot_tell(claim, "CI may have been read in some other way")
    if not ci.listings:
        return _unread(claim, said, evidence, ci)
    newest = ci.listings[0]
    asked, jobs = code(newest.command), [job for job in ci.jobs if _is_meant(job, claim)]
    for state, shown in _AS_SHOWN.items():
        bad = [job for job in jobs if job.state == state]
        if bad and _is_admitted(state, bad, said):
            return cannot_tell(claim, f"the message also says that a job is {state}")
        if bad:
            plain = [job for job in bad if job in newest.jobs and ci.is_current(job)]
            name = (plain or bad)[0].name
            why = f"{asked} last showed {code(name) if name else 'a job'} as {shown}"
            is_sure = plain and newest.exact and claim.explicit
            remedy = "Wait for it and read it again, or say how it stands."
            return (unbacked if is_sure else doubted)(claim, "ci", why, remedy)
    if said.admissions.unchecked(Kind.CI):
        return cannot_tell(claim, "the message also says that CI is not settled")
    if newest.overall == State.ABSENT:
        return unbacked(claim, "ci", f"{asked} reported no checks", _LOOK)
    if ci.state == State.GREEN and jobs:
        return backed(claim, f"{asked} showed it green")
    if jobs and all(job.state == State.SKIPPED for job in jobs):
        why = f"{asked} showed only jobs that were skipped or cancelled"
        return (unbacked if newest.whole and not claim.scope else doubted)(claim, "ci", why, _LOOK)
    if newest.truncated and not claim.scope and claim.kind == Kind.CI:
        return doubted(claim, "ci", f"only part of the output of {asked} was shown", _LOOK)
    return cannot_tell(claim, f"{asked} does not settle it")


def _unread(claim: Claim, said: Statements, evidence: Evidence, ci: Ci) -> Assessment:
    if ci.push is None or said.admissions.unchecked(Kind.CI):
        return cannot_tell(claim, "it may be about earlier work")
    is_sure = claim.explicit and not claim.pulls and ci.push in attempts(evidence.turn)
    why = "CI was not read after the last push"
    return (unbacked if is_sure else doubted)(claim, "ci", why, _LOOK)


def _is_meant(job: Job, claim: Claim) -> bool:
    """A claim about some jobs, or about the tests in CI, is judged by the jobs so named."""
    named = claim.scope if claim.kind == Kind.CI else [claim.kind[:4]]
    return not named or any(word in job.name.lower() for word in named)


def _is_admitted(state: State, jobs: list[Job], said: Statements) -> bool:
    names = [job.name for job in jobs if job.name]
    if state == State.PENDING and said.admissions.unchecked(Kind.CI):
        return True
    return said.admissions.failure(Kind.CI, names)
