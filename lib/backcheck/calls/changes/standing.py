"""Of a series of changes, those that matter and have not been taken back."""

from __future__ import annotations

from backcheck.calls.changes.change import Change, How
from backcheck.core import paths


def still_standing(changes: list[Change]) -> list[Change]:
    """All come newest first."""
    standing: list[Change] = []
    settled: list[str] = []  # paths whose earlier changes no longer count
    for change in changes:
        if change.how == How.SWITCHED:
            return standing  # earlier edits may have left with the old tree
        if change.how == How.RESTORED:
            settled.append(change.path)
        elif change.matters and not any(paths.is_within(change.path, p) for p in settled):
            undoing = next((later for later in standing if _undoes(later, change)), None)
            if undoing is None:
                standing.append(change)
            else:
                standing.remove(undoing)
    return standing


def _undoes(later: Change, earlier: Change) -> bool:
    if later.path != earlier.path:
        return False
    if later.how == How.DELETED:
        return earlier.how == How.WRITTEN
    return bool(later.edits) and list(later.edits) == [(new, old) for old, new in earlier.edits]
