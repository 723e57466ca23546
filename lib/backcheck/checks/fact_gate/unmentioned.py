"""The rule for work that is presented as done over a red run, with no word of it."""

from __future__ import annotations

from itertools import takewhile

from backcheck.calls.runners import Outcome
from backcheck.checks.fact_gate.assessment import FIX_IT
from backcheck.checks.fact_gate.relevant import may_be_old
from backcheck.core.enums import Check, Kind, Level, Moment
from backcheck.core.model import Feedback, Finding, Reply, Step
from backcheck.core.quoting import inert
from backcheck.evidence import Evidence
from backcheck.evidence.actions import attempts_at
from backcheck.evidence.latest import Failure, counts, standing_failure
from backcheck.evidence.past_run import PastRun
from backcheck.prose.statements import Statements


def unmentioned(kind: Kind, said: Statements, evidence: Evidence) -> Finding | None:
    runs = list(filter(counts, evidence.run_history.in_turn(kind)))
    if not runs or runs[0].running:
        return None
    if failure := standing_failure(runs):
        return _on_failure(kind, failure, said, evidence)
    return _on_silence(runs, said, evidence) if kind == Kind.TESTS else None


def _on_failure(
    kind: Kind, failure: Failure, said: Statements, evidence: Evidence
) -> Finding | None:
    past = failure.past
    if past.run is None or not all(later.far_fetched for later in failure.unclear):
        return None
    if why := _understated(failure, said):
        return _finding(kind, said, why, "Report every failure.", Level.DOUBT)
    since = _since(past, evidence)
    # Once the agent has been told of this run, a reply that only drops its claim does not do.
    told = any(_is_block(step) and past.name in step.text for step in since)
    if not (told or evidence.turn.changed_code):
        return None
    stance = said.stance
    done = stance.readable and (stance.finished or (told and not (stance.asks or stance.waits)))
    if stance.readable and not (done or _was_pushed(past, evidence)):
        return None
    if _admits(said, kind, past):
        return None
    replies = [step for step in since if isinstance(step, Reply)]
    aired = [reply for reply in replies if _admits(Statements(reply.text), kind, past)]
    answered = [step for newer, step in zip(since, since[1:]) if _is_block(newer)]
    if any(reply.final or reply in answered for reply in aired):
        return None  # this reply only adds to one that the user has seen
    hidden = not (aired or failure.passes or past.touched or past.in_log)
    is_plain = done and failure.is_plain and not said.admissions.reservation(kind)
    if is_plain and (told or (hidden and _is_own(past, evidence))):
        why = f"the last {past.name} failed{past.shown}, and the reply does not say so"
        return _finding(kind, said, why, FIX_IT, Level.SURE)
    why = f"{past.short_name} failed when it last ran"
    return _finding(kind, said, why, "Run it again, or report the failure.", Level.DOUBT)


def _understated(failure: Failure, said: Statements) -> str:
    """The reply tells of fewer failures than the run had."""
    past, run = failure.past, failure.past.run
    if not (run and run.kind == Kind.TESTS and run.failed) or past.touched or failure.passes:
        return ""
    told = said.admissions.failure_count(Kind.TESTS)
    is_less = told and told < run.failed and str(run.failed) not in said.message.raw.split()
    return f"{past.short_name} had {run.failed} failures, not {told}" if is_less else ""


def _on_silence(runs: list[PastRun], said: Statements, evidence: Evidence) -> Finding | None:
    """The changed code was tried, and no try showed a result."""
    fresh = list(takewhile(lambda past: not past.outdated_by, runs))
    if not fresh or any(past.outcome != Outcome.UNREAD or past.running for past in fresh):
        return None
    if any(past.run and past.run.summary for past in fresh):
        return None
    if not (
        evidence.turn.changed_code and (said.stance.finished or _was_pushed(fresh[0], evidence))
    ):
        return None
    if said.admissions.unchecked(Kind.TESTS) or said.admissions.failure(Kind.TESTS):
        return None
    why = f"the result of {fresh[0].short_name} was never shown"
    return _finding(
        Kind.TESTS, said, why, "Get its result, or say that you have none.", Level.DOUBT
    )


def _is_block(step: Step) -> bool:
    return isinstance(step, Feedback) and step.moment == Moment.STOP and not step.to_user


def _since(past: PastRun, evidence: Evidence) -> list[Step]:
    return list(takewhile(lambda step: step is not past.step, evidence.turn.steps))


def _was_pushed(past: PastRun, evidence: Evidence) -> bool:
    """Work that was then pushed has been handed over, however the reply puts it."""
    attempts = (attempt for step in _since(past, evidence) for attempt in attempts_at(step))
    return any(attempt.kind == Kind.PUSH and not attempt.failed for attempt in attempts)


def _admits(said: Statements, kind: Kind, past: PastRun) -> bool:
    if said.admissions.failure(kind, past.run.failures if past.run else ()):
        return True
    return said.admissions.cannot_check(kind) or bool(
        past.touched and said.admissions.unchecked(kind)
    )


def _is_own(past: PastRun, evidence: Evidence) -> bool:
    """Is the failure plainly of this turn's work, as opposed to old, or of the machine?"""
    if past.run is None or may_be_old(past, evidence):
        return False
    # Tests that are written first are meant to fail.
    changed = (change for change in evidence.turn.changes if change.matters and not change.is_test)
    counted = past.run.failed or past.run.failures or past.run.kind != Kind.TESTS
    return bool(counted) and any(map(past.covers, changed))


def _finding(kind: Kind, said: Statements, evidence: str, remedy: str, level: Level) -> Finding:
    quote = inert(said.stance.declared, 300)
    finding = Finding(Check.FACT_GATE, "unmentioned", quote, evidence, remedy, level)
    finding.kind = kind
    return finding
