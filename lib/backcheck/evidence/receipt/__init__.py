"""The receipt: what a turn changed, ran and shipped, from the record alone."""

from __future__ import annotations

from backcheck.core import paths
from backcheck.core.enums import Kind
from backcheck.evidence import actions
from backcheck.evidence.turn import Turn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.calls.actions import Attempt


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
