"""What each hook does. Every module decides early and imports late."""

from __future__ import annotations


def log_fault(where: str, error: Exception) -> None:
    from backcheck import log

    log.fault(where, error)


def log_cannot_tell(reason: str) -> None:
    from backcheck import log

    log.cannot_tell(reason)
