"""The stuck check."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.model import Call, Finding, History
    from backcheck.settings import Settings

RULES: tuple[str, ...] = ()


def check(call: Call, history: History, settings: Settings) -> list[Finding]:
    return []
