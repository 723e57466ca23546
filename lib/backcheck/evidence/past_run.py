"""A run as the timeline shows it, with the changes to the code that came after."""

from __future__ import annotations

from backcheck.calls import runners
from backcheck.calls.changes import Change
from backcheck.calls.changes.standing import still_standing
from backcheck.core import paths
from backcheck.core.model import Step
from backcheck.core.quoting import inert

# Outcomes, besides those of a run.
RUNNING = "running"
MAYBE = "maybe"  # something that may have been such a run, or that vouches for one


class PastRun:
    """A run, or what may have been one. `changes` came after it, newest first."""

    def __init__(self, step: Step, outcome: str, run: runners.Run | None = None) -> None:
        self.step, self.outcome, self.run = step, outcome, run
        self.changes: list[Change] = []
        self.calls_ago = 0
        self.this_turn = True

    @property
    def name(self) -> str:
        """How feedback refers to it."""
        command = self.run.command if self.run else getattr(self.step, "command", "")
        shown = " ".join(word for word in command.split() if word != "2>&1")
        return f"`{inert(shown, 100)}`" if shown else "run"

    @property
    def root(self) -> str:
        return paths.join(self.step.cwd, self.run.directory if self.run else "")

    def outdated_by(self) -> list[Change]:
        """The later changes to code that this run covers, less those that were undone."""
        language = runners.language_of(self.run.tool) if self.run else ""
        return [
            change
            for change in still_standing(self.changes)
            if not change.path or (language in ("", change.language) and self._covers(change.path))
        ]

    def has_command_of(self, other: PastRun) -> bool:
        return bool(self.run and other.run and self.run.command == other.run.command)

    def has_tool_of(self, other: PastRun) -> bool:
        return bool(self.run and other.run and self.run.tool == other.run.tool)

    @property
    def shown(self) -> str:
        """The line of output with the result, in brackets, for the end of a clause."""
        return f" (`{inert(self.run.summary, 100)}`)" if self.run and self.run.summary else ""

    def _covers(self, path: str) -> bool:
        """A worktree may lie inside the project, and is another copy of it."""
        inside = not self.step.cwd or paths.is_within(path, self.root)
        return inside and "worktrees/" not in paths.relative(path, self.root)
