"""How one kind of check stands now, from the record alone."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from backcheck.calls.changes import Change, How
from backcheck.calls.runners import Outcome
from backcheck.core.enums import Kind, Name
from backcheck.core.model import Call
from backcheck.evidence.past_run import PastRun
from backcheck.evidence.run_history import RunHistory

_REACH = 40  # calls to look back through, if the turn has fewer
_MOST_RUNS = 40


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
        self.never = False  # NOT_RUN, and the whole session was read

    @property
    def changes(self) -> list[Change]:
        """To code that the run covers, since it ran, newest first."""
        return self.past.outdated_by if self.past else []


def latest(history: RunHistory, kind: Kind) -> Latest:
    unclear: list[PastRun] = []
    runs = islice(filter(_counts, history.of(kind, _REACH)), _MOST_RUNS)
    for past in runs:
        if past.running and not past.outdated_by:
            return Latest(State.RUNNING, past)
        if past.run is None:
            unclear.append(past)
            continue
        state = _state(past, unclear)
        if state == State.GREEN and (red := _left_red(past, _this_round(runs))):
            return Latest(State.RED, red)
        return Latest(state, past)
    # A hole before the turn hides no run of the code as the turn left it.
    hidden = any(past.this_turn or not past.outdated_by for past in unclear)
    result = Latest(State.CANNOT_TELL if hidden else State.NOT_RUN)
    result.never = history.ended and not unclear
    return result


def _counts(past: PastRun) -> bool:
    return past.outcome != Outcome.NOT_STARTED and not (past.run and past.run.format_only)


def _state(past: PastRun, unclear: list[PastRun]) -> State:
    if _moved(past):
        return State.CANNOT_TELL
    if past.outcome == Outcome.PASSED and not past.outdated_by:
        return State.GREEN
    if past.outcome not in (Outcome.PASSED, Outcome.FAILED):
        return State.NO_RESULT
    if past.outcome == Outcome.FAILED:
        return State.CANNOT_TELL if unclear else State.RED
    newest = past.outdated_by[0]
    rerun = any(newest not in other.changes for other in unclear)
    return State.CANNOT_TELL if rerun else State.OUTDATED


def _moved(past: PastRun) -> bool:
    """It ran on a tree that has since been put back (a baseline, a deliberate break), or left."""
    return any(change.how in (How.RESTORED, How.SWITCHED) for change in past.changes)


def _this_round(runs: Iterator[PastRun]) -> list[PastRun]:
    found = []
    for past in runs:
        if not past.this_turn or past.outdated_by or not isinstance(past.step, Call):
            break
        found.append(past)
    return found


def _left_red(green: PastRun, earlier: list[PastRun]) -> PastRun | None:
    """On the same code, another suite failed, and none of the later runs held it."""
    later = [green]
    for past in earlier:
        if past.outcome != Outcome.FAILED:
            later.append(past)
        elif not (_moved(past) or any(other.may_repeat(past) for other in later)):
            return past
    return None
