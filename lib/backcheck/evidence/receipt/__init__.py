"""The receipt: what a turn changed, ran and shipped, from the record alone."""

from __future__ import annotations

from backcheck.core.enums import Kind
from backcheck.evidence import actions
from backcheck.evidence.turn import Turn


def is_due(turn: Turn) -> bool:
    """Did the turn change the code or its setup, commit or push?"""
    attempts = (attempt for attempt in actions.attempts(turn) if attempt.started)
    return edited(turn) or any(attempt.kind in (Kind.COMMIT, Kind.PUSH) for attempt in attempts)


def edited(turn: Turn) -> bool:
    """A merge, a checkout or an install is no edit."""
    return turn.changed_code or any(change.path and change.affects for change in turn.changes)
