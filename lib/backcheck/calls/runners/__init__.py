"""A run of a test suite, a build, a linter or a type checker. `reading` finds them in a call."""

from __future__ import annotations

from backcheck.core.enums import Kind, Name

_SEPARATORS = str.maketrans(":-_./#()@\\", " " * 10)


class Outcome(Name):
    PASSED = "passed"
    FAILED = "failed"
    EMPTY = "empty"  # no tests, or all of them skipped
    UNKNOWN = "unknown"  # it started, and no result shows
    NOT_STARTED = "not-started"  # mistyped, not installed, or behind something that failed


class Run:
    """What ran, on what, and with what result. A count is None where the output shows none."""

    def __init__(self, kind: Kind, tool: str = "", outcome: Outcome = Outcome.UNKNOWN) -> None:
        self.kind, self.outcome = kind, outcome
        self.tool = tool  # empty if only a task's name is known
        self.own_name = ""  # of a project's own check: "bin/ci"
        self.counts_for_all = False  # it is one, and its output names no tool
        self.language = ""  # the source (see `paths`) whose changes outdate it; empty for any
        self.tallies: tuple[int, ...] = ()  # the passed count of each summary
        self.passed: int | None = None
        self.failed: int | None = None  # tests, or a linter's or type checker's problems
        self.skipped: int | None = None
        self.failures: tuple[str, ...] = ()  # failing tests, as printed
        self.targets: tuple[str, ...] = ()  # the paths or packages that it was limited to
        self.filtered = False  # an option picked tests or rules, or `tail` picked packages
        self.by_group = False  # it was filtered, in a way that may have left nothing out
        self.from_log = False  # the call only showed it: it ran earlier, or elsewhere
        self.clipped = False  # output is missing, so there may have been more summaries
        self.format_only = False  # a formatter's check, which says nothing of other lint
        self.command = self.directory = ""
        self.position = 0  # its command's index in the line
        self.output = ""  # its part of the call's
        self.summary = ""  # the line of output that shows the result

    @property
    def went_wrong(self) -> bool:
        return self.outcome in (Outcome.FAILED, Outcome.NOT_STARTED)

    @property
    def figures(self) -> set[int]:
        """The whole numbers in its summary."""
        return {int(word) for word in self.summary.replace(",", " ").split() if word.isdecimal()}

    def __repr__(self) -> str:
        return f"<{self.kind} {self.outcome}: {self.tool or self.command} {self.summary!r}>"


def name_words(name: str) -> list[str]:
    return name.lower().translate(_SEPARATORS).split()
