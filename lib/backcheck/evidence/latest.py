"""How one kind of check stands now, from the record alone."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice

from backcheck.calls.changes import Change
from backcheck.calls.effects import effects_of
from backcheck.calls.runners import Outcome, Run
from backcheck.core.enums import Kind, Name
from backcheck.core.model import Call
from backcheck.evidence.past_run import PastRun
from backcheck.evidence.run_history import RunHistory

MOST_RUNS = 40
_ONE_ROUND = 25  # calls that make up one round of checking


class State(Name):
    GREEN = "green"  # it passed, and nothing that it covers has changed since
    OUTDATED = "outdated"  # it passed, and then `changes` came
    RED = "red"  # it failed, and nothing since has made that good; `changes` may have come since
    RUNNING = "running"  # it is still going, or timed out
    NO_RESULT = "no result"  # it ran, but no tests did, or its result does not show
    NOT_RUN = "not run"  # nothing of the kind is in sight, and nothing could have been it
    CANNOT_TELL = "cannot tell"  # something since may have run it, or put another tree in place


class Latest:
    """`past` is the run that decides it. With CANNOT_TELL, it is the last plain one, if any."""

    def __init__(self, state: State, past: PastRun | None = None) -> None:
        self.state, self.past = state, past

    @property
    def changes(self) -> list[Change]:
        """To what the run covers, since it ran, newest first."""
        return (self.past.outdated_by or self.past.unsettled_by) if self.past else []


class Failure:
    """A failed run that no later one is seen to have made good."""

    def __init__(self, past: PastRun, since: list[PastRun]) -> None:
        self.past = past
        self.passes = [later for later in since if later.outcome == Outcome.PASSED]  # of others
        self.unclear = [later for later in since if _may_overturn(later, past)]

    @property
    def is_plain(self) -> bool:
        """Is it the last word on the code that is there now, or on code only edited since?"""
        past = self.past
        return not (self.unclear or past.moved or (self.passes and past.touched) or self._is_rerun)

    @property
    def _is_rerun(self) -> bool:
        """Has another runner for the same language, as pytest is for unittest, passed it all?"""
        past, run = self.past, self.past.run
        whole = (p.run for p in self.passes if p.root == past.root and not p.is_narrow)
        is_tests = run is not None and run.kind == Kind.TESTS
        return is_tests and any(r and run and "" != r.language == run.language for r in whole)


def latest(history: RunHistory, kind: Kind, reach: int) -> Latest:
    unclear: list[PastRun] = []
    for past in islice(filter(counts, history.of(kind, reach)), MOST_RUNS):
        in_shell = isinstance(past.step, Call) and past.step.command
        if past.running and in_shell and not past.outdated_by:
            return Latest(State.RUNNING, past)
        if past.run is None or past.is_baseline or _is_not_of_the_code(past.run):
            unclear.append(past)
            continue
        failure = standing_failure(filter(counts, history.of(kind, past.calls_ago)))
        if failure and failure.is_plain:
            return Latest(State.RED, failure.past)
        return Latest(_state(past, unclear), past)
    # A hole before the turn hides no run of the code as the turn left it.
    hidden = any(past.this_turn or not past.outdated_by for past in unclear)
    return Latest(State.CANNOT_TELL if hidden else State.NOT_RUN)


def _is_not_of_the_code(run: Run) -> bool:
    """A log that CI wrote, or a tally that could as well be a health check's."""
    if run.from_log and not {"gh", "glab"}.isdisjoint(run.command.split()):
        return True
    return run.tool == "generic" and "test" not in (run.command + run.output).lower()


def counts(past: PastRun) -> bool:
    """A command that never started says nothing, and a formatter nothing of other lint."""
    return past.outcome != Outcome.NOT_STARTED and not (past.run and past.run.format_only)


def standing_failure(runs: Iterable[PastRun]) -> Failure | None:
    """Among runs, newest first: the last, or one of the same round that others then passed over."""
    since: list[PastRun] = []
    runs = (past for past in islice(runs, MOST_RUNS) if not (past.is_baseline or past.is_scratch))
    for past in runs:
        passes = [later for later in since if later.outcome == Outcome.PASSED]
        if passes and past.calls_ago > passes[0].calls_ago + _ONE_ROUND:
            return None
        if past.outcome == Outcome.PASSED and past.outdated_by:
            return None
        if past.outcome != Outcome.FAILED:
            since.append(past)
        elif not (past.set_aside or any(later.may_repeat(past) for later in passes)):
            # A suite that could not start has no failing tests to be passed over.
            run = past.run
            uncounted = run and run.kind == Kind.TESTS and not (run.failed or run.cut_short)
            if (passes and uncounted) or _is_outweighed(past, runs):
                return None
            return Failure(past, since)
    return None


def _is_outweighed(failure: PastRun, earlier: Iterable[PastRun]) -> bool:
    """The code is as it was at an earlier pass: the break was undone, or the log is not of it."""
    if not (failure.outdated_by or failure.in_log):
        return False
    green = next((past for past in earlier if past.outcome == Outcome.PASSED), None)
    return green is not None and not (green.outdated_by or green.moved)


def _may_overturn(later: PastRun, failure: PastRun) -> bool:
    """On unchanged code, two things cannot: a git hook that let it through, which therefore did
    not run the failing check, and the same command again at once with another filter."""
    if later.running or later.outcome not in (Outcome.UNKNOWN, Outcome.UNREAD):
        return False
    call = later.step
    if not isinstance(call, Call) or failure.outdated_by:
        return True
    if later.run is None:
        programs = [command.program for command in effects_of(call).commands]
        return not programs or not {"git", "cd"}.issuperset(programs)
    at_once = failure.calls_ago - later.calls_ago == 1
    return not (at_once and call.output.strip() and later.has_command_of(failure))


def _state(past: PastRun, unclear: list[PastRun]) -> State:
    if past.outcome not in (Outcome.PASSED, Outcome.FAILED):
        return State.NO_RESULT
    if past.outcome == Outcome.FAILED or past.moved:
        return State.CANNOT_TELL
    changes = past.outdated_by or past.unsettled_by
    if not changes:
        return State.GREEN
    rerun = any(changes[0] not in other.changes for other in unclear if not other.far_fetched)
    return State.CANNOT_TELL if rerun else State.OUTDATED
