"""What a call changed on disk, by an edit tool or in the shell."""

from __future__ import annotations

from backcheck.changes.change import Change, How
from backcheck.model import Call, Status, Tool, per_step

__all__ = ["Change", "How", "attempts_of", "changed_code", "changes_of"]


def changes_of(call: Call) -> list[Change]:
    return [change for change in attempts_of(call) if change.done]


def changed_code(call: Call) -> bool:
    return any(change.matters for change in changes_of(call))


@per_step
def attempts_of(call: Call) -> list[Change]:
    """The changes that a call set out to make, in order, whether or not they were `done`."""
    if call.tool == Tool.EDIT:
        whole = any(old is None for old, _ in call.edits)
        change = Change(call.path, How.WRITTEN if whole else How.EDITED, call.cwd, call.edits)
        change.done = call.status == Status.OK
        return [change]
    if call.tool == Tool.SHELL:
        from backcheck.changes.in_shell import shell_changes

        return shell_changes(call)
    return []
