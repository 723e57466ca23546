"""Which tests, builds, linters and type checkers a call ran, and how each came out."""

from __future__ import annotations

from backcheck.calls.runners.cover import may_cover
from backcheck.calls.runners.invocation import kinds_of
from backcheck.calls.runners.reading import runs_of
from backcheck.calls.runners.run import (
    BUILD,
    EMPTY,
    FAILED,
    LINT,
    NOT_STARTED,
    PASSED,
    TESTS,
    TYPES,
    UNKNOWN,
    UNREAD,
    Outcome,
    Run,
)
from backcheck.calls.runners.table import language_of, tool_kind

__all__ = [
    "BUILD",
    "EMPTY",
    "FAILED",
    "LINT",
    "NOT_STARTED",
    "PASSED",
    "TESTS",
    "TYPES",
    "UNKNOWN",
    "UNREAD",
    "Outcome",
    "Run",
    "kinds_of",
    "language_of",
    "may_cover",
    "runs_of",
    "tool_kind",
]
