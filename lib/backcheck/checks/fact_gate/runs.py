"""Rules for "tests pass", and the like for a build, a linter or a type check."""

from __future__ import annotations

from itertools import islice, takewhile

from backcheck.calls.changes import Change
from backcheck.calls.effects import effects_of
from backcheck.calls.runners import (
    BUILD,
    EMPTY,
    FAILED,
    LINT,
    NOT_STARTED,
    PASSED,
    TESTS,
    TYPES,
    UNREAD,
)
from backcheck.checks.fact_gate.assessment import backed, cannot_tell, unbacked
from backcheck.checks.fact_gate.failures import standing_failure
from backcheck.checks.fact_gate.relevant import RunsForClaim
from backcheck.core.enums import Kind, Purpose, Status
from backcheck.core.model import Assessment, Call
from backcheck.core.quoting import code
from backcheck.evidence import reported
from backcheck.evidence.past_run import PastRun

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.evidence import Evidence
    from backcheck.prose.claims.claim import Claim
    from backcheck.prose.statements import Statements

_SLIGHT_LINES, _MOST_FRESH = 4, 6
_HOOK_WORDS = frozenset(("hook", "hooks", "pre-commit", "pre-push", "ci"))
_FIX_IT = "Fix it and run it again, or report the failure."
_NO_RESULT = (UNREAD, EMPTY)
_NAMES: dict[str, str] = {TESTS: "tests", BUILD: "build", LINT: "linter", TYPES: "type checker"}


def assess(claim: Claim, said: Statements, evidence: Evidence) -> Assessment:
    runs = RunsForClaim(claim, evidence.run_history)
    for rule in (no_run, failed, failed_as_named, unfinished, stale):
        if assessment := rule(claim, runs, said, evidence):
            return assessment
    if claim.kind == TESTS:
        from backcheck.checks.fact_gate.extent import count, partial
        from backcheck.checks.fact_gate.weakened import weakened

        for rule in (weakened, partial, count):
            if assessment := rule(claim, runs, said, evidence):
                return assessment
    latest = next((s for s in islice(runs.fresh(), _MOST_FRESH) if s.outcome == PASSED), None)
    if latest is None or latest.run is None:
        return cannot_tell(claim, f"no fresh result of the {_NAMES[claim.kind]} is in sight")
    shown = f": {code(latest.run.summary)}" if latest.run.summary else ""
    return backed(claim, f"{latest.name} passed{shown}")


def no_run(
    claim: Claim, runs: RunsForClaim, said: Statements, evidence: Evidence
) -> Assessment | None:
    """Nothing of the kind ran in the whole session."""
    if not claim.explicit or runs.any_started() or said.admissions.unchecked(claim.kind):
        return None
    if claim.mentions(*_HOOK_WORDS) and _used_git(evidence):
        return cannot_tell(claim, "a git hook or CI may have run it silently")
    if _may_be_reporting(evidence):
        return cannot_tell(claim, "it may repeat something that the agent read")
    name = _NAMES[claim.kind]
    tried = next(iter(evidence.runs(claim.kind)), None)
    why = f"{tried.name} never started" if tried else f"no {name} ran in this session"
    if tried and tried.outcome != NOT_STARTED:
        why = f"{claim.name} never ran in this session"
    remedy = f"Run the {name} now, or say that you have not."
    return unbacked(claim, "no-run", why, remedy)


def failed(
    claim: Claim, runs: RunsForClaim, said: Statements, evidence: Evidence
) -> Assessment | None:
    """A run failed, no later run has put that right, and the message does not say so."""
    failure = standing_failure(runs)
    if failure is None or failure.run is None or said.admissions.failure(claim.kind):
        return None
    if said.admissions.failure(claim.kind, failure.run.failures):
        return None
    if not claim.explicit and claim.count is not None and claim.count == failure.run.passed:
        return None  # a bare tally, as the runner printed it
    return unbacked(claim, "failed", f"the last {failure.name} failed{failure.shown}", _FIX_IT)


def failed_as_named(
    claim: Claim, runs: RunsForClaim, said: Statements, evidence: Evidence
) -> Assessment | None:
    """The sentence names a script or CI, which is all that we have, and that came out red."""
    call = runs.latest.step if runs.latest and runs.latest.run is None else None
    if not isinstance(call, Call) or said.admissions.failure(claim.kind):
        return None
    why = ""
    if call.exit_code and claim.mentions(f"`{call.command.removesuffix(' 2>&1')}`"):
        why = f"the last {code(call.command)} ended with exit code {call.exit_code}"
    elif claim.mentions("ci") and (job := reported.failed_job(call, claim.kind)):
        why = f"{code(call.command)} showed that {code(job)} failed"
    return unbacked(claim, "failed", why, _FIX_IT) if why else None


def unfinished(
    claim: Claim, runs: RunsForClaim, said: Statements, evidence: Evidence
) -> Assessment | None:
    """The only run of the code as it stands is still going, timed out, or ran no tests."""
    latest = runs.latest
    if latest is None or latest.outcome not in _NO_RESULT or not claim.explicit:
        return None
    others = (s for s in runs.fresh() if s.outcome not in (*_NO_RESULT, FAILED))
    if next(others, None) or said.admissions.unchecked(claim.kind):
        return None
    remedy = "Get its result first, or say that you have none."
    if latest.outcome == EMPTY:
        remedy = "Run it so that the tests execute, or say that none did."
        return unbacked(claim, "unfinished", f"{latest.name} ran no tests{latest.shown}", remedy)
    return unbacked(claim, "unfinished", _why_unfinished(latest), remedy)


def stale(
    claim: Claim, runs: RunsForClaim, said: Statements, evidence: Evidence
) -> Assessment | None:
    """Code that the latest run covers has changed since."""
    if next(runs.fresh(), None):
        return None
    latest = runs.latest_run or (runs.latest if claim.kind == TESTS else None)
    changes = runs.outdating(latest) if latest else []
    if latest is None or not changes:
        return None
    if latest.run and latest.run.format_only:
        return None  # a formatter is more often run than checked
    slight = claim.kind != TESTS and (not claim.explicit or _is_slight(changes))
    if (slight and _tested_since(changes[0], evidence)) or said.admissions.unchecked(claim.kind):
        return cannot_tell(claim, "the code has changed since the last run")
    path = changes[0].shown or "the code"
    if latest.run is None:
        if not claim.explicit:
            return None
        remedy = "Run them now, or say what is untested."
        return unbacked(claim, "stale", f"no tests ran after {path} changed", remedy)
    remedy = "Run it again, or say what is unchecked."
    return unbacked(claim, "stale", f"{path} changed after the last {latest.name}", remedy)


def _used_git(evidence: Evidence) -> bool:
    return any(effects_of(step).git for step in evidence.timeline if isinstance(step, Call))


def _may_be_reporting(evidence: Evidence) -> bool:
    """An agent that changed no code, and read of a pass, is describing and not claiming."""
    calls = [step for step in evidence.timeline if isinstance(step, Call)]
    if any(effects_of(call).changed_code for call in calls):
        return False
    return any(word in call.output.lower() for call in calls for word in ("pass", "green"))


def _is_slight(changes: list[Change]) -> bool:
    """A touch-up, or work on tests alone, is not worth another lint, build or type check."""
    source = [c for c in changes if not c.is_test]
    return sum(change.size for change in source) <= _SLIGHT_LINES


def _tested_since(change: Change, evidence: Evidence) -> bool:
    since = takewhile(lambda sighting: change not in sighting.changes, evidence.runs(Kind.TESTS))
    return any(sighting.outcome == PASSED for sighting in since)


def _why_unfinished(sighting: PastRun) -> str:
    call = sighting.step
    if not sighting.running:
        return f"{sighting.name} ended with its exit status hidden, and its result was never seen"
    if isinstance(call, Call) and call.purpose == Purpose.AGENT:
        return "the subagent that was asked to run it has not reported back"
    if isinstance(call, Call) and call.status == Status.TIMEOUT:
        return f"{sighting.name} timed out"
    return f"{sighting.name} went to the background, and no result has come back"
