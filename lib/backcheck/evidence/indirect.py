"""What could have taken an action without the record showing it."""

from __future__ import annotations

from collections.abc import Sequence

from backcheck.calls import programs
from backcheck.calls.actions import Attempt, operands
from backcheck.calls.effects import effects_of
from backcheck.calls.shell import Command
from backcheck.core.enums import Kind, Status
from backcheck.core.model import Call, Step, per_step
from backcheck.core.patterns import words
from backcheck.evidence.activity import is_opaque

# Any other subcommand is an alias, an extension or plumbing, and may do anything.
_PLAIN_GIT = words(
    "add am apply branch cat-file checkout cherry-pick clean clone commit config describe fetch "
    "for-each-ref init ls-remote merge merge-base mv pull push rebase reflog remote reset restore "
    "rev-list revert rm shortlog show-ref stash switch symbolic-ref tag worktree"
)
_PLAIN_FORGE = words("pr mr issue run ci auth label search")
# Other actions that can do the job, as a push to the main branch may start a deploy.
_ALSO_BY = {
    Kind.COMMIT: (Kind.MERGE,),
    Kind.PUSH: (Kind.PULL_REQUEST, Kind.DEPLOY, Kind.MERGE),
    Kind.MERGE: (Kind.COMMIT, Kind.PUSH, Kind.COMMENT),
    Kind.DEPLOY: (Kind.PUSH, Kind.MERGE),
}


def may_do(attempt: Attempt, kind: Kind) -> bool:
    is_local = kind == Kind.PUSH and attempt.command == "git merge"
    return attempt.kind in (kind, *_ALSO_BY.get(kind, ())) and not (attempt.failed or is_local)


def may_have_acted(step: Step) -> bool:
    """As a script, an unknown tool or a hole in the record can."""
    if not isinstance(step, Call):
        return is_opaque(step)
    if step.command:
        return bool(_unknown(step))
    effects = effects_of(step)
    return effects.opaque and not (effects.only_looks or effects.actions)


def acted_since(attempt: Attempt, steps: Sequence[Step]) -> bool:
    """The steps come newest first, and end with the call that made the attempt."""
    *later, own = steps
    in_line = _unknown(own) if isinstance(own, Call) else []
    return any(c.position > attempt.position for c in in_line) or any(map(may_have_acted, later))


@per_step
def _unknown(call: Call) -> list[Command]:
    commands = effects_of(call).commands if call.status != Status.DENIED else []
    parts = (part for command in commands for part in (*command.inner, command))
    return [part for part in parts if not (programs.looks(part) or _is_known(part, call))]


def _is_known(command: Command, call: Call) -> bool:
    if command.program == "git":
        return command.git_action()[0] in _PLAIN_GIT
    if command.program in ("gh", "glab"):
        return _PLAIN_FORGE.issuperset(operands(command)[:1])
    if not programs.executes(command):
        return command.program != "find"
    # A task that is not named for a check may do more, and tests with no tally are a script.
    effects = effects_of(call)
    runs = [run for run in effects.runs if run.command == command.text]
    return bool(effects.intends) and any(run.summary or run.kind != Kind.TESTS for run in runs)
