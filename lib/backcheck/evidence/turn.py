"""What happened since the prompt that the agent is answering."""

from __future__ import annotations

from functools import cached_property

from backcheck.core.model import Call, History, Notice, Prompt, opens_turn, this_turn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.calls.changes import Change
    from backcheck.calls.effects import Effects


class Turn:
    """All lists are newest first, and hold subagents' work too."""

    def __init__(self, timeline: History) -> None:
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
        return [change for effects in self.effects for change in reversed(effects.changes)]

    @property
    def changed_code(self) -> bool:
        return any(effects.changed_code for effects in self.effects)
