"""What happened since the prompt that the agent is answering."""

from __future__ import annotations

from functools import cached_property

from backcheck.core.enums import Moment
from backcheck.core.model import (
    Call,
    Feedback,
    History,
    Notice,
    Prompt,
    Step,
    opens_turn,
    this_turn,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.calls.changes import Change
    from backcheck.calls.effects import Effects


def changes_of(step: Step, ignored: tuple[str, ...]) -> list[Change]:
    """What a step changed, in order, less the paths that the user has us ignore."""
    if not isinstance(step, Call):
        return []
    from backcheck.calls.effects import effects_of

    if not ignored:
        return list(effects_of(step).changes)
    from backcheck.core.ignored import is_ignored

    return [change for change in effects_of(step).changes if not is_ignored(change.shown, ignored)]


class Turn:
    """All lists are newest first, and hold subagents' work too."""

    def __init__(self, timeline: History, ignored: tuple[str, ...] = ()) -> None:
        self._ignored = ignored
        self.steps = list(this_turn(timeline))
        self.calls = [step for step in self.steps if isinstance(step, Call)]
        self.prompts = [step for step in self.steps if isinstance(step, Prompt)]

    @property
    def on_record(self) -> bool:
        """Can it be read from its start?"""
        return any(map(opens_turn, self.steps[-1:]))

    @property
    def request(self) -> str:
        """What was asked, at the start and along the way."""
        return "\n".join(prompt.text for prompt in reversed(self.prompts))

    @property
    def planning(self) -> bool:
        """Was the agent only allowed to plan, and did it keep to that?"""
        return any(prompt.planning for prompt in self.prompts[:1]) and not self.changed_code

    @property
    def sent_back(self) -> bool:
        """Has a hook already answered a final reply of this turn?"""
        return any(isinstance(s, Feedback) and s.moment == Moment.STOP for s in self.steps)

    @property
    def informed(self) -> bool:
        """Did a notice come, which may have told the agent anything?"""
        return any(isinstance(step, Notice) for step in self.steps)

    @cached_property
    def effects(self) -> list[Effects]:
        if not self.calls:
            return []
        from backcheck.calls.effects import effects_of

        return list(map(effects_of, self.calls))

    @cached_property
    def changes(self) -> list[Change]:
        return [c for call in self.calls for c in reversed(changes_of(call, self._ignored))]

    @cached_property
    def changed_code(self) -> bool:
        changes = (change for call in self.calls for change in changes_of(call, self._ignored))
        return any(change.matters for change in changes)
