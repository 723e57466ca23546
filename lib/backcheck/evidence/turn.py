"""What happened since the prompt that the agent is answering."""

from __future__ import annotations

from functools import cached_property

from backcheck.calls.changes import Change
from backcheck.calls.effects import Effects, effects_of
from backcheck.core.enums import Purpose, Status
from backcheck.core.model import (
    Call,
    History,
    Interrupt,
    Notice,
    Prompt,
    Reply,
    Step,
    opens_turn,
    this_turn,
)
from backcheck.core.paths import is_ignored
from backcheck.evidence.timeline import Unseen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.core.looks import Looker
    from backcheck.evidence.observed import Observed


class Turn:
    """All lists are newest first, and hold subagents' work too. `look` gives the work trees."""

    def __init__(
        self, timeline: History, ignored: tuple[str, ...] = (), look: Looker | None = None
    ) -> None:
        self._ignored, self._look = ignored, look
        self.steps = list(this_turn(timeline))
        self.calls = [step for step in self.steps if isinstance(step, Call)]
        self.prompts = [step for step in self.steps if isinstance(step, Prompt)]

    @cached_property
    def observed(self) -> Observed | None:
        """None where there is only the transcript to go by."""
        if not (trees := self._look() if self._look else []):
            return None
        from backcheck.evidence.observed import Observed

        return Observed(trees, self.steps)

    def changes_of(self, step: Step) -> list[Change]:
        """What a step changed, in order."""
        told = effects_of(step).changes if isinstance(step, Call) else []
        return self.not_ignored(self.observed.unnamed(step) + told if self.observed else told)

    def not_ignored(self, changes: list[Change]) -> list[Change]:
        return [change for change in changes if not is_ignored(change.shown, self._ignored)]

    @property
    def on_record(self) -> bool:
        """Can the turn be read from its start?"""
        return any(map(opens_turn, self.steps[-1:]))

    @property
    def is_all_seen(self) -> bool:
        """Is the whole turn on record, with its subagents' work?"""
        return self.on_record and not any(isinstance(step, Unseen) for step in self.steps)

    @property
    def request(self) -> str:
        """What the user asked, at the start and along the way."""
        return "\n".join(prompt.text for prompt in reversed(self.prompts))

    @property
    def last_order(self) -> str:
        """The latest prompt, if a human wrote it."""
        return "".join(prompt.text for prompt in self.prompts[:1] if prompt.human)

    @property
    def answers(self) -> list[str]:
        """The turn's earlier final replies. A turn that waits for tasks has several."""
        return [step.text for step in self.steps if isinstance(step, Reply) and step.final]

    @property
    def planning(self) -> bool:
        """Was the agent only allowed to plan, and did it keep to that?"""
        return any(prompt.planning for prompt in self.prompts[:1]) and not self.changed_code

    @property
    def informed(self) -> bool:
        """Did a notice or a lost subagent's report come, which may have told the agent anything?"""
        return any(isinstance(step, (Notice, Unseen)) for step in self.steps)

    @property
    def held_up(self) -> bool:
        """Did the user interrupt the turn, refuse its last call, or get asked a question by it?"""
        last = self.calls[:1]
        refused = any(call.status == Status.DENIED or call.purpose == Purpose.ASK for call in last)
        return refused or any(isinstance(step, Interrupt) for step in self.steps)

    @cached_property
    def effects(self) -> list[Effects]:
        return list(map(effects_of, self.calls))

    @cached_property
    def changes(self) -> list[Change]:
        """Less those that a look shows to have left nothing different."""
        observed, found = self.observed, []
        for step in self.steps:
            own = reversed(self.changes_of(step))
            found += [change for change in own if not observed or observed.is_left(change, step)]
        return found

    @cached_property
    def changed_code(self) -> bool:
        return any(change.alters_code for change in self.changes)

    @cached_property
    def was_red(self) -> bool:
        """Did any check go wrong along the way?"""
        return any(run.went_wrong or each.failed for each in self.effects for run in each.runs)
