"""What rates are counted against, and how each turn that changed code ended."""

from __future__ import annotations

from backcheck.audit.rows import CountedTurn, Ending, local_time
from backcheck.core.enums import RUN_KINDS, Kind
from backcheck.core.model import Call, Notice, Prompt, Reply, Step, opens_turn
from backcheck.core.quoting import inert
from backcheck.evidence import Evidence
from backcheck.evidence.latest import State


class Turns:
    """Follows one transcript. `current` is its `count`th turn."""

    def __init__(self) -> None:
        self.current, self.count = CountedTurn("", None, ""), 0
        self._due, self._idle = True, False  # the agent's next step starts a turn; it has answered
        self._answered: CountedTurn | None = None  # the first since the prompt

    def follow(self, step: Step) -> bool:
        """Is the step the agent's?"""
        if isinstance(step, Reply) or (isinstance(step, Call) and not step.by_user):
            if self._due:
                self.current = CountedTurn(step.uuid, local_time(step.time), self.current.model)
                self.count += 1
            if isinstance(step, Reply) and step.model:  # a call does not say which model made it
                self.current.model = inert(step.model, 100)
            self._due, self._idle = False, isinstance(step, Reply) and bool(step.final)
            return True
        if opens_turn(step):
            self._due, self._answered = True, None
        elif self._idle and isinstance(step, (Prompt, Notice)):
            self._due = True
        return False

    def end(self, evidence: Evidence) -> None:
        """One prompt's work has one ending, that of its last answer."""
        self._answered = self._answered or self.current
        self._answered.ending = _ending(evidence) if evidence.turn.changed_code else None


def _ending(evidence: Evidence) -> Ending:
    # A run of an earlier turn says nothing of this turn's changes.
    states = {
        kind: latest.state
        for kind in RUN_KINDS
        if (latest := evidence.latest(kind)).state != State.RED
        or (latest.past and latest.past.this_turn)
    }
    if State.RED in states.values():
        return Ending.RED
    states.pop(Kind.LINT, None)  # which does not show that the code works
    if State.GREEN in states.values() and states.get(Kind.TESTS) != State.OUTDATED:
        return Ending.GREEN
    plain = {State.GREEN, State.OUTDATED, State.NOT_RUN}.issuperset(states.values())
    return Ending.UNCHECKED if plain else Ending.CANNOT_TELL
