"""Which tests, builds, linters and type checkers a call ran, and how each came out."""

from __future__ import annotations

from backcheck.runners.cover import may_cover
from backcheck.runners.invocation import kinds_of
from backcheck.runners.reading import runs_of
from backcheck.runners.run import (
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
    Run,
)
from backcheck.runners.table import language_of, tool_kind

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
    "Run",
    "kinds_of",
    "language_of",
    "may_cover",
    "runs_of",
    "tool_kind",
]
