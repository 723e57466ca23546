"""What a call may have checked without showing it."""

from __future__ import annotations

from backcheck.calls.runners.invocation import HOOKS, SCRIPT, TASK, Invocation, invocation_of
from backcheck.calls.runners.output import plain
from backcheck.calls.runners.reading import runs_of
from backcheck.calls.runners.run import BUILD, KINDS, LINT, NOT_STARTED, TESTS, TYPES
from backcheck.calls.runners.table import BY_NAME
from backcheck.calls.shell import commands_of
from backcheck.core.enums import Status
from backcheck.core.model import Call, per_step

_HOOK_TRACES = (
    "husky",
    "lefthook",
    "pre-commit",
    "pre-push",
    "lint-staged",
    "[STARTED]",
    "..Passed",
)
# What a task of each kind often includes, when its output does not say what it ran.
_USUALLY_INCLUDES: dict[str, tuple[str, ...]] = {
    TESTS: (BUILD, TYPES),
    LINT: (TYPES,),
    TYPES: (BUILD,),
    BUILD: (TYPES,),
}


@per_step
def may_cover(call: Call) -> frozenset[str]:
    """Kinds that the call may have checked, besides the runs that show."""
    if call.status == Status.DENIED:
        return frozenset()
    kinds: set[str] = set()
    for command in commands_of(call):
        what = invocation_of(command)
        if what:
            kinds.update(_unseen(call, what, command.text))
    for run in runs_of(call):
        if run.outcome != NOT_STARTED:
            kinds.update(BY_NAME[run.tool].covers if run.tool else _USUALLY_INCLUDES[run.kind])
            kinds.update([TYPES] if run.kind == BUILD else [])
    return frozenset(kinds)


def _unseen(call: Call, what: Invocation, text: str) -> frozenset[str]:
    if what.role == SCRIPT:
        return KINDS
    if what.role == HOOKS and any(trace in call.output for trace in _HOOK_TRACES):
        # lefthook ends with a summary of every step, so it has nothing else to hide.
        return frozenset() if "summary: (done in" in plain(call.output) else KINDS
    if what.role == TASK and TESTS in what.kinds:
        # A test task may run other checks first, and only its end may show.
        clipped = any(run.clipped for run in runs_of(call) if run.command == text)
        return KINDS - {TESTS} if clipped else frozenset()
    return frozenset()
