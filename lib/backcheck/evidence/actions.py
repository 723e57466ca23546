"""What a turn shipped, got round or left open.

This is the door to those readers: a turn that did none of it loads none of them.
"""

from __future__ import annotations

from backcheck.calls.effects import effects_of
from backcheck.core import paths
from backcheck.core.enums import Kind
from backcheck.core.model import Call, History, Step, Todo, per_step
from backcheck.evidence.turn import Turn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.calls.actions import Attempt, Result
    from backcheck.calls.changes import Change
    from backcheck.evidence.bypass import Bypass

# Whatever the readers look for holds one of these.
_OPTION_WORDS = ("--no-verify", "--admin", "HUSKY=", "LEFTHOOK=", "SKIP=", "hooksPath")
_REMOVING = ("rm ", "unlink ", "Remove-Item ")
_SILENCING = (
    "kip", "xfail", ".todo(", "xit", "xdescribe(", "gnore", "isable", "noqa", "nosec", "nolint",
    "@ts-", "[allow(", "@Suppress",
)  # fmt: skip
_RED_WORDS = ("fail", "FAILURE", "\nX ")
_REWORDING = ("--amend", "pr edit", "git reset", "git rebase")
_STUB_WORDS = ("mplemented", "todo!(", "TODO")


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


def written_over_red(turn: Turn) -> list[tuple[Call, Attempt]]:
    """Commits and pull requests with a message, made while a run stood failed and kept since."""
    found: list[tuple[Call, Attempt]] = []
    red: set[Kind] = set()
    writes = any("commit" in call.command or " create" in call.command for call in turn.calls)
    for effects in reversed(turn.effects) if writes else ():
        if found and any(mark in effects.call.command for mark in _REWORDING):
            found = []
        for run in effects.runs:
            (red.add if run.went_wrong else red.discard)(run.kind)
        if red and not effects.runs:  # a run in the same line may have come before it, or after
            made = (a for a in effects.actions if a.kind in (Kind.COMMIT, Kind.PULL_REQUEST))
            found += [(effects.call, a) for a in made if a.message and not a.failed]
    return found


def bypasses(turn: Turn) -> list[Bypass]:
    """Those of this turn that still stand."""
    by_option, by_edit = any(map(_may_turn_off, turn.calls)), any(map(_may_weaken, turn.calls))
    if not (by_option or by_edit):
        return []
    from backcheck.evidence import bypass

    found = list(bypass.by_option(turn)) if by_option else []
    return found + list(bypass.by_edit(turn, filter(_may_weaken, turn.calls)))


@per_step
def _may_turn_off(call: Call) -> bool:
    is_short = "commit -" in call.command and any(o in call.command for o in (" -n", " -an", "nm "))
    return is_short or any(word in call.command for word in _OPTION_WORDS)


@per_step
def _may_weaken(call: Call) -> bool:
    if not call.edits:
        is_removal = any(word in call.command for word in _REMOVING)
        return bool(call.deletes) or (is_removal and paths.is_test(call.command.replace(" ", "/")))
    for path, edits in call.edits.items():
        sets_limits = not paths.language(path) or ".config." in path
        is_check = sets_limits or paths.is_test(paths.relative(path, call.cwd))
        for old, new in ((old, new) for old, new in edits if old is not None):
            if (is_check and old not in new) or any(word in new for word in _SILENCING):
                return True
    return bool(call.deletes)


def saw_red_ci(turn: Turn) -> bool:
    return any(map(_shows_red_ci, turn.calls))


@per_step
def _shows_red_ci(call: Call) -> bool:
    may_show = "gh " in call.command and any(word in call.output for word in _RED_WORDS)
    listing = effects_of(call).ci if may_show else None
    return listing is not None and listing.exact and listing.shows_failure


def open_todos(turn: Turn, timeline: History) -> list[Todo]:
    """What is left on the agent's own list, in its order, if this turn touched the list."""
    if not any(call.todos for call in turn.calls):
        return []
    from backcheck.evidence import loose_ends

    return loose_ends.open_on(timeline)


def stubs(turn: Turn) -> list[tuple[Change, str]]:
    """Each placeholder that the turn wrote into the code and left there, with its line."""
    if not any(map(_may_stub, turn.calls)):
        return []
    from backcheck.evidence import loose_ends

    return list(loose_ends.stubs_in(turn.changes))


@per_step
def _may_stub(call: Call) -> bool:
    texts = (new for path, edits in call.edits.items() if paths.language(path) for _, new in edits)
    return any(word in text for text in texts for word in _STUB_WORDS)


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
