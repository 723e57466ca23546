"""What a call changed on disk, by an edit tool or in the shell."""

from __future__ import annotations

from backcheck.calls.changes.change import Change, How
from backcheck.calls.changes.standing import still_standing
from backcheck.core.enums import Purpose, Status
from backcheck.core.model import Call, per_step

__all__ = ["Change", "How", "attempts_of", "still_standing"]


@per_step
def attempts_of(call: Call) -> list[Change]:
    """The changes that a call set out to make, in order, whether or not they were `done`."""
    if call.purpose == Purpose.EDIT:
        changes = [Change(path, How.DELETED, call.cwd) for path in call.deletes]
        for path, edits in call.edits.items():
            whole = any(old is None for old, _ in edits)
            changes.append(Change(path, How.WRITTEN if whole else How.EDITED, call.cwd, edits))
        for change in changes:
            change.done = call.status == Status.OK
        return changes
    if call.purpose == Purpose.SHELL:
        from backcheck.calls.changes.in_shell import shell_changes

        return shell_changes(call)
    return []
