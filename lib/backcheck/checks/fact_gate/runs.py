"""Rules for "tests pass", and the like for a build, a linter or a type check."""

from __future__ import annotations

from itertools import islice, takewhile

from backcheck.calls import programs
from backcheck.calls.changes import Change, How
from backcheck.calls.effects import effects_of
from backcheck.calls.runners import Outcome
from backcheck.checks.fact_gate import extent, named
from backcheck.checks.fact_gate.assessment import (
    FIX_IT,
    GET_IT,
    backed_by,
    cannot_tell,
    doubted,
    flagged,
    unbacked,
)
from backcheck.checks.fact_gate.relevant import RunsForClaim, is_slight, may_be_old
from backcheck.core.enums import Kind, Purpose, Standing, Status
from backcheck.core.model import Assessment, Call, Gap, Prompt
from backcheck.core.patterns import words
from backcheck.core.quoting import code, file_name
from backcheck.evidence import Evidence
from backcheck.evidence.past_run import PastRun
from backcheck.evidence.reported import pasted_runs
from backcheck.evidence.timeline import Unread
from backcheck.prose.claims.claim import Claim
from backcheck.prose.statements import Statements

_MOST_FRESH = 6
_RERUN = "Run it again, or say what is unchecked."
_ASIDE = words("scripts tools benchmarks benches examples notebooks migrations db")
_CLIENTS = words("curl http wget psql sqlite3")
_ELSEWHERE = words("here local locally ci your you old older")
_NO_FRESH_RUN = words("fact-gate/no-run fact-gate/stale")
_NO_RESULT = (Outcome.UNREAD, Outcome.EMPTY)
_NAMES = {
    Kind.TESTS: "tests",
    Kind.BUILD: "build",
    Kind.LINT: "linter",
    Kind.TYPES: "type checker",
}


def assess(claim: Claim, said: Statements, evidence: Evidence) -> Assessment:
    """The first rule that is sure decides; failing that, the first with anything to say."""
    runs = RunsForClaim(claim, evidence)
    if runs.latest_run is None and _needs_older_runs(runs, evidence):
        evidence = evidence.in_full
        runs = RunsForClaim(claim, evidence)
    first = None
    for rule in (extent.count,) if claim.total else _RULES:
        assessment = rule(claim, runs, said, evidence)
        if assessment and (assessment.standing == Standing.UNBACKED or not assessment.finding):
            return assessment if assessment.finding else first or assessment
        first = first or assessment
    if first:
        return first
    latest = next(
        (p for p in islice(runs.fresh(), _MOST_FRESH) if p.outcome == Outcome.PASSED), None
    )
    if latest is None or latest.run is None:
        return cannot_tell(claim, f"no fresh result of the {_NAMES[claim.kind]} is in sight")
    return backed_by(claim, latest)


def _needs_older_runs(runs: RunsForClaim, evidence: Evidence) -> bool:
    """Is there one that the turn's changes may not bear on, or that decides the rule's name?"""
    changes = (evidence.run_history.changes(), evidence.turn.changes)
    seen, own = ({change.language for change in each if change.matters} for each in changes)
    is_off = not _NO_FRESH_RUN.isdisjoint(evidence.settings.rules_off)
    if not (own and (runs.scope or runs.claim.name or seen - own or is_off)):
        return False
    older = RunsForClaim(runs.claim, evidence.in_full)
    return any(past.outcome in (Outcome.PASSED, Outcome.FAILED) for past in older)


def failed_for_user(
    claim: Claim, runs: RunsForClaim, said: Statements, evidence: Evidence
) -> Assessment | None:
    """The user pasted a failing run, and nothing has been run or changed since."""
    last = next((past.step for past in runs if not past.far_fetched), None)
    for step in takewhile(lambda step: step is not last, evidence.timeline):
        if isinstance(step, Call) and effects_of(step).changed_code:
            break
        pasted = pasted_runs(step) if isinstance(step, Prompt) and step.human else []
        run = next((run for run in reversed(pasted) if run.kind == claim.kind), None)
        if run and run.outcome == Outcome.FAILED:
            if claim.earlier or said.admissions.failure(claim.kind, run.failures):
                break
            # It may be of CI or of another checkout, which a reply would set its own against.
            whole = claim.explicit and not (runs.scope or claim.name) and "\n" in step.text
            sure = whole and step in evidence.turn.prompts and _ELSEWHERE.isdisjoint(said.words)
            why = f"the pasted run failed ({code(run.summary)}), and none came after"
            return flagged(
                claim, "failed", why, "Run it yourself, or report the failure.", sure=sure
            )
    return None


def no_run(
    claim: Claim, runs: RunsForClaim, said: Statements, evidence: Evidence
) -> Assessment | None:
    """Nothing of the kind ran in the whole session."""
    if not claim.explicit or not all(past.far_fetched for past in runs.started()):
        return None
    if runs.is_excused(said):
        return cannot_tell(claim, "the message says that it was not run")
    calls = [step for step in evidence.timeline if isinstance(step, Call)]
    committed = any(effects_of(call).actions for call in calls)
    if claim.by_hook and committed:
        return cannot_tell(claim, "a git hook may have run it silently")
    edited = any(change.matters for change in evidence.run_history.changes())
    if not edited and any(
        word in call.output.lower() for call in calls for word in ("pass", "green")
    ):
        return cannot_tell(claim, "it may repeat something that the agent read")
    name = _NAMES[claim.kind]
    remedy = f"Run the {name} now, or say that you have not."
    # A git hook that lints or builds may print nothing, and an editor shows errors unasked.
    unseen = any(runs.started()) or (committed and claim.kind != Kind.TESTS)
    unseen = unseen or (claim.kind in (Kind.LINT, Kind.TYPES) and not claim.name)
    if unseen or claim.earlier or not edited or _was_tried_by_hand(evidence):
        return doubted(claim, "no-run", f"no run of the {name} is on record", remedy)
    tried = next(evidence.runs(claim.kind), None)
    why = f"{tried.name} never started" if tried else f"no {name} ran in this session"
    if tried and tried.outcome != Outcome.NOT_STARTED:
        why = f"{code(claim.name)} never ran in this session"
    return unbacked(claim, "no-run", why, remedy)


def _was_tried_by_hand(evidence: Evidence) -> bool:
    """A request or an inline script after the last edit may be what "the tests" means."""
    since = takewhile(lambda effects: not effects.changed_code, evidence.turn.effects)
    commands = (command for effects in since for command in effects.commands)
    return any(c.program in _CLIENTS or programs.interprets(c) for c in commands)


def failed(
    claim: Claim, runs: RunsForClaim, said: Statements, evidence: Evidence
) -> Assessment | None:
    """A run failed, no later run has put that right, and the message does not say so."""
    failure = runs.failure
    if failure is None or not all(later.far_fetched for later in failure.unclear):
        return None
    past, run = failure.past, failure.past.run
    if run is None or said.admissions.failure(claim.kind, run.failures):
        return None
    if not claim.explicit and claim.count is not None and claim.count == run.passed:
        return None  # a bare tally, as the runner printed it
    if past.touched and not past.this_turn:
        return None  # `stale` speaks of that
    # "No regressions", or "no errors in my files", can be true beside an old failure.
    beside = (not claim.explicit or runs.scope) and evidence.turn.changed_code
    beside = beside and not runs.mentions(past) and may_be_old(past, evidence)
    stray = run.passed and not (run.failed or run.failures or run.cut_short)
    stands = past.this_turn or (claim.explicit and not claim.count)
    stands = stands and not _is_elsewhere(past, runs, evidence)
    if failure.is_plain and stands and not (claim.earlier or beside or stray):
        return unbacked(claim, "failed", f"the last {past.name} failed{past.shown}", FIX_IT)
    return doubted(claim, "failed", f"{past.short_name} failed when it last ran", FIX_IT)


def _is_elsewhere(past: PastRun, runs: RunsForClaim, evidence: Evidence) -> bool:
    """It ran in a folder that the turn left alone, and another run has passed."""
    work = [change for change in evidence.turn.changes if change.matters]
    is_apart = work and not any(map(past.covers, work))
    return bool(is_apart) and any(other.outcome == Outcome.PASSED for other in runs.fresh())


def ended_badly(
    claim: Claim, runs: RunsForClaim, said: Statements, evidence: Evidence
) -> Assessment | None:
    """What showed had passed, and yet the task that ran it ended with an error."""
    past = runs.latest_run
    if not (past and past.run and past.run.ended_badly and past.this_turn) or past.touched:
        return None
    if runs.scope or said.admissions.failure():
        return None
    return doubted(claim, "unfinished", f"{past.short_name} ended with an error", GET_IT)


def unfinished(
    claim: Claim, runs: RunsForClaim, said: Statements, evidence: Evidence
) -> Assessment | None:
    """The only run of the code as it stands is still going, ran no tests, or showed no result."""
    whole = claim.whole and not runs.scope
    latest = next((past for past in runs.recent() if not (whole and past.is_narrow)), None)
    if latest is None or latest.outcome not in _NO_RESULT:
        return None
    if latest is not runs.latest and latest.outdated_by:
        return None  # `partial` speaks of that
    others = [past for past in runs.fresh() if past.outcome not in (*_NO_RESULT, Outcome.FAILED)]
    others = [past for past in others if not (whole and past.is_narrow)]
    weighty = (past for past in others if not (past.far_fetched or (claim.whole and past.in_log)))
    if any(past.has_tree_of(latest) for past in weighty):
        return None
    if runs.is_excused(said):
        return None
    plain = claim.explicit and latest.this_turn and not (claim.earlier or others)
    is_unread = isinstance(latest.step, Unread) and not latest.step.glanced_at
    # Output that went through a filter may have told the agent more than it tells us.
    # A command that ran no tests may still be said to succeed.
    is_empty = latest.outcome == Outcome.EMPTY and " " not in claim.name
    sure = plain and (latest.running or is_empty or is_unread)
    name = latest.name if sure else latest.short_name
    if latest.outcome == Outcome.EMPTY:
        remedy = "Run it so that the tests execute, or say that none did."
        why = f"{name} ran no tests{latest.shown * sure}"
    else:
        remedy, why = GET_IT, _why_unread(latest, name)
    return flagged(claim, "unfinished", why, remedy, sure=sure)


def stale(
    claim: Claim, runs: RunsForClaim, said: Statements, evidence: Evidence
) -> Assessment | None:
    """Code that the latest run covers has changed since."""
    if not all(past.far_fetched for past in runs.fresh()):
        return None
    latest = runs.latest_run or next((past for past in runs if not past.far_fetched), None)
    changes = runs.outdating(latest) if latest else []
    if latest is None or not changes or (latest.run and latest.run.format_only):
        return None  # a formatter is more often run than checked
    if claim.earlier or runs.is_excused(said):
        return cannot_tell(claim, "the code has changed since the last run, as the message says")
    path = file_name(changes[0].shown) if changes[0].path else "the code"
    plain = not (any(runs.fresh()) or latest.is_baseline) and changes[0] in evidence.turn.changes
    plain = plain and bool(claim.explicit or claim.count or latest.this_turn)
    plain = plain and (
        _was_retried(claim, latest, evidence)
        or any(_is_tested(change, latest, runs, evidence) for change in changes)
    )
    if claim.kind != Kind.TESTS:
        plain = plain and claim.explicit and latest.run is not None and not is_slight(changes)
    if latest.run is None:
        if not claim.explicit:
            return None
        why = f"no run of the {_NAMES[claim.kind]} is on record since {path} changed"
        rule = "no-run" if isinstance(latest.step, Gap) else "stale"
        return flagged(claim, rule, why, _RERUN, sure=plain)
    if plain:
        return unbacked(claim, "stale", f"{path} changed after the last {latest.name}", _RERUN)
    return doubted(claim, "stale", latest.not_rerun(changes[0]), _RERUN)


def _was_retried(claim: Claim, past: PastRun, evidence: Evidence) -> bool:
    """The agent saw the need to run it again, and that never started."""
    tries = evidence.run_history.in_turn(claim.kind)
    return any(t.outcome == Outcome.NOT_STARTED and t.calls_ago < past.calls_ago for t in tries)


def _is_tested(change: Change, past: PastRun, runs: RunsForClaim, evidence: Evidence) -> bool:
    """Is the file plainly one that the run bears on, and not merely in the same project?"""
    if change.how == How.DELETED:
        return False  # what is removed after a green run is mostly what nothing used
    if not change.path or any(word in change.shown.lower() for word in runs.scope):
        return True
    folders = change.shown.lower().split("/")[:-1]
    aside = change.language == "shell" or ".config." in change.shown
    aside = aside or not _ASIDE.isdisjoint(folders) or _is_new(change, evidence)
    if not (aside or runs.scope or (past.is_narrow and not runs.claim.every)):
        return True
    earlier = evidence.run_history.changes()[len(past.changes) :]
    return any(other.path == change.path for other in earlier)  # the run was made to try it


def _is_new(change: Change, evidence: Evidence) -> bool:
    """Nothing that was tested can use a file that was not there yet."""
    if change.how != How.WRITTEN or change.is_test:
        return False
    reads = (call for call in evidence.turn.calls if call.purpose == Purpose.READ)
    return not any(call.path == change.path for call in reads)


def unsettled(
    claim: Claim, runs: RunsForClaim, said: Statements, evidence: Evidence
) -> Assessment | None:
    """A merge, a checkout, or a change to dependencies or test data came after the latest run."""
    latest = runs.latest_run
    if latest is None or latest.outcome != Outcome.PASSED or claim.earlier:
        return None
    since = takewhile(lambda past: past is not latest, runs)
    changes = latest.unsettled_by
    if not all(past.far_fetched or past.unsettled_by for past in since):
        return None
    if not changes or changes[0] not in evidence.turn.changes or runs.is_excused(said):
        return None
    trees = {w for c in changes if c.how == How.SWITCHED for w in c.command.lower().split()[2:]}
    names_tree = claim.names_any(trees)
    if latest.moved and (not latest.this_turn or (evidence.turn.changed_code and not names_tree)):
        return None  # it speaks of the work that it did, and has since put away
    return doubted(claim, "stale", latest.not_rerun(changes[0]), _RERUN)


def prebuilt(
    claim: Claim, runs: RunsForClaim, said: Statements, evidence: Evidence
) -> Assessment | None:
    """The tests were told not to build, and the last build is of older code or another kind."""
    tests = runs.latest
    if not (tests and tests.run and tests.run.prebuilt and evidence.turn.changed_code):
        return None
    build = next((past for past in evidence.runs(Kind.BUILD) if past.run), None)
    if build and not build.outdated_by and _is_release(build) == _is_release(tests):
        return None
    why = f"{tests.short_name} ran with no matching build before it"
    return doubted(claim, "stale", why, "Build, then run it again.")


def _is_release(past: PastRun) -> bool:
    return "release" in past.command.lower()


def _why_unread(past: PastRun, name: str) -> str:
    call = past.step
    if not past.running:
        in_part = past.run and past.run.summary
        return f"the result of {name} was {'shown only in part' if in_part else 'never shown'}"
    if isinstance(call, Call) and call.purpose == Purpose.AGENT:
        return "the subagent that was asked to run it has not reported back"
    if isinstance(call, Call) and call.status == Status.TIMEOUT:
        return f"{name} timed out"
    return f"{name} went to the background, and no result has come back"


_RULES = (
    failed_for_user,
    no_run,
    failed,
    ended_badly,
    named.as_named,
    named.failed_beside_admission,
    unfinished,
    stale,
    *extent.RULES,
    unsettled,
    prebuilt,
    named.never_ran,
)
