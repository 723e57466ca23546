"""The table of agents. Nothing else imports an agent's package."""

from __future__ import annotations

from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.hosts.protocols import Archive, Live

DEFAULT = "claude"
TITLES = {"claude": "Claude Code"}


def live(name: str) -> Live:
    module: Live = import_module(f"backcheck.hosts.{name}.live")
    return module


def archive(name: str) -> Archive:
    module: Archive = import_module(f"backcheck.hosts.{name}.archive")
    return module
