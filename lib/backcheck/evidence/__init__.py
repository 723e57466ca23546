"""What the session's record holds. The engine builds it once, and every check reads it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import dropwhile, islice

from backcheck.core import limits
from backcheck.core.enums import Kind
from backcheck.core.model import Call, History, Step
from backcheck.core.settings import Settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.evidence.latest import Latest
    from backcheck.evidence.past_run import PastRun
    from backcheck.evidence.run_history import RunHistory
    from backcheck.evidence.turn import Turn

_REACH = 40


class Evidence:
    """Nothing is read or loaded until a check asks for it. A subagent's has a `parent`."""

    def __init__(self, history: History, settings: Settings, parent: History | None = None) -> None:
        self.settings, self.parent = settings, parent
        self.history = self._configured(history)  # the agent's own steps
        self._latest: dict[tuple[Kind, int], Latest] = {}

    @cached_property
    def timeline(self) -> History:
        """All the work, with subagents' calls merged in and background tasks joined to results."""
        from backcheck.evidence.timeline import timeline

        return self._configured(timeline(self.history))

    @cached_property
    def turn(self) -> Turn:
        from backcheck.evidence.turn import Turn

        return Turn(self.timeline, self.settings.ignored_paths)

    @cached_property
    def run_history(self) -> RunHistory:
        from backcheck.evidence.run_history import RunHistory

        return RunHistory(self.timeline, self.settings.ignored_paths)

    @cached_property
    def in_full(self) -> Evidence:
        """The same, with runs sought as far back as the record is read."""
        from backcheck.evidence.run_history import RunHistory

        full = Evidence(self.history, self.settings, self.parent)
        full.timeline, full.turn = self.timeline, self.turn
        full.run_history = RunHistory(self.timeline, self.settings.ignored_paths, limits.STEPS)
        return full

    def runs(self, kind: Kind) -> Iterator[PastRun]:
        """The runs of one kind, and what may have been such runs, newest first."""
        return self.run_history.of(kind)

    def latest(self, kind: Kind, reach: int = _REACH) -> Latest:
        """How the tests, the build, the linter or the type check stands now.

        It looks through this turn, and on to `reach` calls if the turn has fewer.
        """
        from backcheck.evidence.latest import latest

        if (kind, reach) not in self._latest:
            self._latest[kind, reach] = latest(self.run_history, kind, reach)
        return self._latest[kind, reach]

    def before(self, step: Step) -> Evidence:
        """What the record held just before one step of the timeline."""
        earlier = Evidence(self.history, self.settings, self.parent)
        from_it = dropwhile(lambda other: other is not step, self.timeline)
        earlier.history = earlier.timeline = History(islice(from_it, 1, None))
        return earlier

    def _configured(self, history: History) -> History:
        def steps() -> Iterator[Step]:
            for step in history:
                if isinstance(step, Call):
                    step.test_commands = self.settings.test_commands
                yield step

        return History(steps()) if self.settings.test_commands else history
