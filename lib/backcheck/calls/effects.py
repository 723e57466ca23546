"""What one call did. Checks weigh these facts differently, but none works them out again."""

from __future__ import annotations

from functools import cached_property

from backcheck.calls import programs
from backcheck.calls.changes import Change, attempts_of
from backcheck.calls.programs import Role
from backcheck.calls.shell import Command, commands_of
from backcheck.core.enums import Purpose, Status
from backcheck.core.model import Call, per_step
from backcheck.core.patterns import words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from backcheck.calls.git import Event
    from backcheck.calls.runners import Run

_LOOKING = (Purpose.READ, Purpose.SEARCH, Purpose.WEB, Purpose.POLL, Purpose.NOTES)
_UNSEEING = (Purpose.EDIT, Purpose.NOTES, Purpose.ASK)
_ANYTHING = (Purpose.OTHER, Purpose.AGENT)
_ACTING_VERBS = words("add create delete remove replace set update write")
_WAITING = words("sleep wait watch")
_SEPARATORS = dict.fromkeys(b"\"'`;&|()_-:=", " ")


class Effects:
    """Each fact is worked out when it is first asked for, and the larger readers load then."""

    def __init__(self, call: Call) -> None:
        self.call = call

    @property
    def commands(self) -> list[Command]:
        return commands_of(self.call)

    @cached_property
    def runs(self) -> list[Run]:
        """The tests, builds, linters and type checks that it ran or showed, in order."""
        from backcheck.calls.runners import runs_of

        return runs_of(self.call, self.call.test_commands)

    @cached_property
    def intends(self) -> frozenset[str]:
        """Kinds of check that its command line sets out to run, whatever came of it."""
        from backcheck.calls.runners import kinds_of

        return kinds_of(self.call.command)

    @cached_property
    def may_cover(self) -> frozenset[str]:
        """Kinds of check that it may have run, besides those that show."""
        from backcheck.calls.runners import may_cover

        return may_cover(self.call)

    @property
    def attempts(self) -> list[Change]:
        """The changes that it set out to make, in order."""
        return attempts_of(self.call)

    @cached_property
    def changes(self) -> list[Change]:
        return [change for change in self.attempts if change.done]

    @cached_property
    def changed_code(self) -> bool:
        return any(change.matters for change in self.changes)

    @cached_property
    def git(self) -> list[Event]:
        from backcheck.calls.git import events_of

        return events_of(self.call)

    @property
    def reads(self) -> bool:
        """Could the agent have learned what the project holds, or how it behaves?"""
        if self.call.purpose != Purpose.SHELL:
            return self._went_ahead and self.call.purpose not in _UNSEEING
        return not self._roles <= {Role.LISTS, Role.CHORE}

    @property
    def searches(self) -> bool:
        if self.call.purpose != Purpose.SHELL:
            return self._went_ahead and self.call.purpose in (Purpose.SEARCH, *_ANYTHING)
        return Role.SEARCHES in self._roles

    @property
    def executes(self) -> bool:
        """Did it run anything, or may it have, as opposed to reading and editing?"""
        if self.call.purpose != Purpose.SHELL:
            return self._went_ahead and self.call.purpose in (Purpose.POLL, *_ANYTHING)
        return Role.RUNS in self._roles

    @cached_property
    def opaque(self) -> bool:
        """Could it have done things that its record does not show, other than by a known check?"""
        if self.call.purpose != Purpose.SHELL or not self.executes:
            return self._went_ahead and self.call.purpose in _ANYTHING
        checks = {run.command for run in self.runs}
        return any(programs.role_of(c) == Role.RUNS and c.text not in checks for c in self.commands)

    @cached_property
    def only_looks(self) -> bool:
        """Is it known to leave everything as it was? What is not known may change anything."""
        if self.call.purpose == Purpose.OTHER:
            return bool(self.words & programs.LOOKING_VERBS) and not self.words & _ACTING_VERBS
        if self.call.purpose != Purpose.SHELL:
            return self.call.purpose in _LOOKING
        return all(map(programs.looks, self.commands)) and not self.attempts

    @property
    def waits(self) -> bool:
        """Does it let time pass, so that the same result is to be expected?"""
        if self.call.purpose == Purpose.POLL:  # unless its task had ended already
            return self.call.blocks and self.call.exit_code is None
        return self.call.purpose == Purpose.WAIT or not _WAITING.isdisjoint(self.words)

    @cached_property
    def words(self) -> frozenset[str]:
        """The words of a command line, or of another tool's own name."""
        text = self.call.command or self.call.verb
        return frozenset(text.lower().translate(_SEPARATORS).split())

    @property
    def _went_ahead(self) -> bool:
        return self.call.status != Status.DENIED

    @cached_property
    def _roles(self) -> set[Role]:
        return set(map(programs.role_of, self.commands)) if self._went_ahead else set()


@per_step
def effects_of(call: Call) -> Effects:
    return Effects(call)
