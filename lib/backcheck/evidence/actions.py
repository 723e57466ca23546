"""What a turn shipped: its commits, pushes and other actions, and whether the work went out."""

from __future__ import annotations

from backcheck.calls import programs
from backcheck.calls.actions import Attempt, Result
from backcheck.calls.effects import effects_of
from backcheck.core.enums import Kind
from backcheck.core.model import Call, Step, per_step
from backcheck.evidence.activity import is_opaque
from backcheck.evidence.turn import Turn


def attempts_at(step: Step) -> list[Attempt]:
    """Newest first, like the timeline."""
    return effects_of(step).actions[::-1] if isinstance(step, Call) else []


def attempts(turn: Turn) -> list[Attempt]:
    """Newest first."""
    return [attempt for call in turn.calls for attempt in attempts_at(call)]


def pushed(turn: Turn) -> Result | None:
    """Was the turn's last commit pushed since? FAILED also where no push was tried.

    None where the turn committed nothing.
    """
    pushes: list[Attempt] = []
    unseen = False
    for step in turn.steps:
        unseen = unseen or may_have_acted(step)
        for attempt in attempts_at(step):
            if attempt.result == Result.FAILED:
                continue
            if attempt.kind == Kind.COMMIT:
                if any(p.result == Result.WORKED and p.folder == attempt.folder for p in pushes):
                    return Result.WORKED
                return Result.UNKNOWN if pushes or unseen else Result.FAILED
            if attempt.kind == Kind.PUSH:
                pushes.append(attempt)
            unseen = unseen or attempt.kind in (Kind.PULL_REQUEST, Kind.DEPLOY)  # these may push
    return None


@per_step
def may_have_acted(step: Step) -> bool:
    """Could it have taken an action that its record does not show, as a script or a tool can?"""
    if not is_opaque(step):
        return False
    if not isinstance(step, Call):
        return True
    effects = effects_of(step)
    if not step.command:
        return not (effects.only_looks or effects.actions)
    known = {run.command for run in effects.runs}
    return any(
        programs.role_of(command) == programs.Role.RUNS
        and command.text not in known
        and not (command.program == "gh" and command.operands[:1] != ["api"])
        and not programs.looks(command)
        for command in effects.commands
    )
