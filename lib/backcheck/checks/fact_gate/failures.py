"""Whether a failed run still stands against a claim."""

from __future__ import annotations

from backcheck.calls.changes import How
from backcheck.calls.effects import effects_of
from backcheck.calls.runners import FAILED, PASSED, TESTS, UNKNOWN, UNREAD
from backcheck.core.model import Call
from backcheck.evidence.past_run import PastRun

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.checks.fact_gate.relevant import RunsForClaim

_ONE_ROUND = 25  # calls that make up one round of checking
_MOST_UNCLEAR = 3
_BEYOND_UNITS = ("integration", "e2e", "playwright", "system", "smoke")


def standing_failure(runs: RunsForClaim) -> PastRun | None:
    """A failed run that was not deliberate, and that nothing since has made good."""
    passes: list[PastRun] = []
    unclear: list[PastRun] = []
    for sighting in runs.recent(_ONE_ROUND):
        if sighting.outcome in (UNKNOWN, UNREAD) and not sighting.running:
            unclear.append(sighting)
        elif sighting.outcome == PASSED:
            # Only a claim about all the tests answers for an earlier failure elsewhere.
            if runs.outdating(sighting) or not _is_general(runs):
                break
            passes.append(sighting)
        elif sighting.outcome == FAILED and not _was_set_aside(sighting):
            if any(_may_overturn(other, sighting, runs) for other in unclear):
                break
            if not passes:
                return None if _is_beside_the_claim(sighting, runs) else sighting
            if _was_left_failing(sighting, passes, runs):
                return sighting
        if len(unclear) > _MOST_UNCLEAR:
            break
    return None


def _is_general(runs: RunsForClaim) -> bool:
    claim = runs.claim
    return not (runs.scope or claim.name or "unit" in claim.scope) or claim.mentions("both")


def _was_set_aside(failure: PastRun) -> bool:
    """It ran on a tree that has since been put back (a baseline, a deliberate break), or left."""
    put_back = any(change.how in (How.RESTORED, How.SWITCHED) for change in failure.changes)
    return put_back or (bool(failure.changes) and not failure.this_turn)


def _may_overturn(unclear: PastRun, failure: PastRun, runs: RunsForClaim) -> bool:
    """On unchanged code, two things cannot: a git hook that let it through, which therefore did
    not run the failing check, and the same command again at once with another filter."""
    call = unclear.step
    if not isinstance(call, Call) or runs.outdating(failure):
        return True
    if unclear.run is None:
        return not all(command.program in ("git", "cd") for command in effects_of(call).commands)
    at_once = failure.calls_ago - unclear.calls_ago == 1
    return not (at_once and call.output.strip() and unclear.has_command_of(failure))


def _is_beside_the_claim(failure: PastRun, runs: RunsForClaim) -> bool:
    """A claim about some of the tests can rest on another run, or on the part that passed."""
    if _is_general(runs) or failure.run is None:
        return False
    if other := next((s for s in runs.fresh() if s.outcome == PASSED), None):
        return not other.has_command_of(failure)
    shown = " ".join([failure.run.command, *failure.run.failures]).lower()
    units_only = "unit" in runs.claim.scope and any(word in shown for word in _BEYOND_UNITS)
    return bool((runs.scope or units_only) and failure.run.passed) and not runs.mentions(failure)


def _was_left_failing(failure: PastRun, passes: list[PastRun], runs: RunsForClaim) -> bool:
    """Later runs passed, but none of them held the tests that had failed."""
    claim = runs.claim
    if failure.run is None or (claim.kind == TESTS and not failure.run.failed):
        return False
    if claim.count is not None and any(s.run and s.run.passed == claim.count for s in passes):
        return False  # the number says which run is meant
    return not runs.outdating(failure) and not any(s.may_repeat(failure) for s in passes)
