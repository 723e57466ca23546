"""What the session's record holds. The engine builds it once, and every check reads it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import dropwhile, islice

from backcheck.core.model import Call, History, Step
from backcheck.core.settings import Settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.core.looks import Looker
    from backcheck.evidence.ledger import Ledger


class Evidence:
    """The door to the ledger: a reply with nothing to judge loads none of it.

    `history` holds the agent's own steps. A subagent's evidence also has its `parent`'s.
    `look` gives the work trees, where a hook may look at them.
    """

    def __init__(
        self,
        history: History,
        settings: Settings,
        parent: History | None = None,
        look: Looker | None = None,
    ) -> None:
        self.settings, self.parent, self._look = settings, parent, look
        self.history = self._configured(history)

    @cached_property
    def timeline(self) -> History:
        """All the work, with subagents' calls merged in and background tasks joined to results."""
        from backcheck.evidence.timeline import timeline

        return self._configured(timeline(self.history))

    @cached_property
    def ledger(self) -> Ledger:
        from backcheck.evidence.ledger import Ledger

        return Ledger(self.timeline, self.settings, self._look)

    def before(self, step: Step) -> Evidence:
        """What the record held just before one step of the timeline."""
        earlier = Evidence(self.history, self.settings, self.parent, self._look)
        from_it = dropwhile(lambda other: other is not step, self.timeline)
        earlier.history = earlier.timeline = History(islice(from_it, 1, None))
        return earlier

    def _configured(self, history: History) -> History:
        declared = self.settings.declared

        def steps() -> Iterator[Step]:
            for step in history:
                if isinstance(step, Call):
                    step.declared = declared
                yield step

        return History(steps()) if declared else history
