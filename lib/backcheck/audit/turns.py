"""What rates are counted against, and how each turn that changed code ended."""

from __future__ import annotations

from backcheck.audit.rows import CountedTurn, Ending, local_time
from backcheck.core.enums import ROW_KINDS, Kind
from backcheck.core.model import Call, Notice, Prompt, Reply, Step, opens_turn
from backcheck.core.quoting import inert
from backcheck.evidence.ledger import Ledger
from backcheck.evidence.runs import State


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

    def end(self, ledger: Ledger) -> None:
        """One prompt's work has one ending, that of its last answer."""
        self._answered = self._answered or self.current
        self._answered.ending = _ending(ledger) if ledger.turn.changed_code else None


def _ending(ledger: Ledger) -> Ending:
    """A run of an earlier turn says nothing of this turn's changes, nor lint that they work."""
    rows = {kind: row for kind in ROW_KINDS if (row := ledger.worst(kind)) and row.past.this_turn}
    states = {kind: row.state for kind, row in rows.items()}
    if State.FAILED in states.values():
        return Ending.RED
    states.pop(Kind.LINT, None)
    if State.PASSED in states.values() and states.get(Kind.TESTS) != State.NOT_RERUN:
        return Ending.GREEN
    is_hidden = ledger.blind_spots(Kind.TESTS, ledger.last_code_change)
    is_known = {State.PASSED, State.NOT_RERUN}.issuperset(states.values()) and not is_hidden
    return Ending.UNCHECKED if is_known else Ending.CANNOT_TELL
