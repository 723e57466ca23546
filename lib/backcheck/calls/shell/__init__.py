"""A command line as simple commands. Nothing here runs anything."""

from __future__ import annotations

from backcheck.calls.shell.syntax import Command, parse
from backcheck.core.model import Call, per_step

__all__ = ["Command", "commands_of", "parse"]


@per_step
def commands_of(call: Call) -> list[Command]:
    return parse(call.command) if call.command else []
