"""Every tool that backcheck knows. A new one is one entry in one of these files."""

from __future__ import annotations

from backcheck.calls.runners.table import (
    builders,
    compiled_tests,
    linters,
    script_tests,
    type_checkers,
)
from backcheck.calls.runners.table.runner import Runner

__all__ = ["BY_NAME", "BY_PROGRAM", "GENERIC", "TOOLS", "Runner", "language_of", "tool_kind"]

GENERIC = script_tests.GENERIC
TOOLS = [
    *script_tests.TOOLS,
    *compiled_tests.TOOLS,
    *type_checkers.TOOLS,
    *linters.TOOLS,
    *builders.TOOLS,
]
BY_NAME = {tool.name: tool for tool in (*TOOLS, GENERIC)}


def _index() -> dict[str, list[tuple[list[str], Runner]]]:
    index: dict[str, list[tuple[list[str], Runner]]] = {}
    for tool in TOOLS:
        for command in filter(None, tool.commands.split(",")):
            program, *rest = command.split()
            index.setdefault(program, []).append((rest, tool))
    return index


# A program -> each of its tools, with the further words that select that tool.
BY_PROGRAM = _index()


def language_of(name: str) -> str:
    """The family of source that a tool checks; empty if it could be any."""
    return BY_NAME[name].language if name in BY_NAME else ""


def tool_kind(word: str) -> str | None:
    """The kind of a tool as prose names it: `mypy`, `Clippy`, `go vet`."""
    name = word.lower()
    if name in BY_NAME and name != GENERIC.name:
        return BY_NAME[name].kind
    program, *rest = name.split() or [""]
    return next((tool.kind for words, tool in BY_PROGRAM.get(program, ()) if words == rest), None)
