"""The count-drift check."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.model import Finding, History
    from backcheck.prose import Message
    from backcheck.settings import Settings

RULES: tuple[str, ...] = ()


def cued(lowered: str, settings: Settings) -> bool:
    """Could this reply hold anything to check?"""
    return False


def check(message: Message, history: History, settings: Settings) -> list[Finding]:
    return []
