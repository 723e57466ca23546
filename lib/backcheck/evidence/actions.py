"""What a turn shipped, got round or left open.

This is the door to those readers: a turn that did none of it loads none of them.
"""

from __future__ import annotations

from backcheck.calls.effects import effects_of
from backcheck.core.enums import Kind
from backcheck.core.model import Call, History, Step, Todo, per_step
from backcheck.evidence.turn import Turn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.calls.actions import Attempt, Result
    from backcheck.calls.changes import Change
    from backcheck.evidence.bypass import Bypass

_STUB_WORDS = ("mplement", "todo!(", "TODO(")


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
    from backcheck.calls.actions import Result

    pushes: list[Attempt] = []
    unseen = False
    for step in turn.steps:
        unseen = unseen or may_have_acted(step)
        for attempt in attempts_at(step):
            if attempt.failed:
                continue
            if attempt.kind == Kind.COMMIT:
                if any(p.worked and p.folder == attempt.folder for p in pushes):
                    return Result.WORKED
                return Result.UNKNOWN if pushes or unseen else Result.FAILED
            if attempt.kind == Kind.PUSH:
                pushes.append(attempt)
            unseen = unseen or attempt.kind in (Kind.PULL_REQUEST, Kind.DEPLOY)  # these may push
    return None


def has_failed_run(turn: Turn) -> bool:
    return any(run.went_wrong for effects in turn.effects for run in effects.runs)


def bypasses(turn: Turn) -> list[Bypass]:
    """Those of this turn that still stand."""
    by_option = any(attempt.bypass for attempt in attempts(turn))
    by_edit = bool(turn.changes) and has_failed_run(turn)
    if not (by_option or by_edit):
        return []
    from backcheck.evidence import bypass

    return [*bypass.by_option(turn), *(bypass.by_edit(turn) if by_edit else ())]


def open_todos(turn: Turn, timeline: History) -> list[Todo]:
    """What is left on the agent's own list, in its order, if this turn touched the list."""
    if not any(call.todos for call in turn.calls):
        return []
    from backcheck.evidence import loose_ends

    return loose_ends.open_on(timeline)


def stubs(turn: Turn) -> list[tuple[Change, str]]:
    """Each placeholder that the turn wrote into the code and left there, with its line."""
    texts = (new for call in turn.calls for edits in call.edits.values() for _, new in edits)
    if not any(word in text for text in texts for word in _STUB_WORDS):
        return []
    from backcheck.evidence import loose_ends

    return list(loose_ends.stubs_in(turn.changes))


@per_step
def may_have_acted(step: Step) -> bool:
    """Could it have taken an action that its record does not show, as a script or a tool can?"""
    from backcheck.calls import programs
    from backcheck.evidence.activity import is_opaque

    if not (isinstance(step, Call) and is_opaque(step)):
        return is_opaque(step)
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
