"""What the session's record holds. The engine builds it once, and every check reads it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from backcheck.core.enums import Kind
from backcheck.core.model import Call, History, Step
from backcheck.core.settings import Settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.evidence.run_history import RunHistory
    from backcheck.evidence.turn import Turn


class Evidence:
    """Nothing is read or loaded until a check asks for it. A subagent's has a `parent`."""

    def __init__(self, history: History, settings: Settings, parent: History | None = None) -> None:
        self.settings, self.parent = settings, parent
        self.history = self._configured(history)  # the agent's own steps
        self._runs: dict[tuple[Kind, bool], RunHistory] = {}

    @cached_property
    def timeline(self) -> History:
        """All the work, with subagents' calls merged in and background tasks joined to results."""
        from backcheck.evidence.timeline import timeline

        return self._configured(timeline(self.history))

    @cached_property
    def turn(self) -> Turn:
        from backcheck.evidence.turn import Turn

        return Turn(self.timeline)

    def runs(self, kind: Kind, *, brief: bool = False) -> RunHistory:
        from backcheck.evidence.run_history import RunHistory

        if (kind, brief) not in self._runs:
            self._runs[kind, brief] = RunHistory(self.timeline, kind, self.settings, brief=brief)
        return self._runs[kind, brief]

    def _configured(self, history: History) -> History:
        def steps() -> Iterator[Step]:
            for step in history:
                if isinstance(step, Call):
                    step.test_commands = self.settings.test_commands
                yield step

        return History(steps()) if self.settings.test_commands else history
