"""The receipt: what a turn changed, ran and shipped, from the record alone."""

from __future__ import annotations

from itertools import islice, takewhile

from backcheck.core import paths
from backcheck.core.enums import Kind, Purpose, Status
from backcheck.core.model import Call, History, Step
from backcheck.evidence import actions
from backcheck.evidence.timeline import Unseen
from backcheck.evidence.turn import Turn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.calls.actions import Attempt
    from backcheck.calls.changes import Change
    from backcheck.calls.effects import Effects
    from backcheck.calls.flow import Link
    from backcheck.evidence.past_run import PastRun


def is_due(turn: Turn) -> bool:
    """Did the turn change the code or its setup, commit or push?"""
    attempts = (attempt for attempt in shipping(turn) if attempt.started)
    return edited(turn) or any(attempt.kind in (Kind.COMMIT, Kind.PUSH) for attempt in attempts)


def shipping(turn: Turn) -> list[Attempt]:
    """Its actions, newest first; none if they end in a trial commit in a temporary repository."""
    attempts = actions.attempts(turn)
    if attempts and attempts[0].kind == Kind.COMMIT:
        inside, cwd = f"{attempts[0].folder}/file", turn.steps[-1].cwd
        if cwd and not paths.is_within(inside, cwd) and paths.is_scratch(inside, cwd):
            return []
    return attempts


def edited(turn: Turn) -> bool:
    """A merge, a checkout or an install is no edit."""
    return turn.changed_code or any(change.path and change.affects for change in turn.changes)


def hides_edits(step: Step) -> bool:
    """A subagent with no record, or an edit whose result is missing."""
    if isinstance(step, Call):
        return step.purpose == Purpose.EDIT and step.status == Status.PENDING
    return isinstance(step, Unseen)


def shows_all_edits(turn: Turn) -> bool:
    is_whole = turn.on_record and not any(map(hides_edits, turn.steps))
    return is_whole and not any(map(_may_write_unseen, turn.effects))


def may_be_watched(timeline: History, reach: int) -> bool:
    """Was a command left in the background, where it may build or test after each edit?"""
    calls = islice((step for step in timeline if isinstance(step, Call)), reach)
    return any(call.command and (call.task or call.status == Status.BACKGROUND) for call in calls)


def ran_apart(past: PastRun, files: list[Change]) -> bool:
    """Did it run in a folder that holds none of this work, such as another checkout?"""
    work = [change for change in files if change.affects]
    is_placed = {"~", "$"}.isdisjoint(past.root)
    return is_placed and bool(work) and not any(map(past.covers, work))


def link_of(past: PastRun) -> Link | None:
    """The pipeline of a run, which tells whether it started and how it exited."""
    run, call = past.run, past.step
    if not (run and isinstance(call, Call)) or run.from_log:
        return None
    from backcheck.calls.flow import Flow

    links = (link for link in Flow(call).trace() if link.command.text == run.command)
    return next((link for link in links if link.command.position == run.position), None)


def call_of(attempt: Attempt, turn: Turn) -> Call:
    return next(call for call in turn.calls if attempt in actions.attempts_at(call))


def is_rebased(commit: Attempt, turn: Turn) -> bool:
    """Then the hash that git printed for it may be no more."""
    own = turn.effects[turn.calls.index(call_of(commit, turn))]
    later = [c for e in takewhile(lambda e: e is not own, turn.effects) for c in e.changes]
    later += (change for change in own.changes if change.position > commit.position)
    return any("rebase" in change.command and not change.path for change in later)


def _may_write_unseen(effects: Effects) -> bool:
    """As a script, a generator, a formatter or an unknown tool can. A check is taken not to."""
    if effects.only_looks or effects.call.status == Status.DENIED:
        return False
    if not effects.commands:
        return effects.call.purpose == Purpose.OTHER and not effects.actions
    from backcheck.calls.shell_changes import may_write_more

    writers = filter(may_write_more, effects.commands)
    return any(all(run.command != writer.text for run in effects.runs) for writer in writers)
