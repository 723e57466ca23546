"""What a repeated call is after: a time, a verdict, or a filtered view of some output."""

from __future__ import annotations

from backcheck.calls import programs
from backcheck.calls.effects import effects_of
from backcheck.core.model import Call
from backcheck.core.patterns import words

_CHECKING = words("build check clippy eslint lint make mypy pytest ruff test tsc typecheck vet")
_MEASURING = words("time date hyperfine bench benchmark")


def measures(call: Call) -> bool:
    """Is a time the very thing that the call is after?"""
    return not _MEASURING.isdisjoint(effects_of(call).words)


def checks(call: Call) -> bool:
    """Is it a build, a test or a linter, whose silence is an answer?"""
    return not _CHECKING.isdisjoint(effects_of(call).words) and not effects_of(call).attempts


def before_filters(call: Call) -> str:
    """The command whose output a line only filters; empty if the line goes on to do more."""
    commands = effects_of(call).commands
    start = next((i for i, c in enumerate(commands) if c.before == "|"), len(commands))
    if (
        not start
        or effects_of(call).attempts
        or not all(c.before == "|" and programs.looks(c) for c in commands[start:])
    ):
        return ""
    return " ".join(commands[start - 1].text.replace("2>&1", "").split())
