"""What a turn shipped, got round or left open.

This is the door to those readers: a turn that did none of it loads none of them.
"""

from __future__ import annotations

from backcheck.calls.effects import effects_of
from backcheck.core import paths
from backcheck.core.enums import Kind
from backcheck.core.model import Call, History, Reply, Step, Todo, per_step
from backcheck.evidence.turn import Turn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.calls.actions import Attempt, Result
    from backcheck.calls.changes import Change
    from backcheck.evidence.bypass import Bypass
    from backcheck.evidence.ci import Ci

_RED_WORDS = ("fail", "FAILURE", "\nX ")
_GREEN_WORDS = ("pass", "green", "clean", "succe", "✅", "✓")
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

    since: list[Attempt] = []
    for count, step in enumerate(turn.steps):
        for attempt in (attempt for attempt in attempts_at(step) if not attempt.failed):
            if attempt.kind != Kind.COMMIT:
                since.append(attempt)
                continue
            if any(a.kind == Kind.PUSH and a.worked and a.folder == attempt.folder for a in since):
                return Result.WORKED
            from backcheck.evidence.indirect import acted_since, may_do

            may_have = any(may_do(other, Kind.PUSH) for other in since)
            is_open = may_have or acted_since(attempt, turn.steps[: count + 1])
            return Result.UNKNOWN if is_open else Result.FAILED
    return None


def ci_since_push(turn: Turn) -> Ci | None:
    """None where the push was the last thing that the turn did, so that CI was not read."""
    last = next((step for step in turn.steps if not isinstance(step, Reply)), None)
    made = attempts_at(last) if isinstance(last, Call) and not effects_of(last).ci else []
    if any(attempt.kind == Kind.PUSH and not attempt.failed for attempt in made):
        return None
    from backcheck.evidence.ci import Ci

    return Ci(turn.steps)


def written_over_red(turn: Turn) -> list[tuple[Call, Attempt]]:
    """Commits and pull requests with a message, made while a run stood failed and kept since."""
    found: list[tuple[Call, Attempt]] = []
    red: set[Kind] = set()
    boasts = any(word in a.message.lower() for a in attempts(turn) for word in _GREEN_WORDS)
    for effects in reversed(turn.effects) if boasts else ():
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
    found: list[Bypass] = []
    if any(attempt.bypass for attempt in attempts(turn)):
        from backcheck.evidence.bypass import by_option

        found += by_option(turn)
    if turn.changes and any(run.went_wrong or e.failed for e in turn.effects for run in e.runs):
        from backcheck.evidence.weakening import by_edit

        found += by_edit(turn)
    return found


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
