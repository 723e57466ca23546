"""The rule for "CI is green", against what the agent fetched of it since the last push."""

from __future__ import annotations

from backcheck.calls.ci import CiState, Job, Listing
from backcheck.checks.fact_gate.assessment import backed, cannot_tell, flagged
from backcheck.core.enums import Kind
from backcheck.core.model import Assessment
from backcheck.core.quoting import code
from backcheck.evidence import Evidence
from backcheck.evidence.ci import Ci
from backcheck.prose.claims.claim import Claim
from backcheck.prose.statements import Statements

_AS_SHOWN = {CiState.RED: "failed", CiState.PENDING: "pending"}


def assess(claim: Claim, said: Statements, evidence: Evidence) -> Assessment:
    ci = Ci(evidence.timeline, claim.pulls)
    seen = [(job, listing) for job, listing in ci.sightings if _is_meant(job, claim)]
    is_red = any(j.state == CiState.RED and at.exact and at is ci.listings[0] for j, at in seen)
    if claim.earlier or (ci.informed and not is_red):
        return cannot_tell(claim, "CI may have been read in some other way")
    for state in _AS_SHOWN:
        if bad := [(job, listing) for job, listing in seen if job.state == state]:
            return _contradicted(claim, said, ci, bad, pushed=ci.pushing in evidence.turn.calls)
    if said.admissions.unchecked(Kind.CI):
        return cannot_tell(claim, "the message also says that CI is not settled")
    if not ci.listings:
        return _unread(claim, evidence, ci)
    newest = ci.listings[0]
    asked = code(newest.command)
    if newest.overall == CiState.ABSENT:
        return _finding(claim, f"{asked} reported no checks", sure=not (ci.exposed or ci.prompted))
    is_whole = claim.kind == Kind.CI and not claim.scope
    if newest.overall in _AS_SHOWN and is_whole and not said.admissions.failure(Kind.CI):
        return _finding(
            claim, f"{asked} ended with the status for {_AS_SHOWN[newest.overall]} jobs"
        )
    if (seen or is_whole) and ci.state == CiState.GREEN:
        return backed(claim, f"{asked} showed it green")
    if seen and all(job.state == CiState.SKIPPED for job, _ in seen) and not newest.sifted:
        why = f"{asked} showed only jobs that were skipped or cancelled"
        return _finding(claim, why, sure=newest.whole and not (claim.scope or ci.exposed))
    return _partly_read(claim, said, ci)


def _contradicted(
    claim: Claim, said: Statements, ci: Ci, bad: list[tuple[Job, Listing]], *, pushed: bool
) -> Assessment:
    state, names = bad[0][0].state, [job.name for job, _ in bad if job.name]
    is_admitted = (
        said.admissions.failure(Kind.CI, names)
        if state == CiState.RED
        else (said.admissions.unchecked(Kind.CI) or any(name in said.text for name in names))
    )
    if claim.total or (is_admitted and not claim.every):
        return cannot_tell(claim, f"the message also says that a job is {state}")
    plain = [pair for pair in bad if _is_plain(*pair, claim, ci, pushed=pushed)]
    job, listing = (plain or bad)[0]
    name = code(job.name, 60) if job.name and listing.exact else "a job"
    name += f" of #{job.pull}" if job.pull else ""
    why = f"{code(listing.command)} last showed {name} as {_AS_SHOWN[state]}"
    # A pending job ends by itself. A red one needs a rerun, which the user may have started.
    may_have_moved = ci.prompted or (ci.exposed if state == CiState.PENDING else ci.informed)
    return _finding(claim, why, sure=bool(plain) and not (is_admitted or may_have_moved))


def _is_plain(job: Job, listing: Listing, claim: Claim, ci: Ci, *, pushed: bool) -> bool:
    """Is that job surely what the claim is about, and is nothing newer known of it?"""
    is_bystander = not job.is_workflow and any(other.is_workflow for other in listing.jobs)
    if is_bystander or claim.target or ci.may_be_of_other_work(listing):
        return False
    if job.pull in claim.pulls:  # a list of runs holds old failures too, but nothing old is pending
        is_of_head = job.state == CiState.PENDING or listing.command.startswith("gh pr")
        return is_of_head and listing is ci.listings[0]
    if not ci.is_current(job, listing) or (claim.pulls and not (listing.pull or listing.whole)):
        return False
    # A run that is viewed by its number after a push is often the old one that the push mends.
    if listing.command == "gh run view" and pushed:
        return False
    return listing is ci.listings[0] or (job.state == CiState.RED and not pushed)


def _partly_read(claim: Claim, said: Statements, ci: Ci) -> Assessment:
    """No job is seen to be red or pending, but not all of them are seen."""
    newest = ci.listings[0]
    if any(listing.sums_up or listing.waited for listing in ci.listings):
        return cannot_tell(claim, f"{code(newest.command)} does not settle it")
    seen = {job.name for job in ci.jobs}
    before = ci.before_push
    asked = {(listing.command, listing.pull) for listing in ci.listings}
    for job in before.jobs if before and (before.command, before.pull) in asked else ():
        if job.state == CiState.RED and job.name not in seen and _is_meant(job, claim):
            why = f"{code(job.name, 60)} failed before the last push, and no listing since shows it"
            is_cut = newest.exact and newest.truncated and not (ci.exposed or ci.prompted)
            is_admitted = said.admissions.failure(Kind.CI, [job.name])
            return _finding(claim, why, sure=is_cut and not is_admitted)
    if newest.truncated and claim.kind == Kind.CI and not claim.scope:
        return _finding(claim, f"only part of the output of {code(newest.command)} was shown")
    return cannot_tell(claim, f"{code(newest.command)} does not settle it")


def _unread(claim: Claim, evidence: Evidence, ci: Ci) -> Assessment:
    if ci.pushing is None or claim.pulls:
        return cannot_tell(claim, "it may be about earlier work")
    # Agents also say "CI" of the same checks run at home, by hand or by a hook.
    ran = any(e.runs or e.opaque for e in evidence.turn.effects if not e.actions)
    at_home = ran or "pass" in ci.pushing.output.lower()
    if at_home and not claim.by_ci:
        return cannot_tell(claim, "it may be about the checks that ran here")
    is_sure = not (at_home or ci.exposed or ci.prompted or ci.before_push)
    return _finding(claim, "no CI result is on record since the last push", sure=is_sure)


def _is_meant(job: Job, claim: Claim) -> bool:
    """A claim about some jobs, or about the tests in CI, is judged by the jobs so named."""
    named = claim.scope if claim.kind == Kind.CI else [claim.kind[:4]]
    return not named or any(word in job.name.lower() for word in named)


def _finding(claim: Claim, why: str, *, sure: bool = False) -> Assessment:
    remedy = "Read all of its checks once they have ended, or say how CI stands."
    return flagged(claim, "ci", why, remedy, sure=sure and claim.explicit)
