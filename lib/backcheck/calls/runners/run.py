"""One run of one tool."""

from __future__ import annotations

from backcheck.core.enums import RUN_KINDS, Name

TESTS, BUILD, LINT, TYPES = RUN_KINDS
KINDS = frozenset((TESTS, BUILD, LINT, TYPES))


class Outcome(Name):
    PASSED = "passed"
    FAILED = "failed"
    EMPTY = "empty"  # no tests, or all of them skipped
    UNKNOWN = "unknown"  # started, but neither the output nor an exit status tells the result
    UNREAD = "unread"  # it ended, but its result was never shown and its exit status was hidden
    NOT_STARTED = "not-started"  # mistyped, not installed, or behind something that failed


PASSED, FAILED, EMPTY, UNKNOWN, UNREAD, NOT_STARTED = Outcome


class Run:
    """What ran, on what, and with what result. A count is None where the output shows none."""

    def __init__(self, kind: str, tool: str = "", outcome: Outcome = UNKNOWN) -> None:
        self.kind, self.outcome = kind, outcome
        self.tool = tool  # empty if only a task's name is known
        self.language = ""  # the source (see `paths`) whose changes outdate it; empty for any
        self.position = 0  # its command's index in the line, as with `Change.position`
        self.tallies: tuple[int, ...] = ()  # the passed count of each summary
        self.passed: int | None = None
        self.failed: int | None = None
        self.skipped: int | None = None
        self.failures: tuple[str, ...] = ()  # failing tests, as printed
        self.targets: tuple[str, ...] = ()  # the paths or packages that it was limited to
        self.filtered = False  # an option picked tests by name or mark
        self.clipped = False  # output is missing, so there may have been more summaries
        self.format_only = False  # a formatter's check, which says nothing of other lint
        self.command = self.directory = ""
        self.summary = ""  # the line of output that shows the result

    def __repr__(self) -> str:
        return f"<{self.kind} {self.outcome}: {self.tool or self.command} {self.summary!r}>"
